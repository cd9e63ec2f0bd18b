#include "export/pages/table_diff.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "export/pages/extraction_columns.h"
#include "export/sqlite/sorted_records.h"
#include "google/protobuf/util/message_differencer.h"
#include "runtime/facts/baseline.h"
#include "web/url/comparison_key.h"
#include "web/url/site_host.h"

namespace parallax::exports {
namespace {

using google::protobuf::FieldDescriptor;
using Row = v1::PageRow;

// Any new link moves every score a little.
constexpr double kLeastScoreChange = 1;

// The origin with the most pages that answered 2xx, or else with the most URLs.
absl::StatusOr<std::string> MainOriginOf(const PageTable& table) {
  struct Tally {
    std::pair<uint64_t, uint64_t> live_and_all;
    std::string origin;
  };
  Tally best;
  Tally current;
  RETURN_IF_ERROR(table.ForEach([&](const v1::TableRow& row) {
    if (std::string origin = web::OriginOf(row.page().url()); origin != current.origin) {
      current = {.origin = std::move(origin)};
    }
    current.live_and_all.first += row.page().status_code() / 100 == 2 ? 1 : 0;
    ++current.live_and_all.second;
    if (current.live_and_all > best.live_and_all) best = current;
    return absl::OkStatus();
  }));
  return best.origin;
}

// Between two crawls of the same several sites, the largest site may change.
bool MayBeOfOtherOrigins(const v1::Crawl& a, const v1::Crawl& b) {
  if (a.site_count() <= 1 && b.site_count() <= 1) return true;
  return absl::c_none_of(a.seeds(), [&](const std::string& seed) {
    return absl::c_any_of(b.seeds(), [&](const std::string& other) {
      return web::SiteHost(seed) == web::SiteHost(other);
    });
  });
}

v1::CellValue TextValue(const std::string& text) {
  v1::CellValue value;
  value.set_text(text);
  return value;
}

v1::CellValue ValueOf(const Row& row, const FieldDescriptor& field) {
  const google::protobuf::Reflection& reflection = *Row::GetReflection();
  v1::CellValue value;
  if (field.has_presence() && !reflection.HasField(row, &field)) return value;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      return TextValue(reflection.GetString(row, &field));
    case FieldDescriptor::CPPTYPE_ENUM: {
      const int number = reflection.GetEnumValue(row, &field);
      return number == 0 ? value : TextValue(base::EnumWord(field.enum_type(), number));
    }
    case FieldDescriptor::CPPTYPE_BOOL:
      value.set_boolean(reflection.GetBool(row, &field));
      return value;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      value.set_real(reflection.GetDouble(row, &field));
      return value;
    case FieldDescriptor::CPPTYPE_INT32:
      value.set_integer(reflection.GetInt32(row, &field));
      return value;
    case FieldDescriptor::CPPTYPE_UINT32:
      value.set_integer(reflection.GetUInt32(row, &field));
      return value;
    default:
      value.set_integer(reflection.GetUInt64(row, &field));
      return value;
  }
}

bool IsUnread(const v1::TableRow& row) { return row.basis() == v1::ROW_BASIS_UNREAD; }

bool WereReadAlike(const v1::TableRow& a, const v1::TableRow& b) {
  const auto [less, more] = std::minmax({a.basis(), b.basis()});
  return !IsUnread(a) && !IsUnread(b) &&
         !(less == v1::ROW_BASIS_UNRENDERED && more == v1::ROW_BASIS_RENDERED);
}

class TableComparer {
 public:
  TableComparer(const CrawlTable& before, const CrawlTable& after,
                const client::Receiver<v1::PageDifference>& visit)
      : before_(before),
        after_(after),
        visit_(visit),
        before_saw_all_(SawAllOf(before.crawl, after.crawl)),
        after_saw_all_(SawAllOf(after.crawl, before.crawl)) {}

  absl::StatusOr<DiffGaps> Compare() && {
    if (MayBeOfOtherOrigins(before_.crawl, after_.crawl)) {
      ASSIGN_OR_RETURN(before_origin_, MainOriginOf(before_.rows));
      ASSIGN_OR_RETURN(after_origin_, MainOriginOf(after_.rows));
    }
    SortedRecords both;
    RETURN_IF_ERROR(AddSide(before_.rows, before_origin_, kBefore, both));
    RETURN_IF_ERROR(AddSide(after_.rows, after_origin_, kAfter, both));

    std::string url_key;
    v1::TableRow row;
    RETURN_IF_ERROR(both.ForEachWithKey(row, [&](absl::string_view key) -> absl::Status {
      std::optional<v1::TableRow>& side = key.back() == kBefore ? old_row_ : new_row_;
      key.remove_suffix(1);
      if (key != url_key) RETURN_IF_ERROR(ComparePage());
      url_key = std::string(key);
      side = row;
      return absl::OkStatus();
    }));
    RETURN_IF_ERROR(ComparePage());
    return gaps_;
  }

 private:
  // These end a key, and sort before any character of a URL.
  static constexpr char kBefore = '\1';
  static constexpr char kAfter = '\2';

  static bool SawAllOf(const v1::Crawl& crawl, const v1::Crawl& other) {
    return FollowedEveryLink(crawl) && runtime::Covers(crawl.options(), other.options());
  }

  static std::string KeyOf(const std::string& url, const std::string& origin) {
    const bool is_on_origin = !origin.empty() && url.starts_with(origin + "/");
    return web::ComparisonKey(url).substr(is_on_origin ? origin.size() : 0);
  }

