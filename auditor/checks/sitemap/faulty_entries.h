#ifndef PARALLAX_AUDITOR_CHECKS_SITEMAP_FAULTY_ENTRIES_H_
#define PARALLAX_AUDITOR_CHECKS_SITEMAP_FAULTY_ENTRIES_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "absl/strings/string_view.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/sitemap_index.h"
#include "auditor/index/storage/key_groups.h"

namespace parallax::auditor {

// Calls `visit` for each entry of this crawl's sitemaps, with its number from 1.
IncrementalTask EachEntry(const SiteAuditContext& site,
                          std::function<void(const SitemapEntry&, uint32_t number)> visit);

// Gathers the entries that one check finds at fault, and makes one finding of each file's.
class FaultyEntries {
 public:
  // The arguments must outlive it.
  FaultyEntries(SiteAuditContext& site, const SiteReporter& report)
      : site_(site), report_(report), by_file_(site.NewGroups()) {}

  // `example` shows the fault, as a date or a host does. A finding has the alphabetically first.
  void Add(const SitemapEntry& entry, std::string example = "");

  // `problem` follows "This sitemap lists 3 URLs". A file has passed if `counts` is false for its
  // number of such URLs, and is not evaluated if it has no finding and was not read in full.
  IncrementalTask Report(absl::string_view problem,
                         std::function<bool(uint64_t, const IndexedSitemap&)> counts = nullptr);

 private:
  SiteAuditContext& site_;
  const SiteReporter& report_;
  KeyGroups by_file_;
  std::map<UrlId, std::string> examples_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SITEMAP_FAULTY_ENTRIES_H_
