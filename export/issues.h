#ifndef PARALLAX_EXPORT_ISSUES_H_
#define PARALLAX_EXPORT_ISSUES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "export/finding_causes.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/issue.pb.h"

namespace parallax::exports {

// Groups findings by check, severity and cause, so that one bad template is one line. The cause is
// a section of a site, such as /product/*, or for blocked search bots the robots.txt rule. A fault
// that is on nearly every page, or is scattered over many sections, is one issue. A finding that
// follows from another check's goes to that one's issue, if that one was added too.
//
// Memory is bounded, and the result does not depend on the order of the findings.
class IssueGrouper {
 public:
  IssueGrouper();
  ~IssueGrouper();

  void Add(const v1::Finding& finding);

  // Worst first, then the largest. `catalogue` gives summaries and fixes. `pages` is how many the
  // crawl audited, or 0 if that is unknown.
  absl::StatusOr<std::vector<v1::Issue>> Finish(absl::Span<const v1::Check> catalogue,
                                                uint64_t pages);

  // The place in the result of `Finish` of the issue that an added finding belongs to.
  std::optional<size_t> IndexOf(const v1::Finding& finding);

 private:
  class Sections;

  Sections& SectionsOf(const v1::Finding& head);

  FindingCauses findings_;
  std::map<std::pair<std::string, v1::Severity>, std::unique_ptr<Sections>> checks_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_ISSUES_H_