  static absl::Status AddSide(const PageTable& table, const std::string& origin, char side,
                              SortedRecords& both) {
    return table.ForEach([&](const v1::TableRow& row) {
      return both.Add(KeyOf(row.page().url(), origin) + side, row);
    });
  }

  // Compares the rows that have been gathered for one URL, and forgets them.
  absl::Status ComparePage() {
    const std::optional<v1::TableRow> before = std::exchange(old_row_, std::nullopt);
    const std::optional<v1::TableRow> after = std::exchange(new_row_, std::nullopt);
    if (before && after) return CompareRows(*before, *after);
    if (!before && !after) return absl::OkStatus();
    if (!(before ? after_saw_all_ : before_saw_all_)) {
      ++gaps_.unreached_pages;
      return absl::OkStatus();
    }
    const std::string& url = (before ? before : after)->page().url();
    return before ? Report(url, "page", TextValue(url), {})
                  : Report(url, "page", {}, TextValue(url));
  }

  absl::Status CompareRows(const v1::TableRow& before, const v1::TableRow& after) {
    const std::string& url = after.page().url();
    if (!WereReadAlike(before, after) && !(IsUnread(before) && IsUnread(after)))
      ++gaps_.unread_pages;
    for (int i = 0; i < Row::descriptor()->field_count(); ++i) {
      const FieldDescriptor& field = *Row::descriptor()->field(i);
      if (!IsComparable(field.number(), before, after)) continue;
      v1::CellValue was = ValueOf(before.page(), field);
      v1::CellValue is = ValueOf(after.page(), field);
      if (AreSame(field.number(), was, is)) continue;
      RETURN_IF_ERROR(Report(url, field.json_name(), std::move(was), std::move(is)));
    }
    if (!WereReadAlike(before, after)) return absl::OkStatus();
    for (const auto& [name, is] : std::map(after.extracted().begin(), after.extracted().end())) {
      const auto was = before.extracted().find(name);
      if (was == before.extracted().end() || was->second == is) continue;
      RETURN_IF_ERROR(
          Report(url, ExtractionColumnName(name), TextValue(was->second), TextValue(is)));
    }
    return absl::OkStatus();
  }

  // Whether both crawls saw what a column says.
  bool IsComparable(int column, const v1::TableRow& before, const v1::TableRow& after) const {
    switch (column) {
      case Row::kUrlFieldNumber:
      case Row::kFetchErrorFieldNumber:
        return false;
      case Row::kStatusCodeFieldNumber:
        return true;
      case Row::kRedirectsToFieldNumber:
      case Row::kIndexableFieldNumber:
      case Row::kIndexabilityReasonFieldNumber:
        return WereReadAlike(before, after) ||
               (before.page().status_code() != after.page().status_code() &&
                SaysWhatIsThere(before) && SaysWhatIsThere(after));
      case Row::kDepthFieldNumber:
      case Row::kInlinksFieldNumber:
      case Row::kLinkScoreFieldNumber:
        return before_saw_all_ && after_saw_all_;
      case Row::kInSitemapFieldNumber:
        return before.page().has_in_sitemap() && after.page().has_in_sitemap();
      case Row::kClicksFieldNumber:
      case Row::kImpressionsFieldNumber:
        return before.page().has_clicks() && after.page().has_clicks();
      default:
        return WereReadAlike(before, after);
    }
  }

  // A 5xx and a robots.txt rule keep search engines out too. A refusal may be meant for us alone.
  static bool SaysWhatIsThere(const v1::TableRow& row) {
    return !IsUnread(row) || row.page().status_code() >= 500 || row.page().has_redirects_to() ||
           row.page().indexability_reason() == v1::INDEXABILITY_REASON_ROBOTS;
  }

  bool AreSame(int column, const v1::CellValue& was, const v1::CellValue& is) const {
    if (column == Row::kLinkScoreFieldNumber)
      return std::abs(was.real() - is.real()) < kLeastScoreChange;
    if (google::protobuf::util::MessageDifferencer::Equals(was, is)) return true;
    const bool is_url =
        column == Row::kRedirectsToFieldNumber || column == Row::kCanonicalFieldNumber;
    return is_url && KeyOf(was.text(), before_origin_) == KeyOf(is.text(), after_origin_);
  }

  absl::Status Report(const std::string& url, const std::string& field, v1::CellValue before,
                      v1::CellValue after) const {
    v1::PageDifference difference;
    difference.set_url(url);
    difference.set_field(field);
    *difference.mutable_before() = std::move(before);
    *difference.mutable_after() = std::move(after);
    return visit_(difference);
  }

  const CrawlTable& before_;
  const CrawlTable& after_;
  const client::Receiver<v1::PageDifference>& visit_;
  // The crawl would have come to any page that the other has, were it there.
  const bool before_saw_all_;
  const bool after_saw_all_;
  // URLs on these are compared by path and query. Empty for none.
  std::string before_origin_;
  std::string after_origin_;
  std::optional<v1::TableRow> old_row_;
  std::optional<v1::TableRow> new_row_;
  DiffGaps gaps_;
};

}  // namespace

absl::StatusOr<DiffGaps> CompareTables(const CrawlTable& before, const CrawlTable& after,
                                       const client::Receiver<v1::PageDifference>& visit) {
  return TableComparer(before, after, visit).Compare();
}

bool FollowedEveryLink(const v1::Crawl& crawl) {
  const v1::CrawlCounts& counts = crawl.counts();
  return crawl.state() == v1::CRAWL_STATE_FINISHED && !crawl.options().list() &&
         counts.unread_seeds() == 0 && !counts.skipped().contains("max-pages") &&
         !counts.skipped().contains("max-depth") && !counts.skipped().contains("query-variants");
}

}  // namespace parallax::exports
