#include "coordinator/pages/outage.h"

#include <algorithm>

namespace parallax::coordinator {
namespace {

constexpr uint64_t kMinOutagePages = 5;
constexpr uint64_t kCrawlsUntilApplied = 3;
constexpr uint64_t kMinGroupSize = 2;

// Many small groups are a site that merges its pages. Several large ones are an outage in several
// languages.
uint64_t PagesAffected(const internal::OutageEvidence::Groups& groups) {
  if (groups.largest() < kMinGroupSize) return 0;
  return std::max(groups.largest(), groups.in_large_groups());
}

}  // namespace

void CountInGroup(uint64_t size, internal::OutageEvidence::Groups& groups) {
  groups.set_largest(std::max(groups.largest(), size));
  if (size < kMinOutagePages) return;
  groups.set_in_large_groups(groups.in_large_groups() + (size == kMinOutagePages ? size : 1));
}

OutageVerdict JudgeOutage(const internal::OutageEvidence& evidence, const CrawlEnding& ending) {
  const uint64_t affected =
      evidence.losses() + PagesAffected(evidence.by_url()) + PagesAffected(evidence.by_text());
  if (ending.accept_mass_changes || affected * 2 <= evidence.visited()) return {};
  if (ending.cancelled) return {.holds_changes = true, .streak = ending.streak};
  const bool enough = affected >= kMinOutagePages || (ending.limited && ending.streak > 0);
  if (!enough || ending.streak + 1 >= kCrawlsUntilApplied) return {};
  return {.holds_changes = true, .streak = ending.streak + 1};
}

bool IsPartOfOutage(const internal::PendingChange& pending, uint64_t url_group_size,
                    uint64_t text_group_size) {
  return pending.is_loss() || std::max(url_group_size, text_group_size) >= kMinGroupSize;
}

}  // namespace parallax::coordinator
