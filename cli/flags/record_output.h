#ifndef PARALLAX_CLI_FLAGS_RECORD_OUTPUT_H_
#define PARALLAX_CLI_FLAGS_RECORD_OUTPUT_H_

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "cli/args/command.h"
#include "export/tables/kinds.h"

namespace parallax::cli {

// --output and --format, for the commands that write one record to a line.
FlagGroup RecordOutputFlags();

// Whether the value of --output is other than standard output.
bool NamesFile(const std::string& path);

// `kCsvFormat` or `kJsonLinesFormat`.
absl::string_view FormatOfLines(const Arguments& arguments);

// Writes what `list` gives where and as those flags say.
absl::Status WriteRecords(const Arguments& arguments, const exports::RecordTypes& types,
                          const std::function<absl::Status(const exports::RecordSink&)>& list);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_RECORD_OUTPUT_H_
