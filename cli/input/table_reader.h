#ifndef PARALLAX_CLI_INPUT_TABLE_READER_H_
#define PARALLAX_CLI_INPUT_TABLE_READER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::cli {

struct TableRow {
  // Where it starts, from 1.
  int line = 0;
  // Unquoted and trimmed. At least one is not empty.
  std::vector<std::string> cells;
  bool has_quoted_cell = false;
};

// Reads delimited text, with "\n" line ends, row by row. It takes any input, and passes over blank
// rows and comments. Quoting is as in RFC 4180; a quote that does not close is an ordinary
// character.
class TableReader {
 public:
  // As a separator, it makes each line one cell.
  static constexpr char kNoSeparator = '\n';

  // `text` must outlive the reader. Where `separator` is a space, a run of them counts once.
  TableReader(absl::string_view text, char separator) : rest_(text), separator_(separator) {}

  std::optional<TableRow> Next();

 private:
  bool AtComment() const;
  void SkipSpaces();
  std::optional<std::string> TakeQuotedCell();
  std::string TakePlainCell();
  TableRow TakeRow();

  absl::string_view rest_;
  char separator_;
  int line_ = 1;
};

// The separator in Excel's "sep=;" line, which it may have quoted.
std::optional<char> DeclaredSeparator(absl::string_view text);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_TABLE_READER_H_
