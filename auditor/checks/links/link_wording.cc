#include "auditor/checks/links/link_wording.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "re2/re2.h"
#include "web/robots/robots_directives.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

// One finding for all of a page's links with a flaw, which completes "The link to /a".
void ReportLinks(std::vector<std::string> urls, absl::string_view flaw, Reporter& report,
                 Fault fault = {}) {
  std::ranges::sort(urls);
  urls.erase(std::unique(urls.begin(), urls.end()), urls.end());
  fault.message = absl::StrCat("The link to ", urls.front(), " ", flaw);
  if (urls.size() > 1) absl::StrAppend(&fault.message, " (and ", urls.size() - 1, " more like it)");
  fault.evidence["links"] = absl::StrCat(urls.size());
  fault.related_urls = std::move(urls);
  report.Fail(std::move(fault));
}

void JudgeHrefs(const AuditedPage& page, absl::FunctionRef<bool(absl::string_view)> is_flawed,
                absl::string_view flaw, Reporter& report) {
  std::vector<std::string> urls;
  for (const v1::Link& link : page.seen.internal_links()) {
    if (is_flawed(link.href()) && page.Shows(link) && link.href() != page.url())
      urls.push_back(link.href());
  }
  if (!urls.empty()) return ReportLinks(std::move(urls), flaw, report);
  IsListComplete(page, "internalLinks", report);
}

void JudgeNames(const AuditedPage& page, bool nameless, Reporter& report) {
  const auto& vague = page.shown().facts.link_details().vague_links();
  std::vector<std::string> urls;
  std::string text;
  if (!vague.empty()) {
    absl::flat_hash_set<absl::string_view> internal;
    for (const v1::Link& link : page.seen.internal_links()) internal.insert(link.href());
    for (const v1::VagueLink& link : vague) {
      if (link.text().empty() != nameless || !internal.contains(link.url()) ||
          IsSameUrl(link.url(), page.url()))
        continue;
      if (urls.empty() || link.url() < std::ranges::min(urls)) text = link.text();
      urls.push_back(link.url());
    }
  }
  if (urls.empty()) {
    IsListComplete(page, "vagueLinks", report);
    return;
  }
  // A link that describes the same target may be among those that were not seen.
  if (!HasNoFailedRender(page, report) || !IsListComplete(page, "internalLinks", report)) return;
  if (nameless) return ReportLinks(std::move(urls), "has no text", report);
  ReportLinks(std::move(urls), absl::StrCat("says only \"", text, "\""), report,
              {.evidence = {{"text", text}}});
}

void HttpOnHttps(const AuditedPage& page, Reporter& report) {
  if (!absl::StartsWith(page.url(), "https:")) return;
  const absl::string_view host = web::SiteHost(page.url());
  const auto is_plain = [host](absl::string_view href) {
    return absl::StartsWith(href, "http:") && web::SiteHost(href) == host;
  };
  JudgeHrefs(page, is_plain, "uses http", report);
}

bool Matches(absl::string_view text, const LazyRE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, *pattern);
}

bool HasTrackingParameter(absl::string_view href) {
  static constexpr LazyRE2 kTracking = {R"((?i)\?(.*&)?(utm_[^=&]*|gclid|fbclid|msclkid)(=|&|$))"};
  return absl::StrContains(href, '?') && Matches(href, kTracking);
}

bool HasSessionId(absl::string_view href) {
  static constexpr LazyRE2 kSession = {
      R"((?i)(\?(.*&)?|;)(jsessionid|phpsessid|session_?id|sid)=[^&;/?]{16})"};
  return absl::StrContains(href, '=') && Matches(href, kSession);
}

void TrackingParameters(const AuditedPage& page, Reporter& report) {
  JudgeHrefs(page, HasTrackingParameter, "carries tracking parameters", report);
}

