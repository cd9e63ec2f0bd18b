#ifndef PARALLAX_EXPORT_XLSX_WORKBOOK_H_
#define PARALLAX_EXPORT_XLSX_WORKBOOK_H_

#include "absl/status/status.h"
#include "export/crawl_records.h"
#include "export/xlsx/xlsx_file.h"

namespace parallax::exports {

// Writes a crawl's audit as the sheets of a workbook for a client, in flat memory.
absl::Status WriteWorkbook(const CrawlRecords& records, XlsxFile& file);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_XLSX_WORKBOOK_H_
