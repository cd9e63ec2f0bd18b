#ifndef PARALLAX_EXPORT_PAGES_PAGE_TABLE_H_
#define PARALLAX_EXPORT_PAGES_PAGE_TABLE_H_

#include <utility>

#include "absl/status/status.h"
#include "client/client.h"
#include "export/sqlite/sorted_records.h"
#include "parallax/v1/export.pb.h"

namespace parallax::exports {

// A crawl's rows in the order of their URLs, in flat memory. The server works hard for them, so
// they are kept for as many passes as are needed.
class PageTable {
 public:
  absl::Status Add(const v1::TableRow& row) { return rows_.Add(row.page().url(), row); }
  absl::Status Read(client::Client& client, v1::ListTableRowsRequest request) {
    return client.ListTableRows(std::move(request), [this](const auto& row) { return Add(row); });
  }

  absl::Status ForEach(const client::Receiver<v1::TableRow>& visit) const {
    return rows_.ForEach(visit);
  }

 private:
  SortedRecords rows_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_PAGES_PAGE_TABLE_H_
