#ifndef PARALLAX_CLI_FLAGS_RECORD_OUTPUT_H_
#define PARALLAX_CLI_FLAGS_RECORD_OUTPUT_H_

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "cli/args/command.h"
#include "export/tables/kinds.h"
#include "export/xlsx/xlsx_file.h"

namespace parallax::cli {

// --output and --format, for the commands that write records.
FlagGroup RecordOutputFlags();

// Whether the value of --output is other than standard output.
bool NamesFile(const std::string& path);

// Refuses a file's name that does not fit the format.
absl::Status CheckRecordOutput(const Arguments& arguments);

using RecordLister = std::function<absl::Status(const exports::RecordSink&)>;

// Writes what `list` gives where and as those flags say. `name` is for the sheet of a workbook.
absl::Status WriteRecords(const Arguments& arguments, const std::string& name,
                          const exports::RecordTypes& types, const RecordLister& list);

// Writes the workbook that `fill` makes, and says on stderr what it could not hold.
absl::Status WriteXlsx(const std::string& path,
                       const std::function<absl::Status(exports::XlsxFile&)>& fill);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_RECORD_OUTPUT_H_
