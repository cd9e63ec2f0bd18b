#ifndef PARALLAX_EXPORT_COMPARISON_FIX_VERIFIER_H_
#define PARALLAX_EXPORT_COMPARISON_FIX_VERIFIER_H_

#include <map>
#include <memory>
#include <set>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/check.h"
#include "export/disk_set.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/summary.pb.h"

namespace re2 {
class RE2;
}  // namespace re2

namespace parallax::exports {

// False for a finding about a change between two crawls. It is reported once, so its absence from
// the next crawl means nothing.
bool CanBeFixed(const v1::Finding& finding);

// Tells whether a crawl would have made an earlier finding again, had the fault still been there.
// Only then does its absence mean that it is fixed. `crawl` and `scratch` must outlive it.
class FixVerifier {
 public:
  FixVerifier(const v1::Crawl& crawl, const v1::Summary& summary, v1::AuditSettings earlier,
              DiskSet& scratch);
  ~FixVerifier();

  // Add all of the crawl's observations and "not evaluated" records first.
  void Add(const auditor::AuditedPage& page);
  void Add(const v1::UnevaluatedCheck& record);

  bool Confirms(const v1::Finding& earlier) const;

 private:
  bool SettingsHide(const auditor::Check& check, const v1::Finding& earlier) const;
  bool WasNotEvaluated(const std::string& check_id, const std::string& url) const;
  bool WasVisited(const std::string& url) const;

  const v1::AuditSettings& settings_;
  const v1::AuditSettings earlier_settings_;
  DiskSet& scratch_;
  bool site_rules_have_run_;
  // The crawl ended early or hit a limit.
  bool is_partial_;
  absl::flat_hash_map<std::string, std::string> site_by_host_;
  // By check id: the sites on all of which it was not evaluated, and its ignore patterns.
  std::map<std::string, std::set<std::string>> unevaluated_sites_;
  std::multimap<std::string, std::unique_ptr<re2::RE2>> ignored_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_COMPARISON_FIX_VERIFIER_H_
