#include "cli/flags/record_output.h"

#include <unistd.h>

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "cli/print/file_format.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "export/tables/record_writer.h"

namespace parallax::cli {

FlagGroup RecordOutputFlags() {
  return {"Output",
          {{.name = "output",
            .letter = 'o',
            .type = FlagType::kPath,
            .placeholder = "FILE",
            .help = "Write here instead of to standard output"},
           {.name = "format",
            .type = FlagType::kChoice,
            .choices = {"jsonl", "csv"},
            .help = "JSON Lines, unless the file's name ends in .csv"}}};
}

bool NamesFile(const std::string& path) { return !path.empty() && path != "-"; }

absl::string_view FormatOfLines(const Arguments& arguments) {
  const bool is_csv = arguments.Given("format")
                          ? arguments.Text("format") == "csv"
                          : FormatNamedBy(arguments.Text("output")) == kCsvFormat;
  return is_csv ? kCsvFormat : kJsonLinesFormat;
}

absl::Status WriteRecords(const Arguments& arguments, const exports::RecordTypes& types,
                          const std::function<absl::Status(const exports::RecordSink&)>& list) {
  const std::string path = arguments.Text("output");
  Output output(path);
  const bool for_terminal = !NamesFile(path) && isatty(STDOUT_FILENO);
  const auto writer = FormatOfLines(arguments) == kCsvFormat
                          ? exports::MakeCsvWriter(types, for_terminal, output.buffer())
                          : exports::MakeJsonLinesWriter(output.buffer());
  uint64_t records = 0;
  RETURN_IF_ERROR(list([&](exports::RecordParts record) {
    ++records;
    writer->Write(record);
    return output.Drain();
  }));
  RETURN_IF_ERROR(output.Close());
  for (const std::string& warning : writer->Warnings()) PrintProblem(warning);
  if (NamesFile(path)) {
    PrintMessage(absl::StrCat("Wrote ", base::Counted(records, "record"), " to ", path));
  }
  return absl::OkStatus();
}

}  // namespace parallax::cli
