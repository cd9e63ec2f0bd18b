#include "export/xlsx/workbook.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "auditor/catalogue.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "export/audited_pages.h"
#include "export/comparison/comparison.h"
#include "export/issue_list.h"
#include "export/pages/page_table.h"
#include "export/pages/redirects.h"
#include "export/sqlite/sorted_records.h"
#include "export/xlsx/sheet_cells.h"
#include "export/xlsx/summary_sheet.h"

namespace parallax::exports {
namespace {

constexpr double kUrlWidth = 52;

const v1::Check& CheckOf(const std::string& id) {
  const auto check = std::ranges::find(auditor::Catalogue(), id, &v1::Check::id);
  return check == auditor::Catalogue().end() ? v1::Check::default_instance() : *check;
}

// The columns of a sheet of `Record`s, each with the way to its cell.
template <typename Record>
class Layout {
 public:
  using Read = std::function<SheetCell(const Record&)>;
  using Compose = std::function<std::string(const Record&)>;

  Layout& Add(std::string title, double width, Read read) {
    columns_.push_back({std::move(title), width});
    reads_.push_back(std::move(read));
    return *this;
  }
  Layout& AddIf(bool is_wanted, std::string title, double width, Read read) {
    return is_wanted ? Add(std::move(title), width, std::move(read)) : *this;
  }
  // For a text that is not a field of the record.
  Layout& AddComposed(std::string title, double width, Compose compose,
                      CellStyle style = CellStyle::kPlain) {
    return Add(std::move(title), width,
               [compose = std::move(compose), style, text = std::string()](
                   const Record& record) mutable { return Text(text = compose(record), style); });
  }

  absl::Status Begin(const std::string& name, XlsxFile& file) const {
    return file.BeginTable(name, columns_);
  }
  absl::Status Write(const Record& record, XlsxFile& file) const {
    std::vector<SheetCell> cells;
    cells.reserve(reads_.size());
    for (const Read& read : reads_) cells.push_back(read(record));
    return file.AddRow(cells);
  }
  template <typename Sorted>
  absl::Status WriteAll(const std::string& name, const Sorted& records, XlsxFile& file) const {
    RETURN_IF_ERROR(Begin(name, file));
    return records.ForEach(
        client::Receiver<Record>([&](const Record& record) { return Write(record, file); }));
  }

 private:
  std::vector<SheetColumn> columns_;
  std::vector<Read> reads_;
};

std::string PlacesOf(const internal::ReportIssue& issue) {
  constexpr int kShown = 4;
  std::vector<std::string> lines;
  for (const v1::Issue& place : issue.places()) {
    if (lines.size() == kShown) {
      lines.push_back(absl::StrCat("and ", issue.places_size() - kShown, " more"));
      break;
    }
    lines.push_back(place.has_rule() ? place.rule() : place.url_pattern());
    if (issue.places_size() > 1) absl::StrAppend(&lines.back(), " (", place.count(), ")");
  }
  return absl::StrJoin(lines, "\n");
}

std::string EvidenceOf(const v1::Finding& finding) {
  const std::map<std::string, std::string> sorted(finding.evidence().begin(),
                                                  finding.evidence().end());
  return absl::StrReplaceAll(absl::StrJoin(sorted, "; ", absl::PairFormatter(": ")),
                             {{"\n", " / "}});
}

std::string ChainOf(const internal::ReportRedirect& redirect) {
  if (redirect.chain_size() < 2) return "";
  std::string chain;
  for (const v1::RedirectHop& hop : redirect.chain())
    absl::StrAppend(&chain, hop.url(), " (", hop.status_code(), ") → ");
  return chain + redirect.redirects_to();
}

std::string MapResultOf(const internal::ReportRedirect& redirect) {
  if (redirect.map_result() == internal::MAP_RESULT_AS_MAPPED) return "As mapped";
  if (redirect.map_result() == internal::MAP_RESULT_NOT_EVALUATED)
    return "Not evaluated: " + redirect.map_remark();
  return redirect.map_remark();
}

// Sorts as the number does.
std::string KeyOf(uint64_t number) { return absl::StrCat(absl::Hex(number, absl::kZeroPad16)); }

class WorkbookWriter {
 public:
  WorkbookWriter(const CrawlRecords& records, XlsxFile& file)
      : records_(records),
        file_(file),
        has_clicks_(!records.crawl.options().search_console_id().empty()),
        comparison_(records),
        issues_(records, comparison_) {}

