#ifndef PARALLAX_EXTRACTOR_RENDER_SETTLE_SCHEDULE_H_
#define PARALLAX_EXTRACTOR_RENDER_SETTLE_SCHEDULE_H_

#include <optional>

#include "absl/time/time.h"

namespace parallax::extractor {

inline constexpr absl::Duration kFrameInterval = absl::Milliseconds(17);

// What happened during one round: a budget of virtual time, and the frame after it.
struct RoundOutcome {
  // An observer or a worker did something that the page may still react to.
  bool was_active = false;
  bool requested = false;
  bool awaits_worker = false;
  // A request is being left open, so the clock no longer stops for the network.
  bool free_running = false;
};

// Decides how much virtual time a page gets next, and when it has settled. A quiet page takes four
// rounds; no page takes more than a bounded number.
class SettleSchedule {
 public:
  // The budget after a round that went as `last` says, or none once the page has settled. For the
  // first round, pass an empty outcome.
  std::optional<absl::Duration> Next(const RoundOutcome& last);

 private:
  absl::Duration spent_;
  int follow_ups_ = 0;
  int late_follow_ups_ = 0;
  int worker_rounds_ = 0;
  int quiet_rounds_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_SETTLE_SCHEDULE_H_
