#include "export/pages/sitemap.h"

#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "export/pages/sitemap_files.h"
#include "export/pages/table_diff.h"
#include "export/sqlite/sorted_records.h"
#include "web/url/comparison_key.h"
#include "web/url/site_host.h"

namespace parallax::exports {
namespace {

constexpr size_t kMaxUrlBytes = 2047;

bool BelongsInSitemap(const v1::TableRow& row) {
  const std::string& type = row.page().content_type();
  return row.page().indexable() && !row.redirects_in_browser() &&
         (row.page().has_word_count() || type == "text/html" || type == "application/pdf");
}

// Gives the pages for the sitemap in the order of their URLs. A first version says when a page was
// first seen and not when it was written, so only a later one gives a time.
absl::Status ForEachEntry(
    client::Client& client, const ExportSelection& selection,
    const std::function<absl::Status(const std::string& url, std::optional<absl::Time>)>& visit) {
  // A URL's date sorts just before the URL itself.
  constexpr char kDate = '\1';
  constexpr char kEntry = '\2';
  SortedRecords sorted;
  RETURN_IF_ERROR(client.ListPages({}, [&](const v1::Page& page) {
    if (page.version_count() < 2) return absl::OkStatus();
    return sorted.Add(web::ComparisonKey(page.url()) + kDate, page);
  }));
  v1::ListTableRowsRequest request = selection.TableRows();
  request.set_include_redirect_targets(true);
  v1::Page page;
  RETURN_IF_ERROR(client.ListTableRows(std::move(request), [&](const v1::TableRow& row) {
    page.set_url(row.page().url());
    return BelongsInSitemap(row) ? sorted.Add(web::ComparisonKey(page.url()) + kEntry, page)
                                 : absl::OkStatus();
  }));

  std::string last_key;
  std::optional<absl::Time> modified;
  return sorted.ForEachWithKey(page, [&](absl::string_view key) {
    const std::string previous = std::exchange(last_key, std::string(key));
    if (key.back() == kDate) modified = base::FromProto(page.last_changed());
    if (key.back() == kDate || key == previous) return absl::OkStatus();
    const bool has_date = previous == last_key.substr(0, key.size() - 1) + kDate;
    return visit(page.url(), has_date ? modified : std::nullopt);
  });
}

}  // namespace

absl::StatusOr<SitemapTotals> ExportSitemap(client::Client& client,
                                            const ExportSelection& selection,
                                            const std::string& path, const std::string& base_url) {
  SitemapFiles files(path);
  SitemapTotals totals;
  uint64_t too_long = 0;
  std::string first_origin;
  bool has_other_origins = false;
  RETURN_IF_ERROR(ForEachEntry(client, selection, [&](const std::string& url, auto modified) {
    if (url.size() > kMaxUrlBytes) {
      ++too_long;
      return absl::OkStatus();
    }
    if (++totals.urls == 1) first_origin = web::OriginOf(url);
    has_other_origins |= web::OriginOf(url) != first_origin;
    return files.Add(url, modified);
  }));
  ASSIGN_OR_RETURN(totals.parts, files.Commit(base_url.empty() ? first_origin : base_url));
  if (totals.urls == 0) selection.warn("no page is indexable, so the sitemap is empty");
  if (too_long > 0) {
    selection.warn(absl::StrCat("left out ", base::Counted(too_long, "URL"),
                                " of more than the 2,047 characters that a sitemap takes"));
  }
  if (has_other_origins) {
    selection.warn(
        "the pages are on several origins, and a sitemap should keep to one; --url narrows them");
  }
  if (!FollowedEveryLink(selection.crawl) && selection.crawl.has_why_not_whole()) {
    selection.warn("the sitemap may lack pages, as the crawl is not whole: " +
                   selection.crawl.why_not_whole());
  }
  return totals;
}

}  // namespace parallax::exports
