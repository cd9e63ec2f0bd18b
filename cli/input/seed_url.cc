#include "cli/input/seed_url.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"
#include "web/url/userinfo.h"

namespace parallax::cli {
namespace {

constexpr size_t kMaxQuotedBytes = 200;

bool IsNumber(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

bool IsLetter(unsigned char c) { return absl::ascii_isalpha(c) || c >= 0x80; }

bool IsLabel(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return IsLetter(c) || absl::ascii_isdigit(c) || c == '-' || c == '_';
  });
}

bool StartsWithHost(absl::string_view text) {
  const absl::string_view authority = text.substr(0, text.find_first_of("/?#"));
  if (absl::StartsWith(authority, "[")) return true;
  const absl::string_view host = authority.substr(0, authority.find(':'));
  const bool has_port = host.size() < authority.size();
  if (has_port && !IsNumber(authority.substr(host.size() + 1))) return false;
  const std::vector<absl::string_view> labels = absl::StrSplit(host, '.');
  if (host.empty() || !std::ranges::all_of(labels, IsLabel)) return false;
  if (!IsLetter(labels.back()[0]))
    return labels.size() == 4 && std::ranges::all_of(labels, IsNumber);
  if (labels.size() == 1) return has_port || absl::EqualsIgnoreCase(host, "localhost");
  return labels.back().size() >= 2;
}

}  // namespace

bool HasWebScheme(absl::string_view text) {
  return absl::StartsWithIgnoreCase(text, "http://") ||
         absl::StartsWithIgnoreCase(text, "https://");
}

bool IsPath(absl::string_view text) {
  return absl::StartsWith(text, "/") && !absl::StartsWith(text, "//") &&
         !absl::StartsWith(text, "/ ");
}

absl::StatusOr<web::Url> ParseSeed(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  const bool has_scheme = HasWebScheme(text);
  if (base::IsValidUtf8(text) && (has_scheme || StartsWithHost(text))) {
    absl::StatusOr<web::Url> url =
        has_scheme ? web::Url::Parse(text) : web::Url::Parse(absl::StrCat("https://", text));
    // The standard lets a host hold these, but they only get there from a list or a table.
    if (url.ok() && url->host().find_first_of(",;\"'") == absl::string_view::npos) return url;
  }
  const std::string repaired = base::RepairUtf8(web::HidePassword(text));
  const absl::string_view shown = base::TruncateUtf8(repaired, kMaxQuotedBytes);
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", shown, shown.size() < repaired.size() ? "..." : "", "\" is not an http(s) URL"));
}

absl::string_view BareUrl(absl::string_view cell) {
  cell = cell.substr(0, std::min(cell.find(" #"), cell.find('\t')));
  for (const absl::string_view marks : {"<>", "''", "\"\""}) {
    const size_t close = cell.find_last_not_of(" ,;");
    if (close != absl::string_view::npos && close > 0 && cell[0] == marks[0] &&
        cell[close] == marks[1]) {
      return cell.substr(1, close - 1);
    }
  }
  return cell;
}

absl::StatusOr<web::Url> ParseUrlOrPath(absl::string_view cell,
                                        const std::optional<web::Url>& site) {
  if (!IsPath(cell)) return ParseSeed(cell);
  // Unlike the origin, this keeps a password.
  if (site)
    return ParseSeed(absl::StrCat(absl::StripSuffix(site->href(), site->path_and_query()), cell));
  return absl::FailedPreconditionError(
      absl::StrCat("\"", base::TruncateUtf8(cell, kMaxQuotedBytes),
                   "\" is a path; give its site with --base-url URL"));
}

}  // namespace parallax::cli
