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
#include "export/xlsx/record_sheet.h"

namespace parallax::cli {
namespace {

// A format from a config file or the environment gives way to the name of a workbook.
absl::string_view FormatOf(const Arguments& arguments) {
  const absl::string_view named = FormatNamedBy(arguments.Text("output"));
  if (named == kXlsxFormat && arguments.SourceOf("format") != Source::kCommandLine) return named;
  const bool is_csv =
      arguments.Given("format") ? arguments.Text("format") == "csv" : named == kCsvFormat;
  return is_csv ? kCsvFormat : kJsonLinesFormat;
}

absl::Status WriteLines(const std::string& path, absl::string_view format,
                        const exports::RecordTypes& types, const RecordLister& list) {
  Output output(path);
  const bool for_terminal = !NamesFile(path) && isatty(STDOUT_FILENO);
  const auto writer = format == kCsvFormat
                          ? exports::MakeCsvWriter(types, for_terminal, output.buffer())
                          : exports::MakeJsonLinesWriter(output.buffer());
  RETURN_IF_ERROR(list([&](exports::RecordParts record) {
    writer->Write(record);
    return output.Drain();
  }));
  RETURN_IF_ERROR(output.Close());
  for (const std::string& warning : writer->Warnings()) PrintProblem(warning);
  return absl::OkStatus();
}

absl::Status WriteSheet(const std::string& path, const std::string& name,
                        const exports::RecordTypes& types, const RecordLister& list) {
  return WriteXlsx(path, [&](exports::XlsxFile& file) -> absl::Status {
    exports::RecordSheet sheet(file);
    RETURN_IF_ERROR(sheet.Begin(name, types));
    return list([&](exports::RecordParts record) { return sheet.Add(record); });
  });
}

}  // namespace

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
            .help = "JSON Lines, unless the file's name ends in .csv or .xlsx"}}};
}

bool NamesFile(const std::string& path) { return !path.empty() && path != "-"; }

absl::Status CheckRecordOutput(const Arguments& arguments) {
  return CheckExtension(arguments.Text("output"), FormatOf(arguments));
}

absl::Status WriteRecords(const Arguments& arguments, const std::string& name,
                          const exports::RecordTypes& types, const RecordLister& list) {
  uint64_t records = 0;
  const auto counting = [&](const exports::RecordSink& write) {
    return list([&](exports::RecordParts record) {
      ++records;
      return write(record);
    });
  };
  const std::string path = arguments.Text("output");
  const absl::string_view format = FormatOf(arguments);
  RETURN_IF_ERROR(format == kXlsxFormat ? WriteSheet(path, name, types, counting)
                                        : WriteLines(path, format, types, counting));
  if (NamesFile(path)) {
    PrintMessage(absl::StrCat("Wrote ", base::Counted(records, "record"), " to ", path));
  }
  return absl::OkStatus();
}

absl::Status WriteXlsx(const std::string& path,
                       const std::function<absl::Status(exports::XlsxFile&)>& fill) {
  ASSIGN_OR_RETURN(const auto file, exports::XlsxFile::Create(path));
  RETURN_IF_ERROR(fill(*file));
  RETURN_IF_ERROR(file->Commit());
  if (file->cut_cells() > 0) {
    PrintProblem(absl::StrCat("cut ", base::Counted(file->cut_cells(), "cell"), " to the ",
                              base::Grouped(exports::kMaxCellUnits),
                              " characters that Excel holds; JSON Lines has them whole"));
  }
  return absl::OkStatus();
}

}  // namespace parallax::cli
