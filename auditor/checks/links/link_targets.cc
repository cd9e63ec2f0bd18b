#include "auditor/checks/links/link_targets.h"

#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/index/link_graph.h"
#include "auditor/index/target_state.h"
#include "re2/re2.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

// A redirect that ends in an error is redirect-broken's to report.
bool IsBroken(UrlId url, const IndexedUrl& target) {
  const int status = target.answer.status;
  return target.final_url == url && status / 100 == 4 && status != 401 && !target.answer.is_mute();
}

// One that ends on another site counts clicks, or is meant as a short link.
bool HasMoved(UrlId url, const IndexedUrl& target) {
  return target.moved_permanently && target.final_url != url && !target.loops &&
         target.answer.on_site && target.answer.status < 400;
}

bool IsDead(const ProbeResult& probe) {
  return probe.status == 404 || probe.status == 410 || probe.no_such_host;
}

// Cloudflare's scripts rewrite these links before anyone can follow them.
bool BelongsToCloudflare(absl::string_view url) {
  return absl::StartsWith(web::PathAndQuery(url), "/cdn-cgi/");
}

bool IsLogin(absl::string_view url) {
  static const LazyRE2 kLogin = {
      R"((?i)^[^?]*[/_.-](log[_-]?[io]n|sign[_-]?in|sso|o?auth2?|authorize|authenticate)($|[/?.]))"};
  return RE2::PartialMatch(std::string(web::PathAndQuery(url)), *kLogin);
}

bool IsHome(absl::string_view url) {
  const absl::string_view path = web::PathAndQuery(url);
  return path == "/" || path == "/index.html" || path == "/index.htm" || path == "/index.php";
}

Fault LinkFault(absl::string_view problem, const UrlSample& sources) {
  return {.message =
              absl::StrCat(CountOfPages(sources.count()), sources.count() == 1 ? " links" : " link",
                           " to this URL, which ", problem),
          .evidence = {{"linkingPages", absl::StrCat(sources.count())}},
          .related_urls = sources.Texts()};
}

IncrementalTask JudgeInternalLinks(SiteAuditContext& site) {
  const SiteRule broken(site, "link-internal-broken");
  const SiteRule redirected(site, "link-to-redirect");
  ScratchArray<bool> is_faulty(site.scratch);
  bool any_is_faulty = false;
  co_yield site.EachUrl([&](UrlId url) {
    if (!site.linkage[url].is_target) return;
    const IndexedUrl target = site.now.urls[url];
    if (IsBroken(url, target) || HasMoved(url, target)) {
      if (BelongsToCloudflare(site.names.urls[url])) return;
      if (HasMoved(url, target) && IsLogin(site.names.urls[target.final_url]) &&
          !IsLogin(site.names.urls[url])) {
        return;
      }
      is_faulty.Edit(url) = any_is_faulty = true;
    } else if (target.answer.is_mute() && !target.loops) {
      broken.NotEvaluated(url, WhyMute(target));
      if (target.final_url == 0 || target.final_url == url) {
        redirected.NotEvaluated(url, WhyMute(target));
      }
    }
  });
  if (!any_is_faulty) co_return;

  KeyGroups sources = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    for (uint64_t i = page.links.begin; i < page.links.end(); ++i) {
      const UrlId target = site.now.links[i].target;
      if (is_faulty[target]) sources.Add(target, page.url);
    }
  });
  co_yield EachSample(site, sources, [&](uint64_t key, const UrlSample& sample) {
    const auto url = static_cast<UrlId>(key);
    const IndexedUrl target = site.now.urls[url];
    if (IsBroken(url, target)) {
      Fault fault = LinkFault(absl::StrCat("answers ", target.answer.status), sample);
      fault.evidence["status"] = absl::StrCat(target.answer.status);
      broken.Fail(url, std::move(fault));
    } else {
      const std::string end = site.names.urls[target.final_url];
      Fault fault = LinkFault(absl::StrCat("has moved to ", end), sample);
      fault.evidence["leadsTo"] = end;
      redirected.Fail(url, std::move(fault));
    }
  });
}

IncrementalTask JudgeExternalLinks(SiteAuditContext& site) {
  const SiteRule rule(site, "link-external-broken");
  KeyGroups sources = site.NewGroups();
  ScratchArray<bool> was_counted(site.scratch);
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.has_external_links) return;
    if (!site.options().check_external()) {
      return rule.NotEvaluated(page.url, "external links need --check-external");
    }
    for (uint64_t i = page.links.begin; i < page.links.end(); ++i) {
      const IndexedLink link = site.now.links[i];
      if (!link.is_external) continue;
      const ProbeResult probe = site.now.probes[link.target];
      if (IsDead(probe)) {
        sources.Add(link.target, page.url);
      } else if ((probe.status == 0 || probe.status >= 400) && !was_counted[link.target]) {
        was_counted.Edit(link.target) = true;
        rule.NotEvaluated(link.target, probe.was_made ? "the other site refused or did not answer"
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
    rule.Fail(static_cast<UrlId>(key), std::move(fault));
  });
}

