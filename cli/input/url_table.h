#ifndef PARALLAX_CLI_INPUT_URL_TABLE_H_
#define PARALLAX_CLI_INPUT_URL_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "cli/input/table_reader.h"

namespace parallax::cli {

// A table, in the forms of a seeds file, of which several columns are needed.
class UrlTable {
 public:
  // What each row has.
  enum class Shape : uint8_t { kTwoUrls, kUrlAndNumbers };

  // Finds the separator, the header and the columns in the first thousand rows of the decoded
  // `text`, which must outlive it.
  UrlTable(absl::string_view text, Shape shape);

  // Empty if there is no header row, or if its names cannot be told apart.
  const std::vector<std::string>& names() const { return names_; }
  // The first URL column, and with `kTwoUrls` the second.
  size_t url_column() const { return url_column_; }
  size_t second_url_column() const { return second_url_column_; }

  // Visits each row but the titles and the header, up to the first error, which gets the file's
  // `name` and the line. A table with no rows is an error too.
  absl::Status ForEachRow(absl::string_view name,
                          const std::function<absl::Status(const TableRow&)>& visit) const;

 private:
  void FindColumns(const std::vector<TableRow>& sample, Shape shape);
  void FindHeader(const std::vector<TableRow>& sample, Shape shape);

  absl::string_view text_;
  char separator_ = ',';
  size_t url_column_ = 0;
  size_t second_url_column_ = 1;
  TableRow header_;
  std::vector<std::string> names_;
  // A row with more cells has a separator in a value that is not quoted.
  std::optional<size_t> width_;
};

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_URL_TABLE_H_
