#ifndef PARALLAX_COORDINATOR_FRONTIER_HOST_THROTTLE_H_
#define PARALLAX_COORDINATOR_FRONTIER_HOST_THROTTLE_H_

#include <cstdint>
#include <utility>

#include "absl/time/time.h"
#include "parallax/internal/coordinator_store.pb.h"

namespace parallax::coordinator {

// How many leases one host may have, and from when. The fetcher enforces politeness; this only
// keeps the queues in front of it short, so that a slow host's work waits in the frontier.
class HostThrottle {
 public:
  static constexpr uint32_t kRefusalsUntilPause = 20;
  static constexpr absl::Duration kPause = absl::Minutes(10);

  explicit HostThrottle(internal::HostRecord record = {}) : record_(std::move(record)) {}

  // Learns from a lease that came back after `round_trip`, of which its page spent `time_in_tab`
  // being rendered. `refused` is a 429 or a bot challenge. True if `record()` changed.
  bool Observe(const internal::Pacing& pacing, bool refused, absl::Duration round_trip,
               absl::Time now, absl::Duration time_in_tab = absl::ZeroDuration());
  // Ends a pause.
  void Unpause();

  int Window(int concurrency) const;
  absl::Time not_before() const;
  bool IsPaused(absl::Time now) const;
  absl::Duration delay() const { return delay_; }
  // Whether forgetting the host would lose anything that must be kept.
  bool HasStateAt(absl::Time now) const;

  const internal::HostRecord& record() const { return record_; }

 private:
  internal::HostRecord record_;
  absl::Duration delay_;
  // Leases beyond the crawl's concurrency, which hide the time that the pipeline takes.
  int slack_ = 4;
};

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_HOST_THROTTLE_H_
