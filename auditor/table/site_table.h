#ifndef PARALLAX_AUDITOR_TABLE_SITE_TABLE_H_
#define PARALLAX_AUDITOR_TABLE_SITE_TABLE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "auditor/engine/audited_page.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/table/link_measures.h"
#include "auditor/table/site_graph.h"
#include "parallax/internal/auditor_store.pb.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/export.pb.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::auditor {

// Makes the rows of one site's crawl, in flat memory. Give it every segment and finding first, and
// then the observations again.
class SiteTable {
 public:
  // `options.audit()` holds the settings of the crawl's last audit.
  SiteTable(v1::CrawlOptions options, SiteWideNoindex site_wide_noindex);

  void Read(const internal::Segment& segment);
  void Count(const v1::Finding& finding);

  // The observation's own row. With `include_redirect_target`, also one for the page that it ends
  // at, if that has none of its own.
  std::vector<v1::TableRow> RowsOf(const v1::PageObservation& seen, bool include_redirect_target);

  // Check it before using a row.
  const absl::Status& status() const { return graph_.scratch.status(); }

 private:
  struct Notes {
    uint64_t clicks;
    uint64_t impressions;
    uint32_t errors;
    uint32_t warnings;
    uint32_t notices;
    bool has_traffic;
    bool is_in_sitemap;
  };

  Notes& NotesOn(const std::string& url) { return notes_.Edit(graph_.numbers.NumberOf(url)); }
  v1::TableRow RowAt(const std::string& url, const v1::PageObservation& seen);

  const v1::CrawlOptions options_;
  const SiteWideNoindex site_wide_noindex_;
  SiteGraph graph_;
  ScratchArray<Notes> notes_;
  bool has_unread_sitemap_;
  // Made for the first row.
  std::optional<LinkMeasures> measures_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TABLE_SITE_TABLE_H_
