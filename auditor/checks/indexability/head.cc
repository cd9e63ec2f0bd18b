#include "auditor/checks/indexability/head.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "runtime/facts/page_answer.h"
#include "web/http/header_values.h"
#include "web/http/media_type.h"
#include "web/url/meaning/analytics.h"
#include "web/url/url.h"

namespace parallax::auditor {
namespace {

bool IsRead(const v1::CanonicalTag& tag) {
  return tag.place() == v1::PLACE_HEAD && !tag.is_qualified();
}

// As written, from where search engines read them: the Link header and the head of either pass.
std::vector<std::string> WrittenCanonicals(const AuditedPage& page) {
  std::vector<std::string> hrefs;
  for (const web::HeaderLink& link : web::ParseLinkHeader(page.seen.link_header())) {
    if (absl::c_linear_search(link.rel, "canonical")) hrefs.push_back(link.target);
  }
  for (const AuditedPass* pass : page.passes()) {
    for (const v1::CanonicalTag& tag : pass->facts.canonicals()) {
      if (IsRead(tag)) hrefs.push_back(tag.written_href());
    }
  }
  return hrefs;
}

void CanonicalConflict(const AuditedPage& page, Reporter& report) {
  // Once the server has named a target, any other that scripts bring is parity-canonical-changed's.
  const bool is_served = !page.raw.canonicals.empty() || !page.header_canonicals.empty();
  const std::vector<std::string>& tags = is_served ? page.raw.canonicals : page.shown().canonicals;
  if (tags.size() + page.header_canonicals.size() < 2) return;
  std::set<std::string> targets(tags.begin(), tags.end());
  targets.insert(page.header_canonicals.begin(), page.header_canonicals.end());
  if (targets.size() < 2) return;
  report.Fail({.message = absl::StrCat("The page names ", targets.size(), " different canonicals"),
               .evidence = {{"head", absl::StrJoin(tags, ", ")},
                            {"header", absl::StrJoin(page.header_canonicals, ", ")}},
               .related_urls = {targets.begin(), targets.end()}});
}

void CanonicalIgnored(const AuditedPage& page, Reporter& report) {
  const v1::Pass& pass = page.raw.facts.canonicals().empty() ? page.shown().facts : page.raw.facts;
  if (pass.canonicals().empty() || !WrittenCanonicals(page).empty() ||
      absl::c_linear_search(pass.head_break().displaced(), "canonical") ||
      !HasNoFailedRender(page, report)) {
    return;
  }
  const v1::CanonicalTag& tag = pass.canonicals(0);
  Fault fault = {.message = "The canonical is in the body, where it does not count",
                 .evidence = {{"canonical", tag.written_href()}}};
  if (tag.is_qualified()) {
    fault.message = "The canonical has an hreflang, lang, media or type attribute, which voids it";
  } else if (pass.streams_metadata()) {
    fault.message = "The framework streams the canonical into the body, where it may not count";
    fault.severity = kWarning;
  }
  report.Fail(std::move(fault));
}

// What is wrong with a canonical's href, short of being relative; "" if nothing.
absl::string_view FlawOf(const std::string& href, const web::Url& base) {
  if (href.empty()) return "is empty";
  if (!base.Resolve(href)) return "is not a valid http(s) URL";
  return absl::StrContains(href, '#') ? "has a fragment" : "";
}

void CanonicalMalformed(const AuditedPage& page, Reporter& report) {
  const std::vector<std::string> hrefs = WrittenCanonicals(page);
  if (hrefs.empty()) return;
  const absl::StatusOr<web::Url> base = web::Url::Parse(page.url());
  if (!base.ok()) return;
  for (const std::string& href : hrefs) {
    if (const absl::string_view flaw = FlawOf(href, *base); !flaw.empty()) {
      return report.Fail(
          {.message = absl::StrCat("The canonical ", flaw), .evidence = {{"canonical", href}}});
    }
  }
  for (const std::string& href : hrefs) {
    if (web::Url::Parse(href).ok()) continue;
    return report.Fail({.message = "The canonical is relative, so each copy of the site claims it",
                        .severity = kNotice,
                        .evidence = {{"canonical", href}}});
  }
}

void CanonicalMissing(const AuditedPage& page, Reporter& report) {
  if (page.raw.facts.canonicals().empty() && page.shown().facts.canonicals().empty() &&
      WrittenCanonicals(page).empty() && CanProveAbsence(page, report)) {
    report.Fail({});
  }
}

void HeadClosedEarly(const AuditedPage& page, Reporter& report) {
  for (const AuditedPass* pass : page.passes()) {
    const v1::HeadBreak& head_break = pass->facts.head_break();
    if (head_break.displaced().empty()) continue;
    const std::string element =
        head_break.element() == "#text" ? "Text" : absl::StrCat("<", head_break.element(), ">");
    const std::string displaced = absl::StrJoin(head_break.displaced(), ", ");
    return report.Fail({.message = absl::StrCat(element, " ends the head before: ", displaced),
                        .evidence = {{"element", head_break.element()},
                                     {"displaced", displaced},
                                     {"pass", pass == &page.raw ? "raw" : "rendered"}}});
  }
}

bool IsCode(absl::string_view content_type) {
  const std::string type = web::MediaTypeOf(content_type);
  return type == "text/css" || absl::EndsWith(type, "javascript");
}

void LargeResources(const AuditedPage& page, uint64_t limit, Reporter& report) {
  std::set<std::string> lines;
  Fault fault = {.message = "The page loads a script or stylesheet that Googlebot cuts short",
                 .variant = "resources"};
  for (const v1::Resource& resource : page.seen.render_facts().resources()) {
    const bool is_code = resource.kind() == v1::RESOURCE_KIND_SCRIPT ||
                         resource.kind() == v1::RESOURCE_KIND_STYLESHEET;
    if (!is_code || resource.body_bytes() <= limit || web::IsAnalyticsOrAdvert(resource.url()))
      continue;
    lines.insert(absl::StrCat(resource.url(), " (", resource.body_bytes(), " bytes)"));
    fault.related_urls.push_back(resource.url());
  }
  if (lines.empty()) return;
  fault.evidence["resources"] = absl::StrJoin(lines, ", ");
  report.Fail(std::move(fault));
}

void SizeLimit(const AuditedPage& page, Reporter& report) {
  const v1::PageObservation& seen = page.seen;
  if (seen.status_code() != 200) return;
  const auto limit = static_cast<uint64_t>(std::min(report.Limit("max_bytes"), 1e18));
  if (!seen.render_facts().resources().empty()) LargeResources(page, limit, report);
  if (seen.body_bytes() <= limit ||
      !(page.is_html() || runtime::IsUnparsedHtml(seen) || IsCode(seen.content_type()))) {
    return;
  }
  const bool loses_signal = page.raw.facts.last_signal_offset() >= limit;
  report.Fail(
      {.message = absl::StrCat("Googlebot reads ", limit, " of ", seen.body_bytes(), " bytes",
                               loses_signal ? ", and misses tags of the head" : ""),
       .severity = loses_signal ? kError : kWarning,
       .evidence = {{"bytes", absl::StrCat(seen.body_bytes())}}});
}

void Soft404(const AuditedPage& page, Reporter& report) {
  if (page.is_error_page()) return;
  const AuditedPass& shown = page.shown();
  const uint32_t words = shown.facts.main_word_count();
  if (words >= report.Limit("min_words") || page.is_home() || page.noindex() ||
      page.redirects_in_browser() || !page.looks_not_found() || !CanProveAbsence(page, report)) {
    return;
  }
  report.Fail(
      {.evidence = {{"title", shown.title}, {"h1", shown.h1}, {"words", absl::StrCat(words)}}});
}

}  // namespace

std::vector<Check> HeadChecks() {
  return {
      {.id = "canonical-conflict",
       .severity = kError,
       .summary = "The page names more than one canonical URL",
       .why = "Given several, a search engine is likely to trust none and choose for itself.",
       .fix = "Keep one source for the canonical: the theme, a plug-in or the Link header.",
       .when = IsLivePage,
       .page = CanonicalConflict},

      {.id = "canonical-ignored",
       .severity = kError,
       .summary = "The only canonical is one that Google ignores",
       .why = "A canonical counts only in the head or a header, and only without hreflang, lang, "
              "media and type. The page is treated as having none. The finding is a warning if it "
              "is streamed.",
       .fix = "Put a <link> with just rel and href in the head. Where a framework streams "
              "metadata, turn that off for crawlers.",
       .when = IsLiveHtml,
       .page = CanonicalIgnored},

      {.id = "canonical-malformed",
       .severity = kWarning,
       .summary = "The canonical is empty, invalid or has a fragment",
       .why = "Search engines drop such a canonical, or resolve it to a URL that was not meant. "
              "The finding is a notice if only relative.",
       .fix = "Write the full URL, with scheme and host and without a fragment.",
       .when = IsLivePage,
       .page = CanonicalMalformed},

      {.id = "canonical-missing",
       .severity = kNotice,
       .summary = "The page has no canonical",
       .why = "Copies of it under other URLs, such as those with tracking parameters, may rank in "
              "its place.",
       .fix = "Add a <link rel=\"canonical\"> with the page's own URL to the head.",
       .when = IsContentPage,
       .page = CanonicalMissing},

      {.id = "head-closed-early",
       .severity = kWarning,
       .summary = "Something that does not belong in the head ends it too soon",
       .why = "A parser starts the body there, and the tags that follow lose their effect.",
       .fix = "Move the element to the body, or at least below the title, description, canonical "
              "and hreflang tags.",
       .when = IsLiveHtml,
       .page = HeadClosedEarly},

      {.id = "googlebot-size-limit",
       .severity = kWarning,
       .summary = "HTML, a script or a stylesheet is more than Googlebot reads",
       .why = "Googlebot keeps the first 2 MB of each file, uncompressed. Text past that is not "
              "indexed, and half a script does not run. The finding is an error if tags of the "
              "head are cut off.",
       .fix = "Move inline data, styles and images to files of their own, and split large bundles.",
       .thresholds = {{"max_bytes", 2 * 1024 * 1024}},
       .when = IsNotRefused,
       .page = SizeLimit},

      {.id = "soft-404",
       .severity = kWarning,
       .summary = "The page says that it was not found, but answers 200",
       .why = "Crawlers keep coming back to it, and broken links to it go unnoticed.",
       .fix = "Answer 404 or 410. An app that cannot set the status should add noindex.",
       .thresholds = {{"min_words", 50}},
       .when = IsLiveHtml,
       .page = Soft404},
  };
}

}  // namespace parallax::auditor
