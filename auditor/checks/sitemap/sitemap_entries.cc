#include "auditor/checks/sitemap/sitemap_entries.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/checks/sitemap/faulty_entries.h"
#include "auditor/engine/non_production.h"
#include "auditor/engine/site_audit_context.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

IncrementalTask Missing(SiteAuditContext& site, const SiteReporter& report) {
  const auto& files = site.now.sitemaps.files;
  const auto is_present = [](const auto& file) {
    return !file.second.is_guess || file.second.entry_count > 0;
  };
  if (std::ranges::any_of(files, is_present)) co_return;
  UrlSample pages;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (page.is_content()) pages.Add(page.url, site.strings.urls);
  });
  if (pages.count() == 0 || static_cast<double>(pages.count()) < report.Limit("min_pages")) {
    if (!site.info.saw_all_urls) report.NotEvaluated(0, "the crawl did not cover the whole site");
    co_return;
  }
  const auto is_absent = [](const auto& file) {
    return file.second.status == 404 || file.second.status == 410;
  };
  const UrlId home = site.strings.urls.NumberOf(web::OriginOf(pages.members()[0].text) + "/");
  if (files.empty() || !std::ranges::all_of(files, is_absent)) {
    report.NotEvaluated(home, "/sitemap.xml gave neither a sitemap nor a 404");
    co_return;
  }
  Fault fault;
  fault.message =
      absl::StrCat("This site has ", CountOfPages(pages.count()), " to index, and no sitemap");
  fault.evidence["pages"] = absl::StrCat(pages.count());
  fault.related_urls = pages.Texts();
  report.Fail(home, std::move(fault));
}

// Otherwise a sitemap that names the real site is right, and one that names this host is too.
bool IsOfProduction(const SiteAuditContext& site, const SiteReporter& report) {
  if (!IsNonProduction(site.info.started.site_name(), site.info.checks.settings())) return true;
  if (!site.now.sitemaps.files.empty())
    report.NotEvaluated(0, "the site itself is on a non-production host");
  return false;
}

IncrementalTask NonProductionHost(SiteAuditContext& site, const SiteReporter& report) {
  if (!IsOfProduction(site, report)) co_return;
  FaultyEntries faulty(site, report);
  co_yield EachEntry(site, [&](const SitemapEntry& entry, uint32_t /*number*/) {
    const std::string url = site.strings.urls[entry.url];
    const absl::string_view host = web::HostAndPort(url);
    if (IsNonProduction(host, site.info.checks.settings())) faulty.Add(entry, std::string(host));
  });
  co_yield faulty.Report("on a local or staging host");
}

IncrementalTask ForeignHost(SiteAuditContext& site, const SiteReporter& report) {
  if (site.now.sitemaps.files.empty() || !IsOfProduction(site, report)) co_return;
  const internal::SiteStarted& started = site.info.started;
  std::set<std::string> own(started.domains().names().begin(), started.domains().names().end());
  // A seed's redirect can move the site to another domain.
  co_yield site.EachUrl([&](UrlId url) {
    if (site.link_status[url].is_start) own.insert(web::RegistrableDomain(site.strings.urls[url]));
  });
  FaultyEntries faulty(site, report);
  co_yield EachEntry(site, [&](const SitemapEntry& entry, uint32_t /*number*/) {
    const std::string url = site.strings.urls[entry.url];
    if (web::SiteHost(url) == started.site_name() || own.contains(web::RegistrableDomain(url)) ||
        IsNonProduction(web::HostAndPort(url), site.info.checks.settings())) {
      return;
    }
    if (!started.domains().too_many()) return faulty.Add(entry, std::string(web::HostAndPort(url)));
    report.NotEvaluated(entry.file, "the crawl has too many sites to tell which hosts are its own");
  });
  co_yield faulty.Report("on another site");
}

IncrementalTask DuplicateUrl(SiteAuditContext& site, const SiteReporter& report) {
  KeyGroups same = site.NewGroups();
  co_yield EachEntry(site, [&](const SitemapEntry& entry, uint32_t number) {
    same.Add(uint64_t{entry.file} << 32 | entry.url, number);
  });
  FaultyEntries faulty(site, report);
  while (same.NextGroup()) {
    if (!same.has_one_member()) faulty.Add(site.now.sitemaps.entries[same.NextMember() - 1]);
    co_yield kYield;
  }
  co_yield faulty.Report("more than once");
}

}  // namespace

std::vector<Check> SitemapEntryChecks() {
  return {
      {.id = "sitemap-missing",
       .severity = kNotice,
       .scope = Scope::kOrigin,
       .needs = kSitemaps,
       .summary = "A site of some size has no sitemap",
       .why =
           "Search engines must find every new or changed page by its links, which takes longer.",
       .fix = "Publish /sitemap.xml with the indexable pages, and name it in robots.txt.",
       .thresholds = {{"min_pages", 20}},
       .site = Missing},

      {.id = "sitemap-non-production-host",
       .severity = kError,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps,
       .summary = "A sitemap lists URLs on localhost, a private address or a staging host",
       .why = "Search engines cannot use those entries, and the real pages go unlisted.",
       .fix = "Set the site's public address where the sitemap is built, and build it again.",
       .site = NonProductionHost},

      {.id = "sitemap-foreign-host",
       .severity = kWarning,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps,
       .summary = "A sitemap lists URLs of another domain",
       .why = "Search engines ignore them, unless that domain vouches for the file. Often it is an "
              "earlier domain, or the example address of a starter kit.",
       .fix = "Set the site's own address where the sitemap is built, or move those entries to the "
              "other site's sitemap.",
       .site = ForeignHost},

      {.id = "sitemap-duplicate-url",
       .severity = kNotice,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps,
       .summary = "A sitemap lists a URL more than once",
       .why = "Repeats use up the file's limits and can disagree on the date. They often mean that "
              "two pages were given one URL.",
       .fix = "List each URL once.",
       .site = DuplicateUrl},
  };
}

}  // namespace parallax::auditor
