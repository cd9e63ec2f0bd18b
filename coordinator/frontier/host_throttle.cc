#include "coordinator/frontier/host_throttle.h"

#include <algorithm>

#include "base/clock.h"

namespace parallax::coordinator {
namespace {

constexpr int kMaxSlack = 124;
// A page in a tab holds its lease and asks nothing of the queues, so the window grows with the
// tabs.
constexpr int kMaxSlackToRender = 1020;
// A fetcher hands back what it cannot start within 5 s.
constexpr absl::Duration kQueueTime = absl::Seconds(4);

}  // namespace

bool HostThrottle::Observe(const internal::Pacing& pacing, bool refused, absl::Duration round_trip,
                           absl::Time now, absl::Duration time_in_tab) {
  if (pacing.has_delay()) delay_ = base::FromProto(pacing.delay());
  if (pacing.deferred() || refused) {
    slack_ /= 2;
  } else if (round_trip - time_in_tab >= kQueueTime) {
    slack_ = std::max(slack_ - 1, 0);
  } else if (slack_ < (time_in_tab > absl::ZeroDuration() ? kMaxSlackToRender : kMaxSlack)) {
    ++slack_;
  }

  uint32_t refusals = record_.refusals();
  if (!pacing.deferred()) refusals = refused ? refusals + 1 : 0;
  absl::Time until = std::max(not_before(), base::FromProto(pacing.not_before()));
  if (refused && refusals >= kRefusalsUntilPause) until = std::max(until, now + kPause);
  if (refusals == record_.refusals() && until == not_before()) return false;
  record_.set_refusals(refusals);
  *record_.mutable_not_before() = base::ToProto(until);
  return true;
}

void HostThrottle::Unpause() {
  if (record_.refusals() >= kRefusalsUntilPause) record_.Clear();
}

int HostThrottle::Window(int concurrency) const {
  const int window = concurrency + slack_;
  if (delay_ == absl::ZeroDuration()) return window;
  return static_cast<int>(std::clamp<int64_t>(kQueueTime / delay_, 1, window));
}

absl::Time HostThrottle::not_before() const { return base::FromProto(record_.not_before()); }

bool HostThrottle::IsPaused(absl::Time now) const {
  return record_.refusals() >= kRefusalsUntilPause && now < not_before();
}

bool HostThrottle::HasStateAt(absl::Time now) const {
  return record_.refusals() > 0 || now < not_before();
}

}  // namespace parallax::coordinator
