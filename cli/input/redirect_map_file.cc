#include "cli/input/redirect_map_file.h"

#include <cstddef>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/input/seed_url.h"
#include "cli/input/url_table.h"
#include "re2/re2.h"

namespace parallax::cli {
namespace {

constexpr size_t kMaxWarnings = 20;

absl::StatusOr<web::Url> UrlIn(const TableRow& row, size_t column, absl::string_view which,
                               const std::optional<web::Url>& site) {
  if (column >= row.cells.size() || row.cells[column].empty()) {
    return absl::InvalidArgumentError(absl::StrCat("the row has no ", which, " URL"));
  }
  const absl::string_view cell = BareUrl(row.cells[column]);
  ASSIGN_OR_RETURN(web::Url url, ParseUrlOrPath(cell, site));
  // "about.html" has the form of a host name.
  for (const absl::string_view ending :
       {".html", ".htm", ".php", ".asp", ".aspx", ".jsp", ".pdf"}) {
    if (!absl::EndsWith(url.host(), ending)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("\"", url.host(), "\" is no host; start a path with \"/\""));
  }
  return url;
}

bool NamesNewUrlsFirst(const UrlTable& table) {
  static const LazyRE2 kOld = {R"((?i)^(old|from|source)([ _-]|url|$))"};
  static const LazyRE2 kNew = {R"((?i)^(new|to|target|destination)([ _-]|url|$))"};
  const std::vector<std::string>& names = table.names();
  return table.second_url_column() < names.size() &&
         RE2::PartialMatch(names[table.url_column()], *kNew) &&
         RE2::PartialMatch(names[table.second_url_column()], *kOld);
}

}  // namespace

absl::StatusOr<RedirectMap> ParseRedirectMap(absl::string_view text, absl::string_view name,
                                             const std::optional<web::Url>& site) {
  struct Earlier {
    int line;
    size_t row;
  };
  RedirectMap map;
  absl::flat_hash_map<std::string, Earlier> known;
  const UrlTable table(text, UrlTable::Shape::kTwoUrls);
  if (NamesNewUrlsFirst(table)) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, ": the first URL column must have the old URLs, but is named \"",
                     table.names()[table.url_column()], "\"; swap the columns or their names"));
  }
  const auto add = [&](const TableRow& row) -> absl::Status {
    ASSIGN_OR_RETURN(const web::Url old_url, UrlIn(row, table.url_column(), "old", site));
    ASSIGN_OR_RETURN(const web::Url new_url,
                     UrlIn(row, table.second_url_column(), "new", site.value_or(old_url)));
    const auto [earlier, is_new] =
        known.try_emplace(old_url.href(), Earlier{row.line, map.rows.size()});
    if (is_new) {
      v1::MappedRedirect& added = map.rows.emplace_back();
      added.set_old_url(old_url.href());
      added.set_new_url(new_url.href());
    } else if (map.rows[earlier->second.row].new_url() != new_url.href() &&
               map.warnings.size() < kMaxWarnings) {
      map.warnings.push_back(
          absl::StrCat(name, ":", row.line, ": line ", earlier->second.line,
                       " gives the same old URL another target, and that one is checked"));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(table.ForEachRow(name, add));
  return map;
}

}  // namespace parallax::cli