  absl::Status Write() && {
    RETURN_IF_ERROR(
        records_.rows(crawl_id(), [&](const v1::TableRow& row) { return table_.Add(row); }));
    ASSIGN_OR_RETURN(compared_, comparison_.Compare());
    RETURN_IF_ERROR(issues_.Read(table_));
    RETURN_IF_ERROR(WriteSummarySheet(records_, table_, issues_.issues(), compared_, file_));
    RETURN_IF_ERROR(WriteIssues());
    RETURN_IF_ERROR(WriteFindings());
    RETURN_IF_ERROR(WritePages());
    RETURN_IF_ERROR(WriteBrokenLinks());
    RETURN_IF_ERROR(WriteRedirects());
    return WriteResources();
  }

 private:
  const std::string& crawl_id() const { return records_.crawl.crawl_id(); }

  absl::Status WriteIssues() {
    using Issue = internal::ReportIssue;
    Layout<Issue> layout;
    layout.Add("Severity", 11, [](const Issue& i) { return SeverityCell(i.severity()); })
        .Add("Issue", 40, [](const Issue& i) { return Wrapped(i.places(0).summary()); })
        .Add("Findings", 11, [](const Issue& i) { return Count(i.count()); })
        .AddIf(compared_.has_value(), "New", 8, [](const Issue& i) { return Count(i.new_count()); })
        .AddIf(has_clicks_, "Clicks", 10, [](const Issue& i) { return Count(i.clicks()); })
        .AddComposed("Where", 46, PlacesOf, CellStyle::kWrapped)
        .Add("Why it matters", 56,
             [](const Issue& i) { return Wrapped(CheckOf(i.check_id()).why()); })
        .Add("How to fix it", 50, [](const Issue& i) { return Wrapped(i.places(0).fix()); })
        .Add("Check", 32, [](const Issue& i) { return Text(i.check_id(), CellStyle::kMuted); });
    RETURN_IF_ERROR(layout.Begin("Issues", file_));
    for (const Issue& issue : issues_.issues()) RETURN_IF_ERROR(layout.Write(issue, file_));
    return absl::OkStatus();
  }

  absl::Status WriteFindings() {
    using Found = internal::ReportFinding;
    SortedRecords sorted;
    Found entry;
    RETURN_IF_ERROR(issues_.ForEachFinding([&](const v1::Finding& finding, const auto& member) {
      *entry.mutable_finding() = finding;
      entry.set_is_new(member.is_new);
      // Here it is the place of the issue.
      entry.set_place(member.issue);
      const bool follows = finding.check_id() != issues_.issues()[member.issue].check_id();
      return sorted.Add(
          absl::StrCat(KeyOf(member.issue), follows ? finding.check_id() : "", " ", finding.url()),
          entry);
    }));
    return Layout<Found>()
        .Add("Severity", 11, [](const Found& f) { return SeverityCell(f.finding().severity()); })
        .Add("Issue", 44,
             [&](const Found& f) { return Text(issues_.issues()[f.place()].places(0).summary()); })
        .Add("URL", kUrlWidth, [](const Found& f) { return Text(f.finding().url()); })
        .Add("Finding", 60, [](const Found& f) { return Text(f.finding().message()); })
        .AddIf(compared_.has_value(), "New", 8, [](const Found& f) { return YesOrNo(f.is_new()); })
        .AddComposed("Evidence", 60, [](const Found& f) { return EvidenceOf(f.finding()); })
        .AddComposed("Related URLs", kUrlWidth,
                     [](const Found& f) { return absl::StrJoin(f.finding().related_urls(), " "); })
        .Add("Check", 32,
             [](const Found& f) { return Text(f.finding().check_id(), CellStyle::kMuted); })
        .WriteAll("Findings", sorted, file_);
  }

