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
// A worker takes real time, which these rounds pass a frame at a time.
constexpr int kMaxWorkerRounds = 60;

}  // namespace

std::optional<absl::Duration> SettleSchedule::Next(const RoundOutcome& last) {
  if (last.awaits_worker && worker_rounds_++ < kMaxWorkerRounds) return kFrameInterval;
  quiet_rounds_ = last.was_active || last.requested ? 0 : quiet_rounds_ + 1;

  for (const absl::Duration checkpoint : kCheckpoints) {
    if (checkpoint <= spent_) continue;
    absl::Duration budget = checkpoint - spent_;
    if (last.free_running) budget = std::min(budget, kFreeRunningStep);
    if (last.was_active && follow_ups_++ < kMaxFollowUps) budget = std::min(budget, kFollowUp);
    spent_ += budget;
    return budget;
  }

  // A free-running clock can end a round before the request made in it has reached us.
  const int quiet_turns_needed = last.free_running ? 3 : 1;
  if (quiet_rounds_ < quiet_turns_needed && late_follow_ups_++ < kMaxFollowUps) return kFollowUp;
  return std::nullopt;
}

}  // namespace parallax::extractor
