#ifndef PARALLAX_EXPORT_REPORT_SITE_STRUCTURE_H_
#define PARALLAX_EXPORT_REPORT_SITE_STRUCTURE_H_

#include <cstddef>

#include "absl/status/status.h"
#include "export/pages/page_table.h"
#include "parallax/internal/report.pb.h"

namespace parallax::exports {

// Counts the origins, and the directories that hold more than one URL. Lists the largest `limit`.
absl::Status AddDirectories(const PageTable& table, size_t limit, internal::Report& report);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_SITE_STRUCTURE_H_
