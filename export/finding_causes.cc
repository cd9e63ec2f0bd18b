#include "export/finding_causes.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace parallax::exports {
namespace {

constexpr size_t kMemoryBytes = size_t{16} << 20;

}  // namespace

FindingCauses::FindingCauses()
    : scratch_(/*path=*/"", kMemoryBytes),
      texts_(scratch_),
      added_(scratch_),
      ids_(scratch_),
      known_(scratch_) {}

void FindingCauses::Add(v1::Finding finding) {
  finding.clear_related_urls();
  const auditor::Extent extent = texts_.Add(finding.SerializeAsString());
  added_.Append(extent);
  known_.Edit(ids_.NumberOf(finding.finding_id())).finding = extent;
  if (!finding.has_caused_by()) return;
  v1::Severity& worst = known_.Edit(ids_.NumberOf(finding.caused_by())).worst_consequence;
  worst = std::max(worst, finding.severity());
}

void FindingCauses::ForEach(const std::function<void(const v1::Finding&)>& visit) const {
  for (uint64_t i = 0; i < added_.size() && status().ok(); ++i) visit(Read(added_[i]));
}

v1::Finding FindingCauses::HeadOf(const v1::Finding& finding) {
  v1::Finding head = finding;
  if (finding.has_caused_by()) {
    const auditor::Extent extent = known_[ids_.NumberOf(finding.caused_by())].finding;
    v1::Finding cause = Read(extent);
    if (!extent.empty() && cause.check_id() != finding.check_id()) head = std::move(cause);
  }
  const Known known = known_[ids_.NumberOf(head.finding_id())];
  head.set_severity(std::max(head.severity(), known.worst_consequence));
  return head;
}

v1::Finding FindingCauses::Read(auditor::Extent extent) const {
  v1::Finding finding;
  finding.ParseFromString(texts_[extent]);
  return finding;
}

}  // namespace parallax::exports
