#include "export/issue_list.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/catalogue.h"
#include "base/status_macros.h"

namespace parallax::exports {
namespace {

constexpr size_t kMemoryBytes = size_t{16} << 20;
// A kind in the set. Those of the URLs whose clicks an issue has counted are the issues' numbers.
constexpr absl::string_view kGroupedFinding = "finding";

}  // namespace

IssueList::IssueList(const CrawlRecords& records, FindingComparison& comparison)
    : records_(records),
      comparison_(comparison),
      has_clicks_(!records.crawl.options().search_console_id().empty()),
      scratch_(/*path=*/"", kMemoryBytes),
      urls_(scratch_),
      clicks_(scratch_) {}

absl::Status IssueList::Read(const PageTable& table) {
  if (has_clicks_) RETURN_IF_ERROR(ReadClicks(table));
  RETURN_IF_ERROR(Group());
  RETURN_IF_ERROR(ForEachFinding([&](const v1::Finding& finding, const Membership& member) {
    Count(finding, member);
    return scratch_.status();
  }));
  Order();
  return absl::OkStatus();
}

absl::Status IssueList::ForEachFinding(const Visitor& visit) {
  return records_.findings(records_.crawl.crawl_id(),
                           [&](const v1::Finding& finding) -> absl::Status {
                             const std::optional<size_t> place = grouper_.IndexOf(finding);
                             if (place && seen_.Contains(kGroupedFinding, finding.finding_id())) {
                               Membership member = places_[*place];
                               member.is_new = comparison_.IsNew(finding);
                               RETURN_IF_ERROR(visit(finding, member));
                             }
                             return seen_.status();
                           });
}

uint64_t IssueList::ClicksOf(const std::string& url) {
  return has_clicks_ ? clicks_[urls_.NumberOf(url)] : 0;
}

absl::Status IssueList::ReadClicks(const PageTable& table) {
  return table.ForEach([&](const v1::TableRow& row) {
    if (row.page().clicks() == 0) return absl::OkStatus();
    const auditor::UrlId url = urls_.NumberOf(row.page().url());
    clicks_.Edit(url) = row.page().clicks();
    return scratch_.status();
  });
}

absl::Status IssueList::Group() {
  RETURN_IF_ERROR(records_.findings(records_.crawl.crawl_id(), [&](const v1::Finding& finding) {
    seen_.Insert(kGroupedFinding, finding.finding_id());
    grouper_.Add(finding);
    return seen_.status();
  }));
  ASSIGN_OR_RETURN(std::vector<v1::Issue> places,
                   grouper_.Finish(auditor::Catalogue(), records_.summary.observations()));
  std::map<std::string, int> by_check;
  for (v1::Issue& place : places) {
    const auto [entry, is_new] = by_check.emplace(place.check_id(), issues_.size());
    if (is_new) {
      issues_.emplace_back().set_check_id(place.check_id());
      issues_.back().set_severity(place.severity());
      if (has_clicks_) issues_.back().set_clicks(0);
    }
    internal::ReportIssue& issue = issues_[entry->second];
    issue.set_count(issue.count() + place.count());
    places_.push_back({.issue = entry->second, .place = issue.places_size()});
    *issue.add_places() = std::move(place);
  }
  return absl::OkStatus();
}

void IssueList::Count(const v1::Finding& finding, const Membership& member) {
  internal::ReportIssue& issue = issues_[member.issue];
  if (finding.severity() == v1::SEVERITY_ERROR) {
    issue.set_errors(issue.errors() + 1);
  } else if (finding.severity() == v1::SEVERITY_WARNING) {
    issue.set_warnings(issue.warnings() + 1);
  } else {
    issue.set_notices(issue.notices() + 1);
  }
  if (member.is_new) issue.set_new_count(issue.new_count() + 1);
  const uint64_t clicks = ClicksOf(finding.url());
  if (clicks > 0 && seen_.Insert(absl::StrCat(member.issue), finding.url())) {
    issue.set_clicks(issue.clicks() + clicks);
  }
}

void IssueList::Order() {
  const auto& causes = records_.summary.causes();
  std::vector<int> order(issues_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int index) {
    const internal::ReportIssue& issue = issues_[index];
    const auto in_summary = std::ranges::find(causes, issue.check_id(), &v1::CheckResult::check_id);
    return std::tuple(issue.severity() <= v1::SEVERITY_NOTICE, UINT64_MAX - issue.clicks(),
                      in_summary - causes.begin(), index);
  });
  std::vector<internal::ReportIssue> ordered;
  std::vector<int> new_index(order.size());
  for (const int index : order) {
    new_index[index] = static_cast<int>(ordered.size());
    ordered.push_back(std::move(issues_[index]));
  }
  issues_ = std::move(ordered);
  for (Membership& place : places_) place.issue = new_index[place.issue];
}

}  // namespace parallax::exports
