#include "auditor/stage/after_loss.h"

#include <optional>

#include "auditor/stage/keys.h"
#include "parallax/internal/auditor_store.pb.h"

namespace parallax::auditor {
namespace {

bool IsWholeAndClosed(const SiteCrawl& id, const internal::AuditState& state, runtime::Step& step) {
  if (!state.audited() || state.forgetting() || state.phase() != internal::AuditState::PHASE_IDLE ||
      !step.Get(id.Key(AuditTable::kConfig))) {
    return false;
  }
  for (uint64_t number = 0; number < state.segment_count(); ++number) {
    if (!step.Get(id.SegmentKey(number))) return false;
  }
  return true;
}

}  // namespace

uint64_t AbandonBrokenAudits(runtime::Step& step) {
  while (!step.DeleteSome(TablePrefix(AuditTable::kDue))) {
  }
  uint64_t abandoned = 0;
  step.ForEach(TablePrefix(AuditTable::kState), [&](const runtime::Entry& entry) {
    const std::optional<SiteCrawl> id = SiteCrawl::FromKey(entry.key);
    internal::AuditState state;
    if (!step.Parse(entry, state)) return false;
    if (id && IsWholeAndClosed(*id, state, step)) return true;
    step.Delete(entry.key);
    ++abandoned;
    return true;
  });
  return abandoned;
}

}  // namespace parallax::auditor
