#include "auditor/checks/links/link_markup.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/non_production.h"
#include "auditor/engine/reporter.h"
#include "re2/re2.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::auditor {
namespace {

// Whether crawlers lose nothing by this start tag: the page has a real link to the same URL, or it
// opens another site in a window, as a share button does.
bool IsHarmless(const AuditedPage& page, const std::string& start_tag) {
  static const LazyRE2 kTarget = {R"((?:['`]|(?:href|link)=")([^'`"#:()]+|https?:[^'`"]+)['`"])"};
  std::string written;
  const absl::StatusOr<web::Url> base = web::Url::Parse(page.url());
  if (!base.ok() ||
      !RE2::PartialMatch(absl::StrReplaceAll(start_tag, {{"&quot;", "'"}}), *kTarget, &written)) {
    return false;
  }
  const std::optional<web::Url> target = base->Resolve(written);
  if (!target) return false;
  if (absl::StrContains(start_tag, "window.open") &&
      web::SiteHost(target->href()) != web::SiteHost(page.url())) {
    return true;
  }
  const auto leads_there = [&](const v1::Link& link) {
    return IsSameUrl(link.href(), target->href());
  };
  return std::ranges::any_of(page.seen.internal_links(), leads_there) ||
         std::ranges::any_of(page.seen.external_links(), leads_there);
}

void NotCrawlable(const AuditedPage& page, Reporter& report) {
  std::set<std::string> tags;
  for (const std::string& tag : page.shown().facts.uncrawlable_links()) {
    if (!IsHarmless(page, tag)) tags.insert(tag);
  }
  if (tags.empty() || !HasNoFailedRender(page, report)) return;
  report.Fail({.message = absl::StrCat("Crawlers cannot follow ", *tags.begin(),
                                       tags.size() > 1 ? " and others like it" : ""),
               .evidence = {{"elements", absl::StrJoin(tags, " ")}}});
}

void NonProduction(const AuditedPage& page, Reporter& report) {
  struct Mentions {
    std::set<absl::string_view> kinds;
    std::vector<std::string> urls;
  };
  constexpr size_t kMaxHosts = 10;
  const absl::string_view own_host = WithoutPort(web::SiteHost(page.url()));
  std::map<absl::string_view, Mentions> by_host;
  const auto consider = [&](absl::string_view kind, const std::string& url) {
    if (!absl::StartsWith(url, "http") || WithoutPort(web::SiteHost(url)) == own_host ||
        !IsNonProduction(web::HostAndPort(url), report.settings())) {
      return;
    }
    Mentions& mentions = by_host[web::HostAndPort(url)];
    mentions.kinds.insert(kind);
    mentions.urls.push_back(url);
    if (by_host.size() > kMaxHosts) by_host.erase(by_host.rbegin()->first);
  };
  for (const v1::Link& link : page.seen.internal_links()) consider("link", link.href());
  for (const v1::Link& link : page.seen.external_links()) consider("link", link.href());
  for (const std::string& url : page.header_canonicals) consider("canonical", url);
  for (const AuditedPass* pass : page.passes()) {
    for (const std::string& url : pass->canonicals) consider("canonical", url);
    for (const v1::HreflangAttribute* each : page.HreflangsOf(*pass)) {
      consider("hreflang", each->href());
    }
  }

  for (const auto& [host, mentions] : by_host) {
    const std::string kinds = absl::StrJoin(mentions.kinds, ", ");
    report.Fail({.message = absl::StrCat("The page points at ", host, " (", kinds, ")"),
                 .variant = std::string(host),
                 .evidence = {{"host", std::string(host)}, {"in", kinds}},
                 .related_urls = mentions.urls});
  }
  if (by_host.empty()) IsListComplete(page, "externalLinks", report);
}

}  // namespace

std::vector<Check> LinkMarkupChecks() {
  return {
      {.id = "link-not-crawlable",
       .severity = kWarning,
       .summary = "Navigation works by click, but is not a link",
       .why = "Crawlers click nothing and drop fragments. They follow only an <a> whose href is a "
              "URL, so they may never find the target.",
       .fix = "Use <a href=\"/path\">, and let scripts intercept the click. Route with the History "
              "API instead of fragments.",
       .when = IsLiveHtml,
       .page = NotCrawlable},

      {.id = "link-to-non-production",
       .severity = kError,
       .summary = "A link, canonical or hreflang points at a local, private or staging host",
       .why = "Visitors cannot follow it, and a canonical there can take the page out of the index "
              "or put the staging site into it.",
       .fix = "Build with the production base URL, and replace what was pasted from a preview.",
       .when = IsLivePage,
       .page = NonProduction},
  };
}

}  // namespace parallax::auditor
