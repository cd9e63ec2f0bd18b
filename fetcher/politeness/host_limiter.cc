#include "fetcher/politeness/host_limiter.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include "absl/time/clock.h"

namespace parallax::fetcher {

struct HostLimiter::Host {
  Host(HostLimiter& limiter, absl::string_view name)
      : name(name), timer(limiter.loop_, [this, &limiter] { limiter.OnTimer(*this); }) {}

  std::list<Ticket*>& queue(RequestPriority priority) {
    return queues[static_cast<size_t>(priority)];
  }
  bool idle() const {
    return running == 0 && std::ranges::all_of(queues, &std::list<Ticket*>::empty);
  }

  const std::string name;
  HostPace pace;
  uint32_t running = 0;
  // By `RequestPriority`.
  std::array<std::list<Ticket*>, 3> queues;
  Timer timer;
};

HostLimiter::Ticket::Ticket(HostLimiter& limiter, absl::string_view host,
                            absl::string_view crawl_id, const HostLimits& limits,
                            RequestPriority priority)
    : limiter_(limiter),
      host_(limiter.HostNamed(host)),
      crawl_id_(crawl_id),
      priority_(priority),
      place_(host_.queue(priority).insert(host_.queue(priority).end(), this)),
      changed_(limiter.loop_) {
  host_.pace.Join(crawl_id, limits, absl::Now());
  limiter_.Dispatch(host_);
}

HostLimiter::Ticket::~Ticket() {
  if (started_at_) {
    --host_.running;
  } else {
    host_.queue(priority_).erase(place_);
  }
  host_.pace.Leave(crawl_id_, absl::Now());
  limiter_.Dispatch(host_);
}

Async<std::optional<absl::Time>> HostLimiter::Ticket::Wait(absl::Time deadline) {
  while (!started_at_) {
    absl::Time earliest = std::max(absl::Now(), host_.pace.ReadyAt(priority_));
    if (const absl::Duration spacing = host_.pace.Spacing(priority_);
        spacing > absl::ZeroDuration()) {
      earliest += spacing * std::distance(host_.queue(priority_).begin(), place_);
    }
    if (earliest >= deadline) co_return earliest;
    co_await changed_.Wait(deadline);
  }
  co_return std::nullopt;
}

void HostLimiter::Ticket::Answered(int status_code, std::optional<absl::Duration> retry_after) {
  const absl::Time now = absl::Now();
  const absl::Time was_held_until = host_.pace.held_until();
  host_.pace.Answered(status_code, retry_after, started_at_.value_or(now), now);
  if (host_.pace.held_until() == was_held_until) return;
  for (const std::list<Ticket*>& queue : host_.queues) {
    for (Ticket* waiting : queue) waiting->changed_.Notify();
  }
}

HostLimiter::HostLimiter(EventLoop& loop) : loop_(loop) {}

HostLimiter::~HostLimiter() = default;

const HostPace* HostLimiter::PaceOf(absl::string_view host) const {
  const auto found = hosts_.find(host);
  return found == hosts_.end() ? nullptr : &found->second->pace;
}

HostLimiter::Host& HostLimiter::HostNamed(absl::string_view name) {
  std::unique_ptr<Host>& host = hosts_[name];
  if (host == nullptr) host = std::make_unique<Host>(*this, name);
  return *host;
}

void HostLimiter::Dispatch(Host& host) {
  const absl::Time now = absl::Now();
  absl::Time next = host.idle() ? host.pace.ExpiresAt() : absl::InfiniteFuture();
  for (std::list<Ticket*>& queue : host.queues) {
    while (!queue.empty() && host.running < host.pace.concurrency()) {
      Ticket& ticket = *queue.front();
      if (const absl::Time ready_at = host.pace.ReadyAt(ticket.priority_); ready_at > now) {
        next = std::min(next, ready_at);
        break;
      }
      queue.pop_front();
      ++host.running;
      host.pace.Started(ticket.priority_, now);
      ticket.started_at_ = now;
      ticket.changed_.Notify();
    }
  }
  host.timer.Set(next);
}

void HostLimiter::OnTimer(Host& host) {
  if (host.idle()) {
    hosts_.erase(hosts_.find(host.name));
  } else {
    Dispatch(host);
  }
}

}  // namespace parallax::fetcher