  absl::Status WritePages() {
    using Row = v1::TableRow;
    Layout<Row> layout;
    layout.Add("URL", kUrlWidth, [](const Row& r) { return Text(r.page().url()); })
        .Add("Status", 9, [](const Row& r) { return StatusCode(r.page().status_code()); })
        .Add("Indexable", 12, [](const Row& r) { return YesOrNo(r.page().indexable()); })
        .AddComposed("Why not", 11,
                     [](const Row& r) {
                       return base::EnumWord(v1::IndexabilityReason_descriptor(),
                                             r.page().indexability_reason());
                     })
        .Add("Errors", 9, [](const Row& r) { return Count(r.page().errors()); })
        .Add("Warnings", 12, [](const Row& r) { return Count(r.page().warnings()); })
        .Add("Notices", 10, [](const Row& r) { return Count(r.page().notices()); })
        .AddIf(has_clicks_, "Clicks", 10,
               [](const Row& r) { return OnlyIf(r.page().has_clicks(), Count(r.page().clicks())); })
        .AddIf(has_clicks_, "Impressions", 14,
               [](const Row& r) {
                 return OnlyIf(r.page().has_impressions(), Count(r.page().impressions()));
               })
        .Add("Title", 40, [](const Row& r) { return Text(r.page().title()); })
        .Add("Description", 44, [](const Row& r) { return Text(r.page().description()); })
        .Add("H1", 32, [](const Row& r) { return Text(r.page().h1()); })
        .Add("Words", 9,
             [](const Row& r) {
               return OnlyIf(r.page().has_word_count(), Count(r.page().word_count()));
             })
        .Add("Depth", 9,
             [](const Row& r) { return OnlyIf(r.page().has_depth(), Count(r.page().depth())); })
        .Add("Links in", 10, [](const Row& r) { return Count(r.page().inlinks()); })
        .Add("Links out", 11, [](const Row& r) { return Count(r.page().outlinks()); })
        .Add("Link score", 12,
             [](const Row& r) { return SheetCell{r.page().link_score(), CellStyle::kScore}; })
        .Add("In sitemap", 13,
             [](const Row& r) {
               return OnlyIf(r.page().has_in_sitemap(), YesOrNo(r.page().in_sitemap()));
             })
        .Add("Type", 16, [](const Row& r) { return Text(r.page().content_type()); })
        .Add("Canonical", kUrlWidth, [](const Row& r) { return Text(r.page().canonical()); })
        .Add("Redirects to", kUrlWidth, [](const Row& r) { return Text(r.page().redirects_to()); })
        .Add("Fetch error", 32, [](const Row& r) { return Text(r.page().fetch_error()); });
    for (const v1::Extraction& extraction : records_.crawl.options().extractions()) {
      layout.Add(extraction.name(), 28, [&name = extraction.name()](const Row& r) {
        const auto value = r.extracted().find(name);
        return value == r.extracted().end() ? SheetCell() : Text(value->second);
      });
    }
    return layout.WriteAll("Pages", table_, file_);
  }

