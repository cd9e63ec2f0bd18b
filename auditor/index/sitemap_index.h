#ifndef PARALLAX_AUDITOR_INDEX_SITEMAP_INDEX_H_
#define PARALLAX_AUDITOR_INDEX_SITEMAP_INDEX_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/time/time.h"
#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/url_interner.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::auditor {

// One entry of one sitemap: a page, or in an index another sitemap.
struct SitemapEntry {
  std::optional<absl::Time> lastmod() const {
    return has_lastmod ? std::optional(absl::FromUnixSeconds(lastmod_seconds)) : std::nullopt;
  }

  UrlId file;
  UrlId url;
  int64_t lastmod_seconds : 63;
  // It has a valid one.
  bool has_lastmod : 1;
  // As written, if it has an invalid one.
  Extent invalid_lastmod;
};

struct IndexedSitemap {
  uint64_t entry_count = 0;
  int status = 0;
  // Nothing declared it.
  bool is_guess = false;
  // It may hold entries that were not read.
  bool may_hide_entries = true;
};

// The sitemaps of one crawl, entry by entry.
class SitemapIndex {
 public:
  // The arguments must outlive it.
  SitemapIndex(Scratch& scratch, UrlInterner& urls, ScratchTexts& texts)
      : entries(scratch), urls_(urls), texts_(texts), latest_(scratch) {}

  // A chunk that arrives twice counts once.
  void Add(const internal::SitemapChunk& chunk);

  // Of all the entries for `url`.
  std::optional<absl::Time> LatestLastmod(UrlId url) const;

  std::map<UrlId, IndexedSitemap> files;
  ScratchArray<SitemapEntry> entries;

 private:
  void AddEntry(UrlId file, const internal::SitemapUrl& written);

  UrlInterner& urls_;
  ScratchTexts& texts_;
  // By `UrlId`, one more than the number of an entry.
  ScratchArray<uint32_t> latest_;
  std::set<std::pair<UrlId, uint32_t>> chunks_;
};

// Whether a sitemap may hold entries that were not read.
bool MayHideEntries(const internal::SitemapOutcome& outcome);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_SITEMAP_INDEX_H_