IncrementalTask JudgeReachability(SiteAuditContext& site) {
  const SiteRule rule(site, "page-reachable-only-via-js");
  if (!rule.is_on()) co_return;
  LinkWalk raw(site, LinkWalk::Graph::kRaw);
  LinkWalk rendered(site, LinkWalk::Graph::kRendered);
  co_yield site.EachUrl([&](UrlId url) {
    if (!site.linkage[url].is_start) return;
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

  const absl::string_view doubt = WhyLinksMayBeMissing(site, rule);
  const auto is_suspect = [&](UrlId url) {
    return !raw.Reached(url) && site.now.PageAt(url).is_content();
  };
  KeyGroups sources = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (is_suspect(page.url)) {
      if (!doubt.empty()) {
        rule.NotEvaluated(page.url, doubt);
      } else if (!rendered.Reached(page.url) && site.unrendered_pages > 0) {
        rule.NotEvaluated(page.url, "some pages with scripts were not rendered");
      }
    }
    if (!doubt.empty() || !rendered.Reached(page.url)) return;
    const auto note = [&](UrlId target) {
      if (raw.Reached(target)) return;
      const UrlId end = site.now.urls[target].final_url;
      if (end != page.url && is_suspect(end)) sources.Add(end, page.url);
    };
    if (page.client_redirect != 0) note(page.client_redirect);
    for (uint64_t i = page.links.begin; i < page.links.end(); ++i) note(site.now.links[i].target);
  });
  co_yield EachSample(site, sources, [&](uint64_t key, const UrlSample& sample) {
    rule.Fail(static_cast<UrlId>(key),
              {.message = "Every way from the seeds to this page takes a link that scripts add",
               .evidence = {{"linkingPages", absl::StrCat(sample.count())}},
               .related_urls = sample.Texts()});
  });
}

IncrementalTask JudgeDepths(SiteAuditContext& site) {
  const SiteRule rule(site, "page-too-deep");
  if (!rule.is_on()) co_return;
  LinkWalk walk(site, LinkWalk::Graph::kRendered);
  co_yield site.EachUrl([&](UrlId url) {
    if (site.now.urls[url].final_url != 0 && IsHome(site.names.urls[url])) walk.StartAt(url);
  });
  co_yield walk.Run();

  absl::string_view doubt = WhyLinksMayBeMissing(site, rule);
  if (doubt.empty() && !walk.has_start()) doubt = "the home page was not fetched";
  if (doubt.empty() && site.failed_renders > 0) doubt = "some renders failed";
  const double max_depth = rule.Limit("max_depth");
  co_yield site.EachPage([&](const IndexedPage& page) {
    const bool reached = walk.Reached(page.url);
    if (!page.is_content() || (reached && walk.DepthOf(page.url) <= max_depth)) return;
    if (!doubt.empty()) return rule.NotEvaluated(page.url, doubt);
    if (!reached) return;
    const uint32_t depth = walk.DepthOf(page.url);
    rule.Fail(page.url, {.message = absl::StrCat("The shortest way from the home page takes ",
                                                 depth, " links"),
                         .evidence = {{"depth", absl::StrCat(depth)}}});
  });
}

}  // namespace

std::vector<Check> LinkGraphChecks() {
  return {
      {.id = "link-internal-broken",
       .severity = kError,
       .summary = "Internal links lead to a URL that answers with a client error",
       .why = "Visitors meet a dead end, and the weight that those links pass on is lost.",
       .fix = "Correct or remove the links on the related pages, or redirect the URL to the page "
              "that replaced it."},

      {.id = "link-external-broken",
       .severity = kWarning,
       .summary = "Links lead to a page or a host elsewhere that no longer exists",
       .why = "Dead references make a page look neglected, and anyone can buy a lapsed domain.",
       .fix = "Link to the new address or to an archived copy, or remove the link."},

      {.id = "page-reachable-only-via-js",
       .severity = kWarning,
       .summary = "Only links that scripts add lead to this page",
       .why = "Crawlers that run no scripts cannot walk to it, and search engines get there only "
              "after rendering the pages on the way.",
       .fix = "Put an <a href> to it, or to the listing that it is in, into the server's HTML.",
       .thresholds = {kMaxUnreadPages}},

      {.id = "page-too-deep",
       .severity = kNotice,
       .summary = "The page is many links away from the home page",
       .why = "Distant pages are crawled less often, and are taken to matter less.",
       .fix = "Link to it from a category or hub page, or let long listings skip ahead.",
       .thresholds = {{"max_depth", 4}, kMaxUnreadPages}},
  };
}

std::vector<Check> RedirectedLinkChecks() {
  return {
      {.id = "link-to-redirect",
       .severity = kNotice,
       .summary = "Internal links lead to a URL that has moved for good",
       .why = "Each visit costs a further round trip, and the links vouch for a URL that should "
              "leave the index.",
       .fix = "Point the links on the related pages at the final URL."},
  };
}

IncrementalTask JudgeLinks(SiteAuditContext& site) {
  co_yield JudgeInternalLinks(site);
  co_yield JudgeExternalLinks(site);
  co_yield JudgeReachability(site);
  co_yield JudgeDepths(site);
}

}  // namespace parallax::auditor
