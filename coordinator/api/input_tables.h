#ifndef PARALLAX_COORDINATOR_API_INPUT_TABLES_H_
#define PARALLAX_COORDINATOR_API_INPUT_TABLES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "parallax/v1/crawl_service.pb.h"

namespace parallax::coordinator {

// A request's redirect map and Search Console table, with each URL as a `Url::href()` and in one
// row only.
struct InputTables {
  // As `CrawlOptions.redirect_map_id` and `search_console_id`.
  std::string RedirectMapId() const;
  std::string SearchConsoleId() const;

  // Of several rows for one old URL, the first counts, as it does on a web server.
  std::vector<v1::MappedRedirect> redirect_map;
  std::vector<v1::SearchTraffic> search_console;
};

// INVALID_ARGUMENT names the first row that is wrong.
absl::StatusOr<InputTables> ReadInputTables(const v1::SubmitCrawlRequest& request);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_API_INPUT_TABLES_H_
