#include "export/pages/sitemap.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/draft_file.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "export/pages/table_diff.h"
#include "export/sqlite/sorted_records.h"
#include "web/url/comparison_key.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::exports {
namespace {

constexpr size_t kMaxUrlBytes = 2047;
constexpr absl::string_view kProlog = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
constexpr absl::string_view kNamespace = R"( xmlns="http://www.sitemaps.org/schemas/sitemap/0.9")";
// More than the prolog and the root's tags take.
constexpr size_t kFrameBytes = 200;

bool BelongsInSitemap(const v1::TableRow& row) {
  const std::string& type = row.page().content_type();
  return row.page().indexable() && !row.redirects_in_browser() &&
         (row.page().has_word_count() || type == "text/html" || type == "application/pdf");
}

std::string Loc(const std::string& url) {
  const std::string escaped = absl::StrReplaceAll(
      url, {{"&", "&amp;"}, {"'", "&apos;"}, {"\"", "&quot;"}, {"<", "&lt;"}, {">", "&gt;"}});
  return absl::StrCat("<loc>", escaped, "</loc>");
}

// Fills one file after another. None appears before `Commit`.
class SitemapFiles {
 public:
  SitemapFiles(std::filesystem::path path, const SitemapLimits& limits)
      : path_(std::move(path)), limits_(limits) {}

  absl::Status Add(const std::string& url, std::optional<absl::Time> modified) {
    std::string entry = absl::StrCat("<url>", Loc(url));
    if (modified) {
      absl::StrAppend(&entry, "<lastmod>",
                      absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", *modified, absl::UTCTimeZone()),
                      "</lastmod>");
    }
    entry += "</url>\n";
    if (count_ == limits_.urls || entries_.size() + entry.size() + kFrameBytes > limits_.bytes) {
      RETURN_IF_ERROR(EndPart());
    }
    entries_ += entry;
    ++count_;
    return absl::OkStatus();
  }

  // Returns the number of parts.
  absl::StatusOr<uint64_t> Commit(const std::string& base_url) {
    if (drafts_.empty()) {
      RETURN_IF_ERROR(Draft(path_, "urlset"));
    } else {
      RETURN_IF_ERROR(EndPart());
      RETURN_IF_ERROR(DraftIndex(base_url));
    }
    for (const auto& draft : drafts_) RETURN_IF_ERROR(draft->Commit());
    return drafts_.size() - 1;
  }

 private:
  std::string NameOfPart(size_t number) const {
    return absl::StrCat(path_.stem().string(), "-", number, path_.extension().string());
  }

  absl::Status EndPart() {
    return Draft(path_.parent_path() / NameOfPart(drafts_.size() + 1), "urlset");
  }

  absl::Status DraftIndex(const std::string& base_url) {
    for (size_t number = 1; number <= drafts_.size(); ++number) {
      ASSIGN_OR_RETURN(
          const web::Url url,
          web::Url::Parse(absl::StrCat(absl::StripSuffix(base_url, "/"), "/", NameOfPart(number))));
      absl::StrAppend(&entries_, "<sitemap>", Loc(url.href()), "</sitemap>\n");
    }
    return Draft(path_, "sitemapindex");
  }

  absl::Status Draft(const std::filesystem::path& path, absl::string_view root) {
    absl::StatusOr<std::unique_ptr<base::DraftFile>> draft = base::DraftFile::Create(path);
    if (!draft.ok()) return absl::InvalidArgumentError(draft.status().message());
    count_ = 0;
    return drafts_.emplace_back(*std::move(draft))
        ->Write(absl::StrCat(kProlog, "<", root, kNamespace, ">\n", std::exchange(entries_, ""),
                             "</", root, ">\n"));
  }

  const std::filesystem::path path_;
  const SitemapLimits& limits_;
  std::string entries_;
  size_t count_ = 0;
  std::vector<std::unique_ptr<base::DraftFile>> drafts_;
};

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
                                            const std::string& path, const std::string& base_url,
                                            const SitemapLimits& limits) {
  SitemapFiles files(path, limits);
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
