#include "export/report/report.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "auditor/catalogue.h"
#include "auditor/engine/audited_page.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "export/audited_pages.h"
#include "export/comparison/comparison.h"
#include "export/disk_set.h"
#include "export/fair_samples.h"
#include "export/issue_list.h"
#include "export/pages/page_table.h"
#include "export/pages/redirects.h"
#include "export/pages/table_diff.h"
#include "export/report/page_rows.h"
#include "export/report/site_structure.h"
#include "export/report/sources.h"
#include "export/shortest_key_sample.h"
#include "web/url/comparison_key.h"

namespace parallax::exports {
namespace {

// Ranks in a sample.
constexpr uint64_t kLastRank = UINT32_MAX;
uint64_t MostFirst(uint64_t count) { return kLastRank - std::min(count, kLastRank); }

// The other views show these, or they move with every link.
bool IsDerived(const std::string& field) {
  constexpr absl::string_view kDerived[] = {"linkScore", "errors", "warnings",
                                            "notices",   "clicks", "impressions"};
  return absl::c_linear_search(kDerived, field);
}

// Each step reads a stream or two, and builds on the steps before it.
class ReportBuilder {
 public:
  ReportBuilder(const CrawlRecords& source, const ReportLimits& limits)
      : source_(source),
        limits_(limits),
        comparison_(source, limits.changes),
        issues_(source, comparison_) {}

  absl::StatusOr<internal::Report> Build() && {
    *report_.mutable_crawl() = source_.crawl;
    *report_.mutable_summary() = source_.summary;
    report_.mutable_checks()->Assign(auditor::Catalogue().begin(), auditor::Catalogue().end());
    totals() = EmptyTotals(source_.crawl.options().audit());
    ASSIGN_OR_RETURN(const auto trend, source_.trend());
    report_.mutable_trend()->Assign(trend.begin(), trend.end());
    RETURN_IF_ERROR(ReadTable(source_.crawl, table_));
    RETURN_IF_ERROR(Compare());
    RETURN_IF_ERROR(SampleFindings());
    RETURN_IF_ERROR(SamplePages());
    RETURN_IF_ERROR(ReadObservations());
    RETURN_IF_ERROR(AttachIssues());
    RETURN_IF_ERROR(SampleResources());
    RETURN_IF_ERROR(AddDirectories(table_, limits_.directories, report_));
    RETURN_IF_ERROR(AddSources(source_, limits_, report_));
    return std::move(report_);
  }

 private:
  internal::ReportTotals& totals() { return *report_.mutable_totals(); }
  void Name(const std::string& url) { named_.insert(web::ComparisonKey(url)); }
  bool IsNamed(const std::string& url) const { return named_.contains(web::ComparisonKey(url)); }

  // Null if the report does not list it.
  internal::ReportPage* Listed(const std::string& url) {
    const auto place = listed_.find(web::ComparisonKey(url));
    return place == listed_.end() ? nullptr : report_.mutable_pages(place->second);
  }

  absl::Status ReadTable(const v1::Crawl& crawl, PageTable& table) const {
    return source_.rows(crawl.crawl_id(), [&](const v1::TableRow& row) { return table.Add(row); });
  }

  absl::Status Compare() {
    ASSIGN_OR_RETURN(std::optional<internal::ReportComparison> compared, comparison_.Compare());
    if (!compared) return absl::OkStatus();
    internal::ReportComparison& comparison = *report_.mutable_comparison() = *std::move(compared);
    for (const v1::Finding& finding : comparison.fixed()) Name(finding.url());
    for (const v1::Finding& finding : comparison.no_longer_applies()) Name(finding.url());
    PageTable earlier;
    const absl::Status read = ReadTable(comparison.earlier(), earlier);
    if (absl::IsNotFound(read)) return absl::OkStatus();
    RETURN_IF_ERROR(read);
    return SampleDifferences({comparison.earlier(), earlier}, comparison);
  }

  absl::Status SampleDifferences(const CrawlTable& earlier,
                                 internal::ReportComparison& comparison) {
    FairSamples<std::string, v1::PageDifference> samples(limits_.changes, limits_.changes);
    RETURN_IF_ERROR(
        CompareTables(earlier, {source_.crawl, table_}, [&](const v1::PageDifference& difference) {
          if (IsDerived(difference.field())) return absl::OkStatus();
          comparison.set_difference_count(comparison.difference_count() + 1);
          samples.Offer(difference.field(), {difference.url()},
                        [&] { return Abridged(difference); });
          return absl::OkStatus();
        }).status());
    for (auto& [field, sample] : samples) {
      for (auto& [key, difference] : sample) {
        Name(difference.url());
        *comparison.add_differences() = std::move(difference);
      }
    }
    return absl::OkStatus();
  }

