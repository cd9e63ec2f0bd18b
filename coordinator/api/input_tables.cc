#include "coordinator/api/input_tables.h"

#include <cstddef>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/status_macros.h"
#include "coordinator/frontier/scope.h"
#include "web/url/comparison_key.h"
#include "web/url/url.h"
#include "web/url/userinfo.h"

namespace parallax::coordinator {
namespace {

constexpr int kMaxRows = 200'000;

// `origin` is that of the first seed, or "".
absl::StatusOr<std::string> HrefOf(const std::string& written, const std::string& origin,
                                   absl::string_view table, int row) {
  const bool is_path = absl::StartsWith(written, "/") && !absl::StartsWith(written, "//");
  const absl::StatusOr<web::Url> url = web::Url::Parse(is_path ? origin + written : written);
  if (url.ok() && url->href().size() <= kMaxUrlBytes) return web::WithoutUserinfo(url->href());
  return absl::InvalidArgumentError(absl::StrCat(
      "row ", row + 1, " of ", table,
      is_path && origin.empty() ? " has a path, and there is no seed to resolve it against"
                                : " lacks an http(s) URL of at most 8 KiB"));
}

template <typename Row>
std::string DigestOf(const std::vector<Row>& rows) {
  std::string digest;
  for (const Row& row : rows) digest = base::MakeId({digest, row.SerializeAsString()});
  return digest;
}

}  // namespace

std::string InputTables::RedirectMapId() const { return DigestOf(redirect_map); }
std::string InputTables::SearchConsoleId() const { return DigestOf(search_console); }

absl::StatusOr<InputTables> ReadInputTables(const v1::SubmitCrawlRequest& request) {
  if (request.redirect_map_size() > kMaxRows || request.search_console_size() > kMaxRows) {
    return absl::InvalidArgumentError(
        "a redirect map or a Search Console table takes up to 200,000 rows");
  }
  const absl::StatusOr<web::Url> seed =
      web::Url::Parse(request.seeds().empty() ? "" : request.seeds(0));
  const std::string origin = seed.ok() ? seed->origin() : "";
  InputTables tables;

  absl::flat_hash_set<std::string> old_urls;
  for (int i = 0; i < request.redirect_map_size(); ++i) {
    const v1::MappedRedirect& written = request.redirect_map(i);
    v1::MappedRedirect row;
    ASSIGN_OR_RETURN(*row.mutable_old_url(), HrefOf(written.old_url(), origin, "redirect_map", i));
    ASSIGN_OR_RETURN(*row.mutable_new_url(), HrefOf(written.new_url(), origin, "redirect_map", i));
    if (old_urls.insert(web::ComparisonKey(row.old_url())).second) {
      tables.redirect_map.push_back(std::move(row));
    }
  }

  absl::flat_hash_map<std::string, size_t> places;
  for (int i = 0; i < request.search_console_size(); ++i) {
    const v1::SearchTraffic& written = request.search_console(i);
    ASSIGN_OR_RETURN(const std::string url, HrefOf(written.url(), origin, "search_console", i));
    const auto [place, is_new] =
        places.emplace(web::ComparisonKey(url), tables.search_console.size());
    if (is_new) tables.search_console.emplace_back().set_url(url);
    v1::SearchTraffic& row = tables.search_console[place->second];
    row.set_clicks(row.clicks() + written.clicks());
    row.set_impressions(row.impressions() + written.impressions());
  }
  return tables;
}

}  // namespace parallax::coordinator
