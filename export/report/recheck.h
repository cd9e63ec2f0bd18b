#ifndef PARALLAX_EXPORT_REPORT_RECHECK_H_
#define PARALLAX_EXPORT_REPORT_RECHECK_H_

#include <map>
#include <memory>
#include <set>
#include <string>

#include "auditor/engine/audited_page.h"
#include "export/report/disk_set.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/summary.pb.h"

namespace re2 {
class RE2;
}  // namespace re2

namespace parallax::exports {

// Tells whether a crawl would have met an earlier finding again, had the fault still been there.
// Only then does its absence mean that it is fixed. `crawl` and `scratch` must outlive it.
class Recheck {
 public:
  Recheck(const v1::Crawl& crawl, const v1::Summary& summary, v1::AuditSettings earlier,
          DiskSet& scratch);
  ~Recheck();

  // Call for every observation first.
  void Visit(const auditor::AuditedPage& page);

  bool Covers(const v1::Finding& earlier) const;

 private:
  bool IsSilenced(const v1::Finding& earlier) const;
  bool HasOtherTerms(const std::string& check) const;
  bool VisitedRelated(const v1::Finding& earlier) const;

  const v1::CrawlOptions& options_;
  const v1::AuditSettings earlier_;
  DiskSet& scratch_;
  // The crawl ended early or hit a limit.
  bool is_partial_;
  // The checks that were not evaluated somewhere.
  std::set<std::string> unevaluated_;
  // By check.
  std::multimap<std::string, std::unique_ptr<re2::RE2>> ignored_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_RECHECK_H_
