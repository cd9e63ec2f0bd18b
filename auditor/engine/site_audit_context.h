#ifndef PARALLAX_AUDITOR_ENGINE_SITE_AUDIT_CONTEXT_H_
#define PARALLAX_AUDITOR_ENGINE_SITE_AUDIT_CONTEXT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/reporter.h"
#include "auditor/engine/site_crawl_info.h"
#include "auditor/index/crawl_index.h"
#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/key_groups.h"
#include "auditor/index/storage/scratch.h"

namespace parallax::auditor {

// How much memory one site's analysis may use before it turns to its scratch file.
struct SiteMemory {
  size_t scratch_bytes = size_t{44} << 20;
  // For each of the two or three sorts that are being filled at one time.
  size_t sort_bytes = size_t{4} << 20;
};

// What the link graph says of a URL.
struct LinkStatus {
  // Another page links to this very URL.
  bool is_target : 1;
  // The same, or to one that redirects here.
  bool is_linked : 1;
  // It is a seed, or a seed redirects here.
  bool is_start : 1;
};

// What site rules read: the indexes of this crawl and the earlier one. It also collects their
// verdicts.
struct SiteAuditContext {
  SiteAuditContext(const SiteCrawlInfo& site, const SiteMemory& limits);

  KeyGroups NewGroups() { return {scratch, memory.sort_bytes}; }
  const v1::CrawlOptions& options() const { return info.started.options(); }

  // Call `visit` for each page of the current crawl, or for each URL that either crawl mentions,
  // yielding after each.
  IncrementalTask EachPage(std::function<void(const IndexedPage&)> visit) const;
  IncrementalTask EachUrl(std::function<void(UrlId)> visit) const;

  const SiteCrawlInfo& info;
  const SiteMemory memory;
  Scratch scratch;
  SiteStrings strings;
  CrawlIndex now;
  CrawlIndex before;
  Verdicts verdicts;

  // Set by `MarkLinkedUrls`.
  ScratchArray<LinkStatus> link_status;
  uint64_t pages = 0;
  // See `IndexedPage::has_failed`.
  uint64_t failed_pages = 0;
  // Pages whose links are not all known: those that failed, were blocked or cut, or were left out.
  uint64_t unread_pages = 0;
  // Pages with scripts that no render was tried on.
  uint64_t unrendered_pages = 0;

  // Set by `FindClusters`: for each URL, a lower number in its hreflang cluster, or 0.
  ScratchArray<UrlId> cluster_parents;
  // Set by `FindTwins`: the pages that share their title and main text with another, and for each
  // hreflang cluster a lower one in its family, or 0.
  ScratchArray<UrlId> copies;
  ScratchArray<UrlId> family_parents;
};

// The `Reporter` of a site rule, which names URLs by number. Its arguments must outlive it.
class SiteReporter {
 public:
  SiteReporter(SiteAuditContext& site, const ActiveCheck& check) : site_(site), active_(check) {}

  double Limit(absl::string_view name) const;
  void Fail(UrlId url, Fault fault) const;
  void NotEvaluated(UrlId url, absl::string_view reason) const;

 private:
  Reporter On(absl::string_view url) const;

  SiteAuditContext& site_;
  const ActiveCheck& active_;
};

// The site rule that calls `kRule` for each page: `.site = OnEachPage<OgImageUnusable>`.
template <void (*kRule)(const IndexedPage&, const SiteReporter&, const SiteAuditContext&)>
IncrementalTask OnEachPage(SiteAuditContext& site, const SiteReporter& report) {
  return site.EachPage([&](const IndexedPage& page) { kRule(page, report, site); });
}

// Counts distinct URLs and keeps the alphabetically first, whatever order they come in.
class UrlSample {
 public:
  // One more than a finding shows, as it may be about one of them.
  static constexpr size_t kSize = Reporter::kMaxRelatedUrls + 1;

  struct Member {
    std::string text;
    UrlId url;
  };

  void Add(UrlId url, const UrlInterner& urls);

  uint64_t count() const { return count_; }
  // In the order of their texts.
  const std::vector<Member>& members() const { return members_; }
  std::vector<std::string> Texts() const { return TextsWithout(0); }
  std::vector<std::string> TextsWithout(UrlId url) const;

 private:
  uint64_t count_ = 0;
  std::vector<Member> members_;
};

// Visits each of the groups, whose members must be URLs.
IncrementalTask EachSample(const SiteAuditContext& site, KeyGroups& groups,
                           std::function<void(uint64_t key, const UrlSample&)> visit);

// "1 page", "2 pages".
std::string CountOfPages(uint64_t count);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_SITE_AUDIT_CONTEXT_H_
