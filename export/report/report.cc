#include "export/report/report.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "auditor/catalogue.h"
#include "auditor/engine/audited_page.h"
#include "base/status_macros.h"
#include "export/audited_pages.h"
#include "export/comparison/comparison.h"
#include "export/disk_set.h"
#include "export/issues.h"
#include "export/report/page_rows.h"
#include "export/shortest_key_sample.h"
#include "web/url/comparison_key.h"

namespace parallax::exports {
namespace {

// Kinds in the scratch set.
constexpr absl::string_view kCurrentFinding = "current";
constexpr absl::string_view kCountedUrl = "url";
constexpr absl::string_view kCountedPage = "page";
constexpr absl::string_view kLinkSource = "source";

// The largest sample of each issue that keeps all of them together within `budget`.
size_t FairShare(const std::vector<v1::Issue>& issues, size_t budget) {
  std::vector<uint64_t> counts(issues.size());
  std::ranges::transform(issues, counts.begin(), &v1::Issue::count);
  std::ranges::sort(counts);
  size_t left = budget;
  for (size_t i = 0; i < counts.size(); ++i) {
    const size_t share = left / (counts.size() - i);
    if (counts[i] > share) return std::max<size_t>(share, 1);
    left -= counts[i];
  }
  return budget;
}

// Each step reads one stream, and builds on the steps before it.
class ReportBuilder {
 public:
  ReportBuilder(const CrawlRecords& source, const ReportLimits& limits)
      : source_(source), limits_(limits), comparison_(source) {}

  absl::StatusOr<internal::Report> Build() && {
    *report_.mutable_crawl() = source_.crawl;
    *report_.mutable_summary() = source_.summary;
    report_.mutable_checks()->Assign(auditor::Catalogue().begin(), auditor::Catalogue().end());
    RETURN_IF_ERROR(Compare());
    RETURN_IF_ERROR(GroupFindings());
    RETURN_IF_ERROR(SampleFindings());
    RETURN_IF_ERROR(SamplePages());
    RETURN_IF_ERROR(AttachIssues());
    RETURN_IF_ERROR(AttachLinks());
    return std::move(report_);
  }

 private:
  template <typename Record, typename Visit>
  absl::Status ForEach(const RecordStream<Record>& stream, const v1::Crawl& crawl, Visit visit) {
    return stream(crawl.crawl_id(), [&](const Record& record) {
      visit(record);
      return scratch_.status();
    });
  }

  // Those that a running crawl has added since they were grouped are left out.
  template <typename Visit>
  absl::Status ForEachGroupedFinding(Visit visit) {
    return ForEach(source_.findings, source_.crawl, [&](const v1::Finding& finding) {
      const std::optional<size_t> issue = grouper_.IndexOf(finding);
      if (issue && scratch_.Contains(kCurrentFinding, finding.finding_id())) {
        visit(finding, static_cast<int>(*issue));
      }
    });
  }

  absl::Status Compare() {
    ASSIGN_OR_RETURN(std::optional<internal::ReportComparison> compared, comparison_.Compare());
    if (compared) *report_.mutable_comparison() = *std::move(compared);
    return absl::OkStatus();
  }

  absl::Status GroupFindings() {
    RETURN_IF_ERROR(ForEach(source_.findings, source_.crawl, [&](const v1::Finding& finding) {
      scratch_.Insert(kCurrentFinding, finding.finding_id());
      grouper_.Add(finding);
    }));
    ASSIGN_OR_RETURN(std::vector<v1::Issue> issues,
                     grouper_.Finish(auditor::Catalogue(), source_.summary.observations()));
    sample_size_ = FairShare(issues, limits_.findings);
    for (v1::Issue& issue : issues) *report_.add_issues()->mutable_issue() = std::move(issue);
    return absl::OkStatus();
  }

  absl::Status SampleFindings() {
    using Sample = ShortestKeySample<internal::ReportFinding>;
    std::vector<Sample> samples(report_.issues_size(), Sample(sample_size_));
    RETURN_IF_ERROR(ForEachGroupedFinding([&](const v1::Finding& finding, int index) {
      internal::ReportIssue& issue = *report_.mutable_issues(index);
      const bool is_new = comparison_.IsNew(finding);
      if (is_new) issue.set_new_count(issue.new_count() + 1);
      const bool is_folded = finding.check_id() != issue.issue().check_id();
      if (!is_folded && scratch_.Insert(absl::StrCat(index), finding.url())) {
        issue.set_url_count(issue.url_count() + 1);
      }
      // The padding puts causes ahead of what follows from them, and new findings ahead of old.
      const std::string padding((is_folded ? 512 : 0) + (is_new ? 0 : 256), ' ');
      const std::string key = absl::StrCat(padding, finding.url(), finding.finding_id());
      if (internal::ReportFinding* kept = samples[index].Offer(key)) {
        *kept->mutable_finding() = finding;
        kept->set_is_new(is_new);
      }
    }));
    for (int index = 0; index < report_.issues_size(); ++index) {
      for (auto& [key, kept] : samples[index]) {
        named_urls_.insert(kept.finding().url());
        kept.mutable_finding()->clear_crawl_id();
        kept.mutable_finding()->clear_project_id();
        *report_.mutable_issues(index)->add_sample() = std::move(kept);
      }
    }
    return absl::OkStatus();
  }

