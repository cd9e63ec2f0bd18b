#include "auditor/checks/indexability/canonical_targets.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/index/target_state.h"

namespace parallax::auditor {
namespace {

// Whether following canonicals from here never comes to a page that is its own.
bool CanonicalsLoop(UrlId start, const SiteAuditContext& site) {
  constexpr int kMaxSteps = 16;
  std::vector<UrlId> way = {start};
  for (int step = 0; step < kMaxSteps; ++step) {
    const IndexedPage page = site.now.PageAt(way.back());
    if (!page.is_canonicalised()) return false;
    if (std::ranges::count(way, page.canonical) > 0) return true;
    way.push_back(page.canonical);
  }
  return false;
}

void JudgeCanonical(const IndexedPage& page, const SiteRule& rule, const SiteAuditContext& site) {
  if (!page.is_ok() || !page.is_canonicalised()) return;
  TargetState state = StateOf(page.canonical, site);
  if (state.kind == TargetState::kUsable) return;
  if (state.kind == TargetState::kUnknown) return rule.NotEvaluated(page.url, state.problem);
  if (state.kind == TargetState::kCanonicalised && CanonicalsLoop(page.url, site)) {
    state.kind = TargetState::kUnusable;
    state.problem = "leads into a loop of canonicals";
  }
  const std::string target = site.names.urls[page.canonical];
  Fault fault = state.ToFault(absl::StrCat("The canonical ", target), site);
  fault.evidence["canonical"] = target;
  fault.related_urls = {target};
  rule.Fail(page.url, std::move(fault));
}

// An app that cannot set a status does right to send the browser to a URL that answers 404.
void JudgeScriptRedirect(const IndexedPage& page, const SiteRule& rule,
                         const SiteAuditContext& site) {
  if (!page.is_ok() || !page.redirects_by_script || page.client_redirect == 0) return;
  const uint16_t status = site.now.urls[page.client_redirect].answer.status;
  if (status == 404 || status == 410) return;
  const std::string target = site.names.urls[page.client_redirect];
  rule.Fail(page.url, {.message = absl::StrCat("A script sends the browser on to ", target),
                       .evidence = {{"target", target}},
                       .related_urls = {target}});
}

void JudgeOgImage(const IndexedPage& page, const SiteRule& rule, const SiteAuditContext& site) {
  if (!page.is_content() || page.og_image == 0) return;
  const ProbeResult probe = site.now.probes[page.og_image];
  std::string problem;
  if (page.og_image_is_relative) {
    problem = "is not an absolute http(s) URL";
  } else if (!probe.was_made) {
    return rule.NotEvaluated(page.url, kTargetNotFetched);
  } else if (probe.status == 404 || probe.status == 410) {
    problem = absl::StrCat("answers ", probe.status);
  } else if (probe.status != 200 && probe.status != 206) {
    return rule.NotEvaluated(page.url, "the image's server refused or did not answer");
  } else if (probe.is_untyped) {
    return rule.NotEvaluated(page.url, "the image's server named no type");
  } else if (!probe.is_image) {
    problem = "is not served as an image";
  } else {
    return;
  }
  const std::string image = site.names.urls[page.og_image];
  Fault fault = {.message = absl::StrCat("The og:image ", problem, ": ", image),
                 .evidence = {{"ogImage", image}}};
  if (!page.og_image_is_relative) fault.related_urls = {image};
  rule.Fail(page.url, std::move(fault));
}

}  // namespace

std::vector<Check> CanonicalTargetChecks() {
  return {
      {.id = "canonical-target-unusable",
       .severity = kError,
       .summary = "The canonical names a URL that cannot be indexed",
       .why = "The page gives up its place in favour of one that cannot take it, so a search "
              "engine drops both or picks a canonical of its own. The finding is a warning if that "
              "only leads on to another.",
       .fix = "Name the final, indexable URL, or repair the target."},
  };
}

std::vector<Check> OgImageChecks() {
  return {
      {.id = "og-image-unusable",
       .severity = kWarning,
       .summary = "The og:image cannot be loaded as an image",
       .why = "Links to the page are shared without a picture, and draw fewer clicks.",
       .fix = "Give the full URL, with scheme and host, of an image that anyone can fetch."},
  };
}

IncrementalTask JudgeTargets(SiteAuditContext& site) {
  const SiteRule canonical(site, "canonical-target-unusable");
  const SiteRule image(site, "og-image-unusable");
  const SiteRule redirect(site, "redirect-client-side");
  co_yield site.EachPage([&](const IndexedPage& page) {
    JudgeCanonical(page, canonical, site);
    JudgeOgImage(page, image, site);
    JudgeScriptRedirect(page, redirect, site);
  });
}

}  // namespace parallax::auditor
