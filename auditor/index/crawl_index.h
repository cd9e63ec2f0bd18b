#ifndef PARALLAX_AUDITOR_INDEX_CRAWL_INDEX_H_
#define PARALLAX_AUDITOR_INDEX_CRAWL_INDEX_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/site_crawl_info.h"
#include "auditor/index/indexed_page.h"
#include "auditor/index/link_notes.h"
#include "auditor/index/resource_index.h"
#include "auditor/index/server_index.h"
#include "auditor/index/sitemap_index.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/string_interner.h"
#include "auditor/index/storage/url_interner.h"
#include "parallax/internal/auditor_store.pb.h"

namespace parallax::auditor {

// The strings of a crawl and the one before it, numbered together so that the numbers can be
// compared.
struct SiteStrings {
  SiteStrings(Scratch& scratch, const v1::CrawlOptions& options);

  UrlInterner urls;
  StringInterner codes;
  ScratchTexts texts;
  // The tracked agents' tokens, by their bits.
  std::vector<std::string> agents;
  absl::flat_hash_map<std::string, int> agent_bits;
};

// Where asking for a URL leads: by its own request, or else as the end of another's redirects.
struct IndexedUrl {
  // 0 if the crawl never came to it.
  UrlId final_url;
  // The number of the page at this very URL, if any.
  uint32_t page;
  FinalAnswer answer;
  bool was_requested : 1;
  bool is_seed : 1;
  bool loops : 1;
  bool moved_permanently : 1;
  bool moved_temporarily : 1;
};

// What the sitemaps say of a URL.
struct SitemapListing {
  // The alphabetically first of those that list it.
  UrlId sitemap;
  uint32_t alternate_count;
  uint32_t last_alternate;
};

// What the Search Console table says of a URL.
struct UrlTraffic {
  uint64_t clicks;
  uint64_t impressions;
};

struct ProbeResult {
  uint16_t status;
  bool was_made : 1;
  bool no_such_host : 1;
  bool is_image : 1;
  // It names no type, or one that stands for any bytes.
  bool is_untyped : 1;
};

// The annotations of a page from the tags of the pass that is shown, its header and the sitemaps.
struct MergedAlternates {
  // Without repeats.
  std::vector<IndexedAlternate> all;
  // Some annotations were not recorded.
  bool is_cut = false;
};

// One crawl of a site with its link graph, in scratch storage. Only the numbers of URLs and pages
// depend on the order in which segments were read.
class CrawlIndex {
 public:
  // The arguments must outlive it.
  CrawlIndex(Scratch& scratch, SiteStrings& strings, const SiteCrawlInfo& info, bool is_earlier);

  void Read(const internal::Segment& segment);

  IndexedPage PageAt(UrlId url) const { return pages[urls[url].page]; }
  MergedAlternates AlternatesOf(const IndexedPage& page) const;
  uint32_t page_count() const { return page_count_; }
  // Of all its observations; the highest number if it has none.
  uint32_t oldest_facts_version() const { return oldest_facts_version_; }
  absl::Time first_observed_at() const { return first_observed_at_; }
  absl::Time last_observed_at() const { return last_observed_at_; }
  // Some sitemap lists a page.
  bool has_sitemap() const { return has_sitemap_; }
  bool has_unreadable_sitemap() const { return has_unreadable_sitemap_; }

  SitemapIndex sitemaps;
  // By `UrlId`.
  ScratchArray<IndexedUrl> urls;
  ScratchArray<SitemapListing> listings;
  ScratchArray<UrlTraffic> traffic;
  ScratchArray<ProbeResult> probes;
  // By page number, from 1. The second is filled only if there are two crawls.
  ScratchArray<IndexedPage> pages;
  ScratchArray<ComparedPage> compared;
  // One for each page and target.
  ScratchArray<IndexedLink> links;
  // Empty for an earlier crawl.
  LinkNotes link_notes;
  ScratchArray<IndexedAlternate> alternates;
  // Empty for an earlier crawl.
  ResourceIndex resources;
  ServerIndex servers;

 private:
  struct ListedAlternate {
    IndexedAlternate alternate;
    uint32_t previous;
  };

  void Add(const v1::PageObservation& seen);
  void Add(const internal::SitemapChunk& chunk);
  void Add(const internal::SearchTrafficChunk& chunk);
  void Add(const internal::Probe& probe);
  bool IsPreferredRequest(UrlId requested, UrlId final_url) const;
  IndexedPage Describe(const AuditedPage& page, UrlId url);
  ComparedPage DescribeForComparison(const AuditedPage& page);
  Extent AddLinks(const v1::PageObservation& seen);
  Extent AddAlternates(const AuditedPage& page);
  IndexedAlternate Number(const v1::HreflangAttribute& annotation);

  SiteStrings& strings_;
  const SiteCrawlInfo& info_;
  const bool is_earlier_;
  ScratchArray<ListedAlternate> listed_alternates_;
  uint32_t listed_alternate_count_ = 0;
  uint32_t page_count_ = 0;
  uint32_t oldest_facts_version_ = UINT32_MAX;
  absl::Time first_observed_at_ = absl::InfiniteFuture();
  absl::Time last_observed_at_ = absl::InfinitePast();
  bool has_sitemap_ = false;
  bool has_unreadable_sitemap_ = false;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_CRAWL_INDEX_H_
