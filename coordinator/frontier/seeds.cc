#include "coordinator/frontier/seeds.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "coordinator/frontier/admission.h"
#include "coordinator/frontier/table_rows.h"
#include "coordinator/project/seed_chunk.h"
#include "coordinator/site/site_files.h"
#include "re2/re2.h"

namespace parallax::coordinator {
namespace {

// Visits and deletes the next chunk under `prefix`. True after the last.
template <typename Visit>
bool TakeChunk(const std::string& prefix, std::string& cursor, runtime::Step& step, Visit visit) {
  const std::vector<runtime::Entry> entries =
      step.Scan({.prefix = prefix, .after = cursor, .limit = 2});
  if (internal::SeedChunk chunk; !entries.empty() && step.Parse(entries[0], chunk)) {
    step.Delete(entries[0].key);
    visit(chunk);
  }
  cursor = entries.size() < 2 ? "" : entries[0].key;
  return entries.size() < 2;
}

// With `list`, an include pattern is meant for the pages that a sitemap lists, and the sitemap
// itself seldom matches it. Since it may not be requested as a page, its name has to tell.
bool IsListOutsideIncludes(const std::string& url, const Site& site) {
  static const RE2& list_name =
      *new RE2(R"((?i)(\.(xml|gz|rss|atom)|sitemap[^/]*|/(feed|rss|atom)/?)(\?|$))");
  const UrlFilter& filter = site.crawl->filter;
  return site.options().list() && !filter.Allows(url) && !filter.Excludes(url) &&
         RE2::PartialMatch(url, list_name);
}

void AdmitSeed(const std::string& url, const std::string& listed_in, Site& site,
               runtime::Step& step) {
  if (listed_in.empty()) {
    site.scope.AddSeed(url);
    if (IsListOutsideIncludes(url, site)) return QueueSeedList(url, site, step);
  } else if (url.size() > kMaxUrlBytes || !site.scope.AddListedSeed(url)) {
    site.counts().set_unread_seeds(site.counts().unread_seeds() + 1);
    return NoteSeedError(listed_in, "it lists too many hosts, or a URL over 8 KiB", site);
  }
  if (SignsOut(url, site)) NoteSeedError(url, "it would sign out", site);
  AdmitOrSkip({.href = url, .discovery = v1::DISCOVERY_SEED, .depth = 0, .referrer = listed_in},
              site, step);
}

// Why a file's entries are missing, or some of them; "" if none is.
std::string WhyUnread(const internal::SitemapOutcome& outcome) {
  if (outcome.has_fetch_error()) return outcome.fetch_error();
  if (outcome.status_code() / 100 != 2) return absl::StrCat("HTTP ", outcome.status_code());
  return outcome.parse_error();
}

// The URLs under which a static host serves the same file as `url`.
std::vector<std::string> UrlsOfSameFile(absl::string_view url) {
  const std::string stem =
      url.back() == '/' ? absl::StrCat(url, "index") : std::string(absl::StripSuffix(url, ".html"));
  return {std::string(url), stem, stem + ".html"};
}

}  // namespace

bool AdmitSeeds(Site& site, runtime::Step& step) {
  return TakeChunk(
      site.keys.Seeds(), *site.run.mutable_cursor(), step, [&](internal::SeedChunk& chunk) {
        const absl::StatusOr<std::vector<std::string>> urls = SeedUrlsOf(chunk);
        if (!urls.ok()) return step.Fail(urls.status());
        for (const std::string& url : *urls) AdmitSeed(url, chunk.listed_in(), site, step);
        site.scope_changed = true;
        for (const std::string& url : chunk.sitemaps()) QueueSitemap(url, site, step);
        StoreTableRows(chunk, site, step);
        if (chunk.file_urls().empty()) return;
        step.Write(site.keys.Files(absl::StrCat(absl::Dec(chunk.index(), absl::kZeroPad8))), chunk);
      });
}

bool HasMoreSeeds(const Site& site, runtime::Step& step) {
  return !step.Scan({.prefix = site.keys.Seeds(), .limit = 1}).empty();
}

void ReadSeedAsList(const std::string& url, Site& site, runtime::Step& step) {
  Withdraw(url, /*reason=*/"", site, step);
  site.scope.RemoveDirectoryOf(url);
  site.scope_changed = true;
  QueueSeedList(url, site, step);
}

void AddListedSeeds(const internal::SitemapChunk& chunk, Site& site, runtime::Step& step) {
  for (const std::string& url : chunk.sitemaps()) QueueSeedList(url, site, step);
  if (const std::string cause = chunk.has_outcome() ? WhyUnread(chunk.outcome()) : "";
      !cause.empty()) {
    site.counts().set_unread_seeds(site.counts().unread_seeds() + 1);
    NoteSeedError(chunk.url(), cause, site);
  }
  if (chunk.pages().empty()) return;
  internal::SeedChunk seeds;
  seeds.set_listed_in(chunk.url());
  for (const internal::SitemapUrl& page : chunk.pages()) seeds.add_urls(page.url());
  // The key orders the seeds by file and place, whichever file is answered first.
  step.Write(
      site.keys.Seeds(absl::StrCat(chunk.url(), " ", absl::Dec(chunk.index(), absl::kZeroPad8))),
      seeds);
}

void NoteSeedError(absl::string_view url, absl::string_view cause, Site& site) {
  if (site.run.status().has_seed_error()) return;
  site.run.mutable_status()->set_seed_error(absl::StrCat(url, ": ", cause));
}

bool AdmitFiles(Site& site, runtime::Step& step) {
  const auto was_reached = [&](const std::string& url) {
    const internal::PageRecord record = ReadPage(url, site, step);
    return record.admitted_in() == site.crawl_id() || record.updated_in() == site.crawl_id();
  };
  // The run's own cursor is that of the known Pages, in the same phase.
  std::string cursor;
  return TakeChunk(site.keys.Files(), cursor, step, [&](const internal::SeedChunk& chunk) {
    for (const std::string& url : chunk.file_urls()) {
      if (std::ranges::any_of(UrlsOfSameFile(url), was_reached)) continue;
      AdmitOrSkip({.href = url, .discovery = v1::DISCOVERY_FILE}, site, step);
    }
  });
}

}  // namespace parallax::coordinator
