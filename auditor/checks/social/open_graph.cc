#include "auditor/checks/social/open_graph.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/target_state.h"
#include "auditor/normal_forms/text.h"

namespace parallax::auditor {
namespace {

void OgMissing(const AuditedPage& page, Reporter& report) {
  const v1::Pass& raw = page.raw.facts;
  const v1::Pass& shown = page.shown().facts;
  std::vector<absl::string_view> missing;
  if (raw.og_title().empty() && shown.og_title().empty()) missing.emplace_back("og:title");
  if (raw.og_image().empty() && shown.og_image().empty()) missing.emplace_back("og:image");
  if (missing.empty() || !CanProveAbsence(page, report)) return;
  report.Fail({.message = absl::StrCat("The page has no ", absl::StrJoin(missing, " and no ")),
               .evidence = {{"missing", absl::StrJoin(missing, ", ")}}});
}

void OgJsOnly(const AuditedPage& page, Reporter& report) {
  std::vector<absl::string_view> names;
  std::vector<std::string> raw;
  std::vector<std::string> rendered;
  const auto compare = [&](absl::string_view name, const std::string& (v1::Pass::*field)() const) {
    const std::string before = NormalizeText((page.raw.facts.*field)());
    const std::string after = NormalizeText((page.rendered.facts.*field)());
    if (after.empty() || (name == "og:image" ? IsSameUrl(after, before) : after == before)) return;
    names.push_back(name);
    if (!before.empty()) raw.push_back(absl::StrCat(name, ": ", before));
    rendered.push_back(absl::StrCat(name, ": ", after));
  };
  compare("og:title", &v1::Pass::og_title);
  compare("og:description", &v1::Pass::og_description);
  compare("og:image", &v1::Pass::og_image);
  if (names.empty()) return;
  report.Differs(absl::StrJoin(raw, "; "), absl::StrJoin(rendered, "; "),
                 {.message = absl::StrCat("Scripts set ", absl::StrJoin(names, ", "))});
}

void OgImageUnusable(const IndexedPage& page, const SiteReporter& report,
                     const SiteAuditContext& site) {
  if (!page.is_content() || page.og_image == 0) return;
  const ProbeResult probe = site.now.probes[page.og_image];
  std::string problem;
  if (page.og_image_is_relative) {
    problem = "is not an absolute http(s) URL";
  } else if (!probe.was_made) {
    return report.NotEvaluated(page.url, kTargetNotFetched);
  } else if (probe.status == 404 || probe.status == 410) {
    problem = absl::StrCat("answers ", probe.status);
  } else if (probe.status != 200 && probe.status != 206) {
    return report.NotEvaluated(page.url, "the image's server refused or did not answer");
  } else if (probe.is_untyped) {
    return report.NotEvaluated(page.url, "the image's server named no type");
  } else if (!probe.is_image) {
    problem = "is not served as an image";
  } else {
    return;
  }
  const std::string image = site.strings.urls[page.og_image];
  Fault fault = {.message = absl::StrCat("The og:image ", problem, ": ", image),
                 .evidence = {{"ogImage", image}}};
  if (!page.og_image_is_relative) fault.related_urls = {image};
  fault.cause_urls = {image};
  fault.is_independent = page.og_image_is_relative || probe.status < 400;
  report.Fail(page.url, std::move(fault));
}

}  // namespace

std::vector<Check> OpenGraphChecks() {
  return {
      {.id = "og-missing",
       .severity = kNotice,
       .summary = "The page lacks an Open Graph title or image",
       .why = "A link to it in a chat or a social feed gets a bare or a guessed preview.",
       .fix = "Add og:title and og:image meta tags, the image with a full URL.",
       .when = IsContentPage,
       .page = OgMissing},

      {.id = "og-js-only",
       .severity = kWarning,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Scripts add or change Open Graph tags",
       .why = "The bots that make link previews run no scripts, so they show the HTML's values.",
       .fix = "Write each page's Open Graph tags on the server, or when the site is built.",
       .when = IsContentPage,
       .page = OgJsOnly},
      {.id = "og-image-unusable",
       .severity = kWarning,
       .scope = Scope::kSite,
       .follows = Cause::kUnusableUrl,
       .summary = "The og:image cannot be loaded as an image",
       .why = "Links to the page are shared without a picture, and draw fewer clicks.",
       .fix = "Give the full URL, with scheme and host, of an image that anyone can fetch.",
       .site = OnEachPage<OgImageUnusable>},
  };
}

}  // namespace parallax::auditor
