#include "auditor/checks/search_console/search_console.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/target_state.h"
#include "base/text/units.h"

namespace parallax::auditor {
namespace {

// The site rule that calls `kRule` for each URL with clicks.
template <void (*kRule)(UrlId, const SiteReporter&, const SiteAuditContext&)>
IncrementalTask OnEachClickedUrl(SiteAuditContext& site, const SiteReporter& report) {
  return site.EachUrl([&](UrlId url) {
    if (site.now.traffic[url].clicks > 0) kRule(url, report, site);
  });
}

Fault TrafficFault(UrlId url, absl::string_view problem, const SiteAuditContext& site) {
  const UrlTraffic traffic = site.now.traffic[url];
  return {.message = absl::StrCat("This URL had ", base::Counted(traffic.clicks, "click"),
                                  " from Google, and ", problem),
          .evidence = {{"clicks", absl::StrCat(traffic.clicks)},
                       {"impressions", absl::StrCat(traffic.impressions)}}};
}

void Broken(UrlId url, const SiteReporter& report, const SiteAuditContext& site) {
  const IndexedUrl target = site.now.urls[url];
  const std::string problem = WhyBroken(target.answer, target.loops);
  if (problem.empty()) {
    if (target.answer.is_inconclusive()) report.NotEvaluated(url, WhyInconclusive(target));
    return;
  }
  const bool has_moved = target.final_url != url && !target.loops;
  Fault fault = TrafficFault(url, (has_moved ? "redirects to a URL that " : "") + problem, site);
  if (has_moved) {
    fault.related_urls = {site.strings.urls[target.final_url]};
    fault.cause_urls = fault.related_urls;
  }
  report.Fail(url, std::move(fault));
}

void NonIndexable(UrlId url, const SiteReporter& report, const SiteAuditContext& site) {
  const IndexedUrl target = site.now.urls[url];
  const bool redirects = target.loops || (target.final_url != 0 && target.final_url != url);
  if (redirects || !WhyBroken(target.answer, target.loops).empty()) return;
  const TargetState state = StateOf(url, site);
  if (state.kind == TargetState::kUnknown) return report.NotEvaluated(url, state.problem);
  if (state.kind == TargetState::kUsable || state.kind == TargetState::kRedirected) return;
  if (target.answer.status >= 400 && !target.answer.disallowed) {
    return report.NotEvaluated(url, "the server asked for a password");
  }
  Fault fault = state.ToFault("", site);
  Fault described = TrafficFault(url, state.problem, site);
  fault.message = std::move(described.message);
  fault.evidence.merge(described.evidence);
  report.Fail(url, std::move(fault));
}

void Orphan(UrlId url, const SiteReporter& report, const SiteAuditContext& site) {
  const LinkStatus link_status = site.link_status[url];
  if (link_status.is_linked || link_status.is_start) return;
  const TargetState state = StateOf(url, site);
  if (state.kind == TargetState::kUnknown) return report.NotEvaluated(url, state.problem);
  if (state.kind != TargetState::kUsable || !site.now.PageAt(url).indexable) return;
  if (site.unrendered_pages > 0) {
    return report.NotEvaluated(url, "some pages with scripts were not rendered");
  }
  report.Fail(url, TrafficFault(url, "no page of the site links to it", site));
}

}  // namespace

std::vector<Check> SearchConsoleChecks() {
  return {
      {.id = "search-console-page-broken",
       .severity = kError,
       .scope = Scope::kSite,
       .needs = kSearchConsole,
       .follows = Cause::kUnusableUrl,
       .summary = "A URL that earns clicks from Google is broken",
       .why = "Searchers land on an error now, and the ranking that sent them will go.",
       .fix = "Restore the page, or redirect it with a 301 to the one that answers the same need.",
       .site = OnEachClickedUrl<Broken>},

      {.id = "search-console-page-non-indexable",
       .severity = kError,
       .scope = Scope::kSite,
       .needs = kSearchConsole,
       .reads_noindex = true,
       .follows = Cause::kUnusableUrl,
       .summary = "A URL that earns clicks from Google cannot be indexed",
       .why = "Its clicks end once Google reads it again. The finding is a warning if it names "
              "another canonical, to which they may move.",
       .fix =
           "Remove the noindex, the robots.txt rule or the canonical, unless the page is meant to "
           "leave the results.",
       .site = OnEachClickedUrl<NonIndexable>},

      {.id = "search-console-page-orphan",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kSearchConsole | kAllLinks,
       .summary = "A page earns clicks from Google, but no page links to it",
       .why = "It ranks with no help from the site, and is easily lost in the next redesign.",
       .fix = "Link to it from the pages on its subject.",
       .thresholds = {kMaxUnreadPages, kMaxUnreadShare},
       .site = OnEachClickedUrl<Orphan>},
  };
}

}  // namespace parallax::auditor