// Findings are passed around, so they name the links without their ids.
void SessionId(const AuditedPage& page, Reporter& report) {
  static constexpr LazyRE2 kValue = {
      R"((?i)([?&;](?:jsessionid|phpsessid|session_?id|sid)=)[^&;/?]{16,})"};
  std::vector<std::string> urls;
  for (const v1::Link& link : page.seen.internal_links()) {
    if (!HasSessionId(link.href()) || !page.Shows(link) || link.href() == page.url()) continue;
    RE2::GlobalReplace(&urls.emplace_back(link.href()), *kValue, R"(\1...)");
  }
  if (!urls.empty()) return ReportLinks(std::move(urls), "carries a session id", report);
  IsListComplete(page, "internalLinks", report);
}

// A preview says "noindex, nofollow" on every page, of which `ignore_noindex` lifts only the first.
bool HasNofollowWithoutNoindex(const AuditedPage& page) {
  web::RobotsDirectives headers;
  for (const std::string& line : page.seen.x_robots_tag_lines()) headers.AddHeader(line);
  web::RobotsDirectives tags;
  for (const v1::RobotsTag& tag : page.shown().facts.robots_tags())
    tags.AddMeta(tag.name(), tag.content());
  return (headers.nofollow && !headers.noindex) || (tags.nofollow && !tags.noindex);
}

void PageNofollow(const AuditedPage& page, Reporter& report) {
  // Where the passes differ, the parity check has the finding.
  if (!page.raw.robots.nofollow || !page.shown().robots.nofollow ||
      !HasNoFailedRender(page, report))
    return;
  if (!HasNofollowWithoutNoindex(page))
    return report.NotEvaluated("the nofollow comes with a noindex that is ignored");
  report.Fail({.evidence = {{"robots", page.shown().robots_text}}});
}

}  // namespace

std::vector<Check> LinkWordingChecks() {
  return {
      {.id = "link-anchor-empty",
       .severity = kNotice,
       .facts_version = runtime::kContentAndResources,
       .summary = "An internal link has no text",
       .why = "Search engines learn what a page is about from the words that link to it, and a "
              "screen reader can only spell out the URL.",
       .fix = "Give the link words, its image an alt text, or its icon an aria-label.",
       .when = IsContentPage,
       .page = [](const AuditedPage& page,
                  Reporter& report) { JudgeNames(page, /*nameless=*/true, report); }},

      {.id = "link-anchor-generic",
       .severity = kNotice,
       .facts_version = runtime::kContentAndResources,
       .summary = "An internal link says only \"read more\" or the like",
       .why = "Such words tell neither a search engine nor someone who skims the links where it "
              "leads.",
       .fix = "Name the target in the link's text, or link its headline too.",
       .when = IsContentPage,
       .page = [](const AuditedPage& page,
                  Reporter& report) { JudgeNames(page, /*nameless=*/false, report); }},

      {.id = "link-http-on-https",
       .severity = kWarning,
       .summary = "An https page links to its own site over http",
       .why = "Each click starts with a request that anyone on the way can read or alter, and "
              "then costs a redirect.",
       .fix = "Write the link with https, or as a path.",
       .when = IsContentPage,
       .page = HttpOnHttps},

      {.id = "link-tracking-parameters",
       .severity = kNotice,
       .summary = "An internal link carries tracking parameters",
       .why = "It makes another URL for the same page, and overwrites the visit's true source "
              "in your analytics.",
       .fix = "Link to the clean URL, and measure clicks within the site as events.",
       .when = IsContentPage,
       .page = TrackingParameters},

      {.id = "url-session-id",
       .severity = kWarning,
       .summary = "An internal link carries a session id",
       .why = "Crawlers get new URLs for the same pages on every visit, and whoever is sent "
              "such a link may get the session with it.",
       .fix = "Keep the session in a cookie only, and turn off URL rewriting in the application "
              "server.",
       .when = IsContentPage,
       .page = SessionId},

      {.id = "page-nofollow",
       .severity = kWarning,
       .reads_noindex = true,
       .summary = "An indexable page tells crawlers to follow none of its links",
       .why = "The pages that it links to get no weight from it, and are not found through it.",
       .fix = "Take nofollow out of the robots tag or header, and mark single links with rel "
              "instead.",
       .when = IsContentPage,
       .page = PageNofollow},
  };
}

}  // namespace parallax::auditor
