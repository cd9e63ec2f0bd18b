#include "auditor/checks/links/link_targets.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/link_graph.h"
#include "auditor/index/page_traits.h"
#include "auditor/index/target_state.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

// A redirect that ends in an error is redirect-broken's to report.
bool IsBroken(UrlId url, const IndexedUrl& target) {
  const int status = target.answer.status;
  return target.final_url == url && status / 100 == 4 && status != 401 &&
         !target.answer.is_inconclusive();
}

bool IsDead(const ProbeResult& probe) {
  return probe.status == 404 || probe.status == 410 || probe.no_such_host;
}

IncrementalTask InternalBroken(SiteAuditContext& site, const SiteReporter& report) {
  const auto is_broken = [&](UrlId url, const IndexedUrl& target) {
    if (target.answer.is_inconclusive() && !target.loops && !HasMoved(url, target)) {
      report.NotEvaluated(url, WhyInconclusive(target));
    }
    return IsBroken(url, target);
  };
  return EachFaultyLinkTarget(site, is_broken, [&](UrlId url, const UrlSample& sources) {
    const uint16_t status = site.now.urls[url].answer.status;
    Fault fault = LinkFault(absl::StrCat("answers ", status), sources);
    fault.evidence["status"] = absl::StrCat(status);
    report.Fail(url, std::move(fault));
  });
}

IncrementalTask ExternalBroken(SiteAuditContext& site, const SiteReporter& report) {
  KeyGroups sources = site.NewGroups();
  ScratchArray<bool> was_counted(site.scratch);
  co_yield site.EachPage([&](const IndexedPage& page) {
    for (uint64_t i = page.links.begin; i < page.links.end(); ++i) {
      const IndexedLink link = site.now.links[i];
      if (!link.is_external) continue;
      const ProbeResult probe = site.now.probes[link.target];
      if (IsDead(probe)) {
        sources.Add(link.target, page.url);
      } else if ((probe.status == 0 || probe.status >= 400) && !was_counted[link.target]) {
        was_counted.Edit(link.target) = true;
        report.NotEvaluated(link.target, probe.was_made ? "the other site refused or did not answer"
                                                        : kTargetNotFetched);
      }
    }
  });
  co_yield EachSample(site, sources, [&](uint64_t key, const UrlSample& sample) {
    const ProbeResult probe = site.now.probes[key];
    Fault fault = LinkFault(probe.no_such_host ? "is on a host that does not exist"
                                               : absl::StrCat("answers ", probe.status),
                            sample);
    fault.evidence["status"] = probe.no_such_host ? "no such host" : absl::StrCat(probe.status);
    report.Fail(static_cast<UrlId>(key), std::move(fault));
  });
}

IncrementalTask ReachableOnlyViaJs(SiteAuditContext& site, const SiteReporter& report) {
  LinkWalk raw(site, LinkWalk::Graph::kRaw);
  LinkWalk rendered(site, LinkWalk::Graph::kRendered);
  co_yield site.EachUrl([&](UrlId url) {
    if (!site.link_status[url].is_start) return;
    raw.StartAt(url);
    rendered.StartAt(url);
  });
  co_yield raw.Run();
  bool raw_reaches_all = true;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (page.is_content() && !raw.Reached(page.url)) raw_reaches_all = false;
  });
  if (raw_reaches_all) co_return;
  co_yield rendered.Run();

  const auto is_suspect = [&](UrlId url) {
    return !raw.Reached(url) && site.now.PageAt(url).is_content();
  };
  KeyGroups sources = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!rendered.Reached(page.url)) {
      if (is_suspect(page.url) && site.unrendered_pages > 0) {
        report.NotEvaluated(page.url, kScriptsNotRun);
      }
      return;
    }
    const auto note = [&](UrlId target) {
      if (raw.Reached(target)) return;
      const UrlId end = site.now.urls[target].final_url;
      if (end != page.url && is_suspect(end)) sources.Add(end, page.url);
    };
    if (page.client_redirect != 0) note(page.client_redirect);
    for (uint64_t i = page.links.begin; i < page.links.end(); ++i) note(site.now.links[i].target);
  });
  co_yield EachSample(site, sources, [&](uint64_t key, const UrlSample& sample) {
    report.Fail(static_cast<UrlId>(key),
                {.message = "Every way from the seeds to this page takes a link that scripts add",
                 .evidence = {{"linkingPages", absl::StrCat(sample.count())}},
                 .related_urls = sample.Texts(),
                 .cause_urls = sample.Texts()});
  });
}

IncrementalTask TooDeep(SiteAuditContext& site, const SiteReporter& report) {
  LinkWalk walk(site, LinkWalk::Graph::kRendered);
  co_yield site.EachUrl([&](UrlId url) {
    if (site.now.urls[url].final_url != 0 && IsHomeUrl(site.strings.urls[url])) walk.StartAt(url);
  });
  co_yield walk.Run();

  const double max_depth = report.Limit("max_depth");
  co_yield site.EachPage([&](const IndexedPage& page) {
    const bool reached = walk.Reached(page.url);
    if (!page.is_content() || (reached && walk.DepthOf(page.url) <= max_depth)) return;
    if (!walk.has_start()) return report.NotEvaluated(page.url, "the home page was not fetched");
    if (!reached) return;
    const uint32_t depth = walk.DepthOf(page.url);
    report.Fail(page.url, {.message = absl::StrCat("The shortest way from the home page takes ",
                                                   depth, " links"),
                           .evidence = {{"depth", absl::StrCat(depth)}}});
  });
}

}  // namespace

std::vector<Check> LinkGraphChecks() {
  return {
      {.id = "link-internal-broken",
       .severity = kError,
       .scope = Scope::kLinkTarget,
       .follows = Cause::kUnusableUrl,
       .summary = "Internal links lead to a URL that answers with a client error",
       .why = "Visitors meet a dead end, and the weight that those links pass on is lost.",
       .fix = "Correct or remove the links on the related pages, or redirect the URL to the page "
              "that replaced it.",
       .site = InternalBroken},

      {.id = "link-external-broken",
       .severity = kWarning,
       .scope = Scope::kLinkTarget,
       .needs = kExternalLinks,
       .follows = Cause::kUnusableUrl,
       .summary = "Links lead to a page or a host elsewhere that no longer exists",
       .why = "Dead references make a page look neglected, and anyone can buy a lapsed domain.",
       .fix = "Link to the new address or to an archived copy, or remove the link.",
       .site = ExternalBroken},

      {.id = "page-reachable-only-via-js",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kRendered | kAllLinks,
       .follows = Cause::kShell,
       .summary = "Only links that scripts add lead to this page",
       .why = "Crawlers that run no scripts cannot walk to it, and search engines get there only "
              "after rendering the pages on the way.",
       .fix = "Put an <a href> to it, or to the listing that it is in, into the server's HTML.",
       .thresholds = {kMaxUnreadPages, kMaxUnreadShare},
       .site = ReachableOnlyViaJs},

      {.id = "page-too-deep",
       .severity = kNotice,
       .scope = Scope::kSite,
       .needs = kAllLinks,
       .summary = "The page is many links away from the home page",
       .why = "Distant pages are crawled less often, and are taken to matter less.",
       .fix = "Link to it from a category or hub page, or let long listings skip ahead.",
       .thresholds = {{"max_depth", 4}, kMaxUnreadPages, kMaxUnreadShare},
       .site = TooDeep},
  };
}

}  // namespace parallax::auditor
