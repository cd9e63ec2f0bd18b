#include "auditor/checks/resources/resource_access.h"

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/checks/resources/resource_rule.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/non_production.h"
#include "web/robots/robots_txt.h"
#include "web/url/meaning/analytics.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

// The rules of the origins in scope, which need no request for the resource. It parses a file again
// only when the origin changes.
class SiteRobots {
 public:
  explicit SiteRobots(SiteAuditContext& site) : site_(site) {}

  // Null if that origin's file was not read.
  const web::RobotsTxt* For(absl::string_view url) {
    const UrlId home = site_.strings.urls.NumberOf(web::OriginOf(url) + "/");
    if (home == home_) return &rules_;
    const std::optional<std::string> body = site_.now.resources.RobotsTxtOf(home);
    if (!body) return nullptr;
    home_ = home;
    rules_ = web::RobotsTxt(*body);
    return &rules_;
  }

 private:
  SiteAuditContext& site_;
  UrlId home_ = 0;
  web::RobotsTxt rules_;
};

constexpr absl::string_view kRobotsNotRead = "its host's robots.txt was not read";

ResourceVerdict Disallowed(absl::string_view token, const web::RobotsTxt::Verdict& verdict) {
  if (verdict.allowed) return {};
  ResourceVerdict blocked = {.problem = absl::StrCat("is disallowed for ", token)};
  if (!verdict.rule.empty()) blocked.fault.evidence["rule"] = verdict.rule;
  return blocked;
}

bool IsNeededCode(const ResourceUse& use, const SiteAuditContext& site) {
  if (use.kind != v1::RESOURCE_KIND_STYLESHEET && !IsNeededScript(use, site)) return false;
  const std::string url = site.strings.urls[use.url];
  return !web::IsAnalyticsOrAdvert(url) &&
         !absl::StrContains(web::PathAndQuery(url), "/wp-admin/") &&
         !site.now.resources.roles[use.url].was_blocked_in_render;
}

IncrementalTask ResourceBlocked(SiteAuditContext& site, const SiteReporter& report) {
  SiteRobots robots(site);
  const auto judge = [&](const ResourceUse& use, const ResourceAnswer& answer) -> ResourceVerdict {
    const std::string url = site.strings.urls[use.url];
    if (const web::RobotsTxt* rules = robots.For(url)) {
      return Disallowed("Googlebot", rules->Check(web::PathAndQuery(url), "Googlebot"));
    }
    if (!answer.has_verdicts) return {.unknown = kRobotsNotRead};
    return Disallowed("Googlebot", {.allowed = !answer.blocked_for_googlebot});
  };
  ResourceRule rule = {.concerns = [&](const ResourceUse& use) { return IsNeededCode(use, site); },
                       .judge = judge,
                       .only_indexable_pages = true};
  co_yield ApplyRule(site, report, std::move(rule));
}

IncrementalTask ImageBlocked(SiteAuditContext& site, const SiteReporter& report) {
  constexpr absl::string_view kToken = "Googlebot-Image";
  SiteRobots robots(site);
  const auto judge = [&](const ResourceUse& use, const ResourceAnswer& answer) -> ResourceVerdict {
    const std::string url = site.strings.urls[use.url];
    if (const web::RobotsTxt* rules = robots.For(url)) {
      return Disallowed(kToken, rules->Check(web::PathAndQuery(url), kToken, "Googlebot"));
    }
    if (answer.is_external) return {};
    if (!answer.has_verdicts) return {.unknown = kRobotsNotRead};
    return Disallowed(kToken, {.allowed = !answer.blocked_for_googlebot_image});
  };
  ResourceRule rule = {
      .concerns = [](const ResourceUse& use) { return use.named_by == v1::NAMED_BY_IMG; },
      .judge = judge,
      .only_indexable_pages = true};
  co_yield ApplyRule(site, report, std::move(rule));
}

constexpr absl::string_view kSiteIsNonProduction = "the site itself is on a non-production host";

// The URLs of one page that are on non-production hosts.
class StrayUrls {
 public:
  explicit StrayUrls(const v1::AuditSettings& settings) : settings_(settings) {}