  absl::Status SamplePages() {
    internal::ReportTotals& totals = *report_.mutable_totals();
    totals = EmptyTotals(source_.crawl.options().audit());
    ShortestKeySample<internal::ReportPage> named(named_urls_.size());
    ShortestKeySample<internal::ReportPage> others(limits_.pages);
    const auto offer = [&](const std::string& url) {
      if (scratch_.Insert(kCountedUrl, url)) totals.set_urls(totals.urls() + 1);
      return (named_urls_.contains(url) ? named : others).Offer(url);
    };
    const auto add = [&](const auditor::AuditedPage& page) {
      const v1::PageObservation& seen = page.seen;
      CountRequest(seen, totals);
      const bool on_site = auditor::EndsOnSite(seen);
      const bool redirected = seen.requested_url() != seen.url() || !on_site;
      if (redirected) {
        if (auto* kept = offer(seen.requested_url())) *kept = RedirectRow(seen);
      }
      if (!on_site) return;
      if (scratch_.Insert(kCountedPage, seen.url())) CountFinalPage(page, totals);
      // A page's own request gives its depth and time better than a redirect to it does.
      auto* kept = offer(seen.url());
      if (kept != nullptr && (!redirected || kept->url().empty())) *kept = FinalPageRow(page);
    };
    RETURN_IF_ERROR(ForEachAuditedPage(source_, source_.crawl, [&](const auto& page) {
      add(page);
      return scratch_.status();
    }));
    for (auto* sample : {&named, &others}) {
      for (auto& [url, page] : *sample) {
        listed_[web::ComparisonKey(url)] = report_.pages_size();
        *report_.add_pages() = std::move(page);
      }
    }
    return absl::OkStatus();
  }

  absl::Status AttachIssues() {
    return ForEachGroupedFinding([&](const v1::Finding& finding, int index) {
      const auto place = listed_.find(web::ComparisonKey(finding.url()));
      if (place == listed_.end()) return;
      internal::ReportPage& page = *report_.mutable_pages(place->second);
      if (!absl::c_linear_search(page.issues(), static_cast<uint32_t>(index))) {
        page.add_issues(index);
      }
    });
  }

  absl::Status AttachLinks() {
    using Sample = ShortestKeySample<internal::ReportLink>;
    constexpr size_t kMaxLinksToAPage = 20;
    const size_t share = limits_.links / std::max<size_t>(listed_.size(), 1);
    std::vector<Sample> samples(report_.pages_size(), Sample(std::min(share, kMaxLinksToAPage)));
    // For each page, the number of the last source that linked to it.
    std::vector<uint64_t> last_source(samples.size());
    uint64_t sources = 0;
    RETURN_IF_ERROR(ForEach(source_.observations, source_.crawl, [&](const auto& seen) {
      if (!auditor::EndsOnSite(seen) || !scratch_.Insert(kLinkSource, seen.url())) return;
      ++sources;
      for (const v1::Link& link : seen.internal_links()) {
        const auto place = listed_.find(web::ComparisonKey(link.href()));
        if (place == listed_.end() || auditor::IsSameUrl(link.href(), seen.url())) continue;
        if (std::exchange(last_source[place->second], sources) == sources) continue;
        internal::ReportPage& target = *report_.mutable_pages(place->second);
        target.set_inlink_count(target.inlink_count() + 1);
        if (internal::ReportLink* kept = samples[place->second].Offer(seen.url())) {
          kept->set_source(seen.url());
          kept->set_text(Excerpt(link.anchor_text()));
          kept->set_is_js_only(link.is_js_only());
        }
      }
    }));
    for (int index = 0; index < report_.pages_size(); ++index) {
      for (auto& [url, link] : samples[index]) {
        *report_.mutable_pages(index)->add_inlinks() = std::move(link);
      }
    }
    return absl::OkStatus();
  }

  const CrawlRecords& source_;
  const ReportLimits& limits_;
  DiskSet scratch_;
  FindingComparison comparison_;
  IssueGrouper grouper_;
  size_t sample_size_ = 0;
  // The URLs of the listed findings.
  absl::flat_hash_set<std::string> named_urls_;
  // Indexes in the report's pages, by the URL's comparison key.
  absl::flat_hash_map<std::string, int> listed_;
  internal::Report report_;
};

}  // namespace

absl::StatusOr<internal::Report> BuildReport(const CrawlRecords& source,
                                             const ReportLimits& limits) {
  return ReportBuilder(source, limits).Build();
}

}  // namespace parallax::exports
