#include "export/xlsx/summary_sheet.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "base/version.h"
#include "client/crawl_state.h"
#include "export/xlsx/sheet_cells.h"
#include "web/url/site_host.h"

namespace parallax::exports {
namespace {

constexpr size_t kIssuesShown = 10;

using Figures = std::vector<std::pair<std::string, uint64_t>>;

std::string DateOf(const v1::Crawl& crawl) {
  return absl::FormatTime("%-d %B %Y, %H:%M UTC", base::FromProto(crawl.created_at()),
                          absl::UTCTimeZone());
}

std::string SitesOf(const v1::Crawl& crawl) {
  std::string first(crawl.seeds().empty() ? "" : web::HostAndPort(crawl.seeds(0)));
  if (crawl.site_count() <= 1) return first;
  return absl::StrCat(first, " and ", base::Counted(crawl.site_count() - 1, "more site"));
}

absl::StatusOr<Figures> PageFigures(const PageTable& table) {
  Figures figures = {{"Indexable", 0},
                     {"Not indexable: an error, or no answer", 0},
                     {"Not indexable: a redirect", 0},
                     {"Not indexable: disallowed by robots.txt", 0},
                     {"Not indexable: noindex", 0},
                     {"Not indexable: its canonical is another URL", 0}};
  static_assert(v1::IndexabilityReason_ARRAYSIZE == 6, "the figures are in the enum's order");
  uint64_t urls = 0;
  RETURN_IF_ERROR(table.ForEach([&](const v1::TableRow& row) {
    ++urls;
    if (v1::IndexabilityReason_IsValid(row.page().indexability_reason())) {
      ++figures[row.page().indexability_reason()].second;
    }
    return absl::OkStatus();
  }));
  figures.insert(figures.begin(), {"All URLs", urls});
  return figures;
}

// How many checks gave no verdict somewhere, by reason.
Figures UnevaluatedFigures(const v1::Summary& summary) {
  std::map<std::string, uint64_t> checks;
  for (const v1::CheckResult& check : summary.checks()) {
    for (const auto& [reason, count] : check.not_evaluated()) ++checks[reason];
  }
  Figures figures(checks.begin(), checks.end());
  for (auto& [reason, count] : figures) reason[0] = absl::ascii_toupper(reason[0]);
  std::ranges::sort(figures, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  return figures;
}

// The columns are a severity, a label and a number. A label with no severity starts in the first.
class SummarySheet {
 public:
  explicit SummarySheet(XlsxFile& file) : file_(file) {}

  absl::Status Heading(const CrawlRecords& records) {
    const v1::Crawl& crawl = records.crawl;
    RETURN_IF_ERROR(file_.BeginPage("Summary", {10, 80, 12}));
    RETURN_IF_ERROR(Line("Site audit of " + SitesOf(crawl), CellStyle::kTitle));
    RETURN_IF_ERROR(
        Line(absl::StrCat("Crawled on ", DateOf(crawl), " with Parallax ", base::kVersion),
             CellStyle::kMuted));
    if (const auto coverage = client::PartialCoverage(crawl, records.summary)) {
      RETURN_IF_ERROR(Line("Note: " + *coverage, CellStyle::kPlain));
    } else if (crawl.has_why_not_whole()) {
      RETURN_IF_ERROR(
          Line("Note: the crawl is not whole, as " + crawl.why_not_whole(), CellStyle::kPlain));
    }
    for (const v1::Finding& finding : records.summary.headlines()) {
      RETURN_IF_ERROR(Line("Note: " + finding.message(), CellStyle::kPlain));
    }
    return absl::OkStatus();
  }

  absl::Status Findings(const v1::Summary& summary) {
    RETURN_IF_ERROR(Section("Findings", ""));
    RETURN_IF_ERROR(
        Graded(v1::SEVERITY_ERROR, "Broken, or keeps pages out of search", summary.errors()));
    RETURN_IF_ERROR(Graded(v1::SEVERITY_WARNING, "Likely to cost traffic", summary.warnings()));
    return Graded(v1::SEVERITY_NOTICE, "Worth a look", summary.notices());
  }

  absl::Status WorstIssues(const std::vector<internal::ReportIssue>& issues) {
    if (!issues.empty()) RETURN_IF_ERROR(Section("Fix these first", "Findings"));
    for (const internal::ReportIssue& issue : absl::MakeSpan(issues).subspan(0, kIssuesShown)) {
      RETURN_IF_ERROR(Graded(issue.severity(), issue.places(0).summary(), issue.count()));
    }
    return absl::OkStatus();
  }

  absl::Status List(const std::string& title, absl::string_view unit, const Figures& figures) {
    if (!figures.empty()) RETURN_IF_ERROR(Section(title, unit));
    for (const auto& [label, count] : figures)
      RETURN_IF_ERROR(file_.AddRow({Text(label), {}, Count(count)}));
    return absl::OkStatus();
  }

 private:
  absl::Status Line(const std::string& text, CellStyle style) {
    return file_.AddRow({Text(text, style)});
  }

  absl::Status Section(absl::string_view title, absl::string_view unit) {
    constexpr CellStyle kStyle = CellStyle::kSection;
    RETURN_IF_ERROR(file_.AddRow({}));
    return file_.AddRow(
        {Text(title, kStyle), Text("", kStyle), Text(unit, CellStyle::kSectionUnit)});
  }

  absl::Status Graded(v1::Severity severity, absl::string_view label, uint64_t count) {
    return file_.AddRow({SeverityCell(severity), Text(label), Count(count)});
  }

  XlsxFile& file_;
};

}  // namespace

absl::Status WriteSummarySheet(const CrawlRecords& records, const PageTable& table,
                               const std::vector<internal::ReportIssue>& issues,
                               const std::optional<internal::ReportComparison>& comparison,
                               XlsxFile& file) {
  SummarySheet sheet(file);
  RETURN_IF_ERROR(sheet.Heading(records));
  RETURN_IF_ERROR(sheet.Findings(records.summary));
  RETURN_IF_ERROR(sheet.WorstIssues(issues));
  if (comparison) {
    RETURN_IF_ERROR(sheet.List("Since the crawl of " + DateOf(comparison->earlier()), "Findings",
                               {{"New", comparison->new_count()},
                                {"Fixed", comparison->fixed_count()},
                                {"No longer applies", comparison->no_longer_applies_count()},
                                {"Not checked again", comparison->not_rechecked()}}));
  }
  ASSIGN_OR_RETURN(const Figures pages, PageFigures(table));
  RETURN_IF_ERROR(sheet.List("Pages", "URLs", pages));
  return sheet.List("Not evaluated", "Checks", UnevaluatedFigures(records.summary));
}

}  // namespace parallax::exports