  // Causes come before what follows from them, new findings before old, and then the most clicked.
  absl::Status SampleFindings() {
    RETURN_IF_ERROR(issues_.Read(table_));
    report_.mutable_issues()->Assign(issues_.issues().begin(), issues_.issues().end());
    // By issue and place, so that each place has its examples.
    FairSamples<std::pair<int, int>, internal::ReportFinding> samples(limits_.findings,
                                                                      limits_.findings);
    RETURN_IF_ERROR(issues_.ForEachFinding([&](const v1::Finding& finding, const auto& member) {
      const bool follows = finding.check_id() != report_.issues(member.issue).check_id();
      const uint64_t rank = ((follows ? 2 : 0) + (member.is_new ? 0 : 1)) * (kLastRank + 1) +
                            MostFirst(issues_.ClicksOf(finding.url()));
      samples.Offer({member.issue, member.place}, {finding.url() + finding.finding_id(), rank},
                    [&] {
                      internal::ReportFinding kept;
                      *kept.mutable_finding() = finding;
                      kept.mutable_finding()->clear_crawl_id();
                      kept.mutable_finding()->clear_project_id();
                      kept.set_is_new(member.is_new);
                      kept.set_place(member.place);
                      return kept;
                    });
      return absl::OkStatus();
    }));
    for (auto& [place, sample] : samples) {
      for (auto& [key, kept] : sample) {
        Name(kept.finding().url());
        *report_.mutable_issues(place.first)->add_sample() = std::move(kept);
      }
    }
    return absl::OkStatus();
  }

  absl::Status SamplePages() {
    ShortestKeySample<internal::ReportPage> named(named_.size());
    ShortestKeySample<internal::ReportPage> others(limits_.pages);
    RETURN_IF_ERROR(table_.ForEach([&](const v1::TableRow& row) {
      totals().set_urls(totals().urls() + 1);
      const std::string& url = row.page().url();
      auto& sample = IsNamed(url) ? named : others;
      if (auto* kept = sample.Offer({url, MostFirst(row.page().clicks())})) *kept = PageOf(row);
      return absl::OkStatus();
    }));
    for (auto* sample : {&named, &others}) {
      for (auto& [key, page] : *sample) {
        listed_[web::ComparisonKey(page.row().url())] = report_.pages_size();
        *report_.add_pages() = std::move(page);
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadObservations() {
    DiskSet counted;
    ShortestKeySample<internal::ReportRedirect> redirects(limits_.redirects);
    RETURN_IF_ERROR(
        ForEachAuditedPage(source_, source_.crawl, [&](const auditor::AuditedPage& page) {
          const v1::PageObservation& seen = page.seen;
          CountRequest(seen, totals());
          if (internal::ReportPage* requested = Listed(seen.requested_url()))
            AddRequest(seen, *requested);
          if (std::optional<internal::ReportRedirect> redirect = RedirectOf(page))
            Offer(*std::move(redirect), redirects);
          if (!auditor::EndsOnSite(seen)) return counted.status();
          const bool is_first = counted.Insert("page", seen.url());
          if (is_first) CountFinalPage(page, totals());
          internal::ReportPage* reached = Listed(seen.url());
          if (reached != nullptr && (is_first || seen.redirect_chain().empty()))
            AddFinalPage(page, *reached);
          return counted.status();
        }));
    for (auto& [key, redirect] : redirects) *report_.add_redirects() = std::move(redirect);
    return absl::OkStatus();
  }

  // Those that fail come first, and then the longest chains.
  void Offer(internal::ReportRedirect redirect,
             ShortestKeySample<internal::ReportRedirect>& sample) {
    totals().set_redirects(totals().redirects() + 1);
    if (redirect.has_mapped_url()) {
      ++(*totals().mutable_map_results())[base::EnumWord(internal::MapResult_descriptor(),
                                                         redirect.map_result())];
    }
    const bool fails =
        redirect.has_problem() || redirect.map_result() == internal::MAP_RESULT_FAILED;
    if (auto* kept = sample.Offer({redirect.url(), fails ? 0 : MostFirst(redirect.chain_size())})) {
      *kept = std::move(redirect);
    }
  }

  absl::Status AttachIssues() {
    return issues_.ForEachFinding([&](const v1::Finding& finding, const auto& member) {
      internal::ReportPage* page = Listed(finding.url());
      const auto index = static_cast<uint32_t>(member.issue);
      if (page != nullptr && !absl::c_linear_search(page->issues(), index)) page->add_issues(index);
      return absl::OkStatus();
    });
  }

  // Those with a listed finding or an error come first, and then the most used.
  absl::Status SampleResources() {
    ShortestKeySample<v1::SiteResource> sample(limits_.resources);
    RETURN_IF_ERROR(
        source_.resources(source_.crawl.crawl_id(), [&](const v1::SiteResource& resource) {
          const bool is_broken = resource.status_code() >= 400;
          ++(*totals().mutable_resources())[base::EnumWord(v1::ResourceKind_descriptor(),
                                                           resource.kind())];
          totals().set_broken_resources(totals().broken_resources() + (is_broken ? 1 : 0));
          if (!is_broken) totals().set_resource_bytes(totals().resource_bytes() + resource.bytes());
          const uint64_t rank = is_broken                 ? 0
                                : IsNamed(resource.url()) ? 1
                                                          : MostFirst(resource.page_count());
          if (auto* kept = sample.Offer({resource.url(), rank})) *kept = resource;
          return absl::OkStatus();
        }));
    for (auto& [key, resource] : sample) *report_.add_resources() = std::move(resource);
    return absl::OkStatus();
  }

  const CrawlRecords& source_;
  const ReportLimits& limits_;
  PageTable table_;
  FindingComparison comparison_;
  IssueList issues_;
  // By their comparison keys: the URLs of the listed findings and changes, and the listed pages'
  // places.
  absl::flat_hash_set<std::string> named_;
  absl::flat_hash_map<std::string, int> listed_;
  internal::Report report_;
};

}  // namespace

absl::StatusOr<internal::Report> BuildReport(const CrawlRecords& source,
                                             const ReportLimits& limits) {
  return ReportBuilder(source, limits).Build();
}

}  // namespace parallax::exports
