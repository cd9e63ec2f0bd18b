#ifndef PARALLAX_EXPORT_PAGES_SITEMAP_H_
#define PARALLAX_EXPORT_PAGES_SITEMAP_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "export/selection.h"

namespace parallax::exports {

struct SitemapTotals {
  uint64_t urls = 0;
  // 0 unless there is an index.
  uint64_t parts = 0;
};

// Writes the indexable HTML pages and PDFs of a crawl to `path`. If they need several files, `path`
// becomes their index, and "NAME.xml" gets the parts "NAME-1.xml" and so on beside it. The index
// says that they are served at `base_url`, or without one at the root of the first page's origin.
// After an error, the files are as they were.
absl::StatusOr<SitemapTotals> ExportSitemap(client::Client& client,
                                            const ExportSelection& selection,
                                            const std::string& path, const std::string& base_url);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_PAGES_SITEMAP_H_
