#include "fetcher/politeness/host_pace.h"

#include <algorithm>
#include <limits>

namespace parallax::fetcher {
namespace {

// Bridges the gap between one request of a crawl and its next lease.
constexpr absl::Duration kLimitsLifetime = absl::Seconds(2);
// A task cannot outwait its lease, and starting over would meet the same redirect again.
constexpr absl::Duration kMaxFollowUpCrawlDelay = absl::Seconds(30);

constexpr absl::Duration kFirstSlowdown = absl::Milliseconds(100);
constexpr absl::Duration kMaxSlowdown = absl::Seconds(2);
constexpr absl::Duration kNegligibleSlowdown = absl::Milliseconds(10);
constexpr double kRecovery = 0.85;
constexpr absl::Duration kSlowdownMemory = absl::Seconds(30);

}  // namespace

void HostPace::Join(absl::string_view crawl_id, const HostLimits& limits, absl::Time now) {
  Crawl& crawl = crawls_[crawl_id];
  crawl.limits.concurrency = std::max(limits.concurrency, 1U);
  crawl.limits.delay = limits.delay;
  if (limits.crawl_delay) crawl.limits.crawl_delay = std::min(*limits.crawl_delay, kMaxHold);
  ++crawl.requests;
  MergeLimits(now);
}

void HostPace::Leave(absl::string_view crawl_id, absl::Time now) {
  Crawl& crawl = crawls_[crawl_id];
  --crawl.requests;
  crawl.lapses_at =
      now + kLimitsLifetime +
      std::max(crawl.limits.delay, crawl.limits.crawl_delay.value_or(absl::Duration()));
  MergeLimits(now);
}

void HostPace::MergeLimits(absl::Time now) {
  absl::erase_if(crawls_, [now](const auto& entry) {
    return entry.second.requests == 0 && entry.second.lapses_at <= now;
  });
  concurrency_ = std::numeric_limits<uint32_t>::max();
  delay_ = crawl_delay_ = absl::ZeroDuration();
  for (const auto& [id, crawl] : crawls_) {
    concurrency_ = std::min(concurrency_, crawl.limits.concurrency);
    delay_ = std::max(delay_, crawl.limits.delay);
    crawl_delay_ = std::max(crawl_delay_, crawl.limits.crawl_delay.value_or(absl::Duration()));
  }
}

void HostPace::Started(RequestPriority priority, absl::Time now) {
  last_request_ = now;
  if (priority != RequestPriority::kResource) last_document_ = now;
}

void HostPace::Answered(int status_code, std::optional<absl::Duration> retry_after,
                        absl::Time started_at, absl::Time now) {
  const bool overloaded = IsOverloaded(status_code);
  if (overloaded && retry_after) {
    held_until_ = std::max(held_until_, now + std::min(*retry_after, kMaxHold));
  }
  // A request from before the last slowdown says nothing about the present pace.
  if (started_at < slowed_at_) return;
  if (overloaded) {
    slowdown_ = std::clamp(2 * slowdown_, kFirstSlowdown, kMaxSlowdown);
    slowed_at_ = now;
  } else if (status_code != 0) {
    slowdown_ = slowdown_ > kNegligibleSlowdown ? slowdown_ * kRecovery : absl::ZeroDuration();
  }
}

absl::Duration HostPace::Spacing(RequestPriority priority) const {
  const absl::Duration any = std::max(delay_, slowdown_);
  if (priority == RequestPriority::kResource) return any;
  if (priority == RequestPriority::kFollowUp)
    return std::max(any, std::min(crawl_delay_, kMaxFollowUpCrawlDelay));
  return std::max(any, crawl_delay_);
}

absl::Time HostPace::ReadyAt(RequestPriority priority) const {
  return std::max({held_until_, last_request_ + Spacing(RequestPriority::kResource),
                   last_document_ + Spacing(priority)});
}

absl::Time HostPace::ExpiresAt() const {
  absl::Time time = ReadyAt(RequestPriority::kDocument);
  for (const auto& [id, crawl] : crawls_) time = std::max(time, crawl.lapses_at);
  return slowdown_ > absl::ZeroDuration() ? time + kSlowdownMemory : time;
}

}  // namespace parallax::fetcher
