#ifndef PARALLAX_EXPORT_ISSUE_LIST_H_
#define PARALLAX_EXPORT_ISSUE_LIST_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/url_interner.h"
#include "export/comparison/comparison.h"
#include "export/crawl_records.h"
#include "export/disk_set.h"
#include "export/issues.h"
#include "export/pages/page_table.h"
#include "parallax/internal/report.pb.h"

namespace parallax::exports {

// A crawl's findings as the report and the workbook show them, and as the summary counts them: one
// issue for each check, with what follows from it. Memory is flat.
class IssueList {
 public:
  // Where a finding belongs.
  struct Membership {
    int issue;
    int place;
    bool is_new;
  };
  using Visitor = std::function<absl::Status(const v1::Finding&, const Membership&)>;

  // The arguments must outlive it, and `comparison` must have compared.
  IssueList(const CrawlRecords& records, FindingComparison& comparison);

  // Call it once, before the rest. `table` gives the clicks.
  absl::Status Read(const PageTable& table);

  // In the summary's order. Where clicks are known, the errors and warnings on the most clicked
  // URLs come first, and then the notices likewise. They have no samples.
  const std::vector<internal::ReportIssue>& issues() const { return issues_; }

  // Leaves out what a running crawl has added since `Read`.
  absl::Status ForEachFinding(const Visitor& visit);

  // 0 if none is known.
  uint64_t ClicksOf(const std::string& url);

 private:
  absl::Status ReadClicks(const PageTable& table);
  absl::Status Group();
  void Count(const v1::Finding& finding, const Membership& member);
  void Order();

  const CrawlRecords& records_;
  FindingComparison& comparison_;
  const bool has_clicks_;
  auditor::Scratch scratch_;
  auditor::UrlInterner urls_;
  auditor::ScratchArray<uint64_t> clicks_;
  DiskSet seen_;
  IssueGrouper grouper_;
  // For each of the grouper's issues.
  std::vector<Membership> places_;
  std::vector<internal::ReportIssue> issues_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_ISSUE_LIST_H_
