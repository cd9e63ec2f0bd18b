#include "extractor/render/settle_schedule.h"

#include <algorithm>

namespace parallax::extractor {
namespace {

// Virtual times at which the page gets a frame. The third leaves room for a 5 s timer that was set
// after loading, and the last for what the third frame sets off.
constexpr absl::Duration kCheckpoints[] = {absl::Milliseconds(100), absl::Seconds(1),
                                           absl::Milliseconds(5400), absl::Milliseconds(5500)};
constexpr absl::Duration kFollowUp = absl::Milliseconds(100);
// Short enough that a request is answered before a page's own timeout for it.
constexpr absl::Duration kFreeRunningStep = absl::Milliseconds(200);
constexpr int kMaxFollowUps = 12;
// A worker takes real time, which these turns pass a frame at a time.
constexpr int kMaxWorkerTurns = 60;

}  // namespace

std::optional<absl::Duration> SettleSchedule::Next(const TurnOutcome& last) {
  if (last.awaits_worker && worker_turns_++ < kMaxWorkerTurns) return kFrameInterval;
  quiet_turns_ = last.stirred || last.requested ? 0 : quiet_turns_ + 1;

  for (const absl::Duration checkpoint : kCheckpoints) {
    if (checkpoint <= spent_) continue;
    absl::Duration budget = checkpoint - spent_;
    if (last.free_running) budget = std::min(budget, kFreeRunningStep);
    if (last.stirred && follow_ups_++ < kMaxFollowUps) budget = std::min(budget, kFollowUp);
    spent_ += budget;
    return budget;
  }

  // A free-running clock can end a turn before the request made in it has reached us.
  const int quiet_turns_needed = last.free_running ? 3 : 1;
  if (quiet_turns_ < quiet_turns_needed && late_follow_ups_++ < kMaxFollowUps) return kFollowUp;
  return std::nullopt;
}

}  // namespace parallax::extractor