  void Consider(const std::string& url) {
    constexpr size_t kMaxHosts = 10;
    if (!absl::StartsWith(url, "http") || !IsNonProduction(web::HostAndPort(url), settings_))
      return;
    by_host_[std::string(web::HostAndPort(url))].push_back(url);
    if (by_host_.size() > kMaxHosts) by_host_.erase(by_host_.rbegin()->first);
  }

  // One for each host. `subject` starts the message.
  std::vector<Fault> ToFaults(absl::string_view subject) const {
    std::vector<Fault> faults;
    faults.reserve(by_host_.size());
    for (const auto& [host, urls] : by_host_) {
      faults.push_back({.message = absl::StrCat(subject, " names files on ", host),
                        .variant = absl::StrCat(subject, " ", host),
                        .evidence = {{"host", host}},
                        .related_urls = urls});
    }
    return faults;
  }

 private:
  const v1::AuditSettings& settings_;
  std::map<std::string, std::vector<std::string>> by_host_;
};

void NonProductionInPage(const AuditedPage& page, Reporter& report) {
  if (IsNonProduction(web::HostAndPort(page.url()), report.settings())) {
    return report.NotEvaluated(kSiteIsNonProduction);
  }
  const absl::string_view own_host = web::HostAndPort(page.url());
  StrayUrls stray(report.settings());
  for (const AuditedPass* pass : page.passes()) {
    stray.Consider(pass->facts.og_image());
    for (const v1::NamedResource& resource : pass->facts.resources()) {
      if (web::HostAndPort(resource.url()) != own_host) stray.Consider(resource.url());
    }
  }
  std::vector<Fault> faults = stray.ToFaults("The page");
  if (faults.empty() && IsListComplete(page, "resources", report)) HasNoFailedRender(page, report);
  for (Fault& fault : faults) report.Fail(std::move(fault));
}

IncrementalTask NonProductionInStylesheets(SiteAuditContext& site, const SiteReporter& report) {
  const v1::AuditSettings& settings = site.info.checks.settings();
  const ResourceIndex& resources = site.now.resources;
  const auto is_stray = [&](UrlId url) {
    return IsNonProduction(web::HostAndPort(site.strings.urls[url]), settings);
  };
  ScratchArray<bool> strays(site.scratch);
  bool has_stray = false;
  for (uint64_t i = 0; i < resources.distinct_uses.size(); ++i) {
    const ResourceUse use = resources.distinct_uses[i];
    if (use.named_by == v1::NAMED_BY_CSS && is_stray(use.url))
      has_stray = strays.Edit(use.url) = true;
    co_yield kYield;
  }
  if (!has_stray) co_return;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_content() || is_stray(page.url)) return;
    StrayUrls stray(settings);
    for (const ResourceUse& use : resources.UsesOf(page.url)) {
      if (use.is_indirect && strays[use.url]) stray.Consider(site.strings.urls[use.url]);
    }
    for (Fault& fault : stray.ToFaults("A stylesheet")) report.Fail(page.url, std::move(fault));
  });
}

}  // namespace

std::vector<Check> ResourceAccessChecks() {
  return {
      {.id = "resource-blocked",
       .severity = kWarning,
       .scope = Scope::kLinkTarget,
       .facts_version = runtime::kContentAndResources,
       .summary = "robots.txt closes a script or stylesheet to Googlebot",
       .why = "Google renders the page without it, and may miss content or take the layout for "
              "broken.",
       .fix = "Add an Allow rule for the file or its folder.",
       .site = ResourceBlocked},

      {.id = "resource-non-production",
       .severity = kError,
       .facts_version = runtime::kContentAndResources,
       .summary = "A resource or preview image is on a local, private or staging host",
       .why = "It loads for those who built the page, and for nobody else.",
       .fix = "Build with the production base URL, and replace the host in content that was copied "
              "from staging.",
       .when = IsContentPage,
       .page = NonProductionInPage,
       .site = NonProductionInStylesheets},

      {.id = "image-blocked",
       .severity = kWarning,
       .scope = Scope::kLinkTarget,
       .facts_version = runtime::kContentAndResources,
       .summary = "robots.txt closes an image to Googlebot-Image",
       .why = "It can appear neither in image search nor as the thumbnail of a result.",
       .fix = "Allow its folder for Googlebot-Image, unless it is meant to stay out of search.",
       .site = ImageBlocked},
  };
}

}  // namespace parallax::auditor