  absl::Status WriteBrokenLinks() {
    using Link = v1::PageLink;
    v1::ListLinksRequest request;
    request.set_only_broken(true);
    SortedRecords sorted;
    RETURN_IF_ERROR(records_.links(std::move(request), [&](const Link& link) {
      return sorted.Add(absl::StrCat(link.is_internal() ? 0 : 1, link.target(), " ", link.source()),
                        link);
    }));
    return Layout<Link>()
        .Add("Broken URL", kUrlWidth, [](const Link& l) { return Text(l.target()); })
        .Add("Status", 9, [](const Link& l) { return StatusCode(l.target_status_code()); })
        .Add("On page", kUrlWidth, [](const Link& l) { return Text(l.source()); })
        .Add("Anchor text", 36, [](const Link& l) { return Text(l.anchor_text()); })
        .AddComposed(
            "Place", 9,
            [](const Link& l) { return base::EnumWord(v1::Landmark_descriptor(), l.place()); })
        .Add("Internal", 11, [](const Link& l) { return YesOrNo(l.is_internal()); })
        .Add("Script only", 13, [](const Link& l) { return YesOrNo(l.is_js_only()); })
        .AddComposed("Problem", 60,
                     [](const Link& l) {
                       return absl::StrCat("It ",
                                           l.has_redirects_to()
                                               ? "redirects to " + l.redirects_to() + ", which "
                                               : "",
                                           l.problem());
                     })
        .WriteAll("Broken links", sorted, file_);
  }

  absl::Status WriteRedirects() {
    using Hop = internal::ReportRedirect;
    SortedRecords sorted;
    RETURN_IF_ERROR(ForEachAuditedPage(records_, records_.crawl, [&](const auto& page) {
      const std::optional<Hop> redirect = RedirectOf(page);
      return redirect ? sorted.Add(redirect->url(), *redirect) : absl::OkStatus();
    }));
    Layout<Hop> layout;
    layout.Add("From", kUrlWidth, [](const Hop& r) { return Text(r.url()); })
        .Add("Status", 9, [](const Hop& r) { return StatusCode(r.status_code()); })
        .Add("To", kUrlWidth, [](const Hop& r) { return Text(r.redirects_to()); })
        .Add("Final status", 14, [](const Hop& r) { return StatusCode(r.final_status_code()); })
        .Add("Hops", 8, [](const Hop& r) { return Count(r.in_browser() ? 1 : r.chain_size()); })
        .Add("In browser", 13, [](const Hop& r) { return YesOrNo(r.in_browser()); })
        .AddComposed("Problem", 24,
                     [](const Hop& r) { return r.has_problem() ? "It " + r.problem() : ""; });
    if (!records_.crawl.options().redirect_map_id().empty()) {
      layout.Add("Map says", kUrlWidth, [](const Hop& r) { return Text(r.mapped_url()); })
          .AddComposed("Map result", 60, MapResultOf);
    }
    return layout.AddComposed("Chain", 80, ChainOf).WriteAll("Redirects", sorted, file_);
  }

  absl::Status WriteResources() {
    using File = v1::SiteResource;
    SortedRecords sorted;
    RETURN_IF_ERROR(records_.resources(crawl_id(), [&](const File& resource) {
      return sorted.Add(absl::StrCat(resource.status_code() >= 400 ? 0 : 1, resource.url()),
                        resource);
    }));
    return Layout<File>()
        .Add("URL", 70, [](const File& f) { return Text(f.url()); })
        .AddComposed(
            "Kind", 12,
            [](const File& f) { return base::EnumWord(v1::ResourceKind_descriptor(), f.kind()); })
        .Add("Status", 9, [](const File& f) { return StatusCode(f.status_code()); })
        .Add("Bytes", 12, [](const File& f) { return OnlyIf(f.has_bytes(), Count(f.bytes())); })
        .Add("Pages", 9, [](const File& f) { return Count(f.page_count()); })
        .Add("Type", 30, [](const File& f) { return Text(f.content_type()); })
        .Add("Note", 40,
             [](const File& f) {
               if (f.has_fetch_error()) return Text(f.fetch_error());
               return OnlyIf(!f.has_status_code(), Text("Not requested", CellStyle::kMuted));
             })
        .WriteAll("Resources", sorted, file_);
  }

  const CrawlRecords& records_;
  XlsxFile& file_;
  const bool has_clicks_;
  PageTable table_;
  FindingComparison comparison_;
  std::optional<internal::ReportComparison> compared_;
  IssueList issues_;
};

}  // namespace

absl::Status WriteWorkbook(const CrawlRecords& records, XlsxFile& file) {
  return WorkbookWriter(records, file).Write();
}

}  // namespace parallax::exports
