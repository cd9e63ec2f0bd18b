#include "fetcher/loop/event_loop.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "absl/time/clock.h"

namespace parallax::fetcher {

Mailbox::Mailbox() : wake_fd_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Mailbox::~Mailbox() {
  if (ok()) close(wake_fd_);
}

void Mailbox::Post(std::function<void()> work) {
  const std::lock_guard lock(mutex_);
  if (closed_) return;
  if (posted_.empty()) eventfd_write(wake_fd_, 1);
  posted_.push_back(std::move(work));
}

void Mailbox::Close() {
  // What was posted may own this mailbox, so it cannot be left inside.
  std::vector<std::function<void()>> dropped;
  const std::lock_guard lock(mutex_);
  closed_ = true;
  dropped.swap(posted_);
  eventfd_write(wake_fd_, 1);
}

std::optional<std::vector<std::function<void()>>> Mailbox::Collect() {
  const std::lock_guard lock(mutex_);
  if (closed_) return std::nullopt;
  eventfd_t wakes = 0;
  if (!posted_.empty()) eventfd_read(wake_fd_, &wakes);
  return std::exchange(posted_, {});
}

void EventLoop::Run(const Poll& poll) {
  while (auto posted = mailbox_->Collect()) {
    for (const auto& work : *posted) work();
    posted->clear();
    const absl::Duration timeout = FireTimers();
    for (const uint64_t id : ended_) jobs_.erase(id);
    ended_.clear();
    poll(mailbox_->wake_fd_, timeout);
  }
  jobs_.clear();
}

void EventLoop::Spawn(uint64_t id, Async<> job) {
  jobs_.emplace(id, RunJob(id, std::move(job))).first->second.Start();
}

Async<> EventLoop::RunJob(uint64_t id, Async<> job) {
  co_await job;
  ended_.push_back(id);
}

absl::Duration EventLoop::FireTimers() {
  while (!timers_.empty()) {
    const auto [when, timer] = *timers_.begin();
    if (const absl::Time now = absl::Now(); when > now) return when - now;
    timer->Set(absl::InfiniteFuture());
    // A copy, because firing may destroy the timer.
    const std::function<void()> fire = timer->fire_;
    fire();
  }
  return absl::InfiniteDuration();
}

void Timer::Set(absl::Time when) {
  if (entry_) loop_.timers_.erase(*entry_);
  entry_.reset();
  if (when != absl::InfiniteFuture()) entry_ = loop_.timers_.emplace(when, this);
}

Signal::Waiter::Waiter(Signal& signal, absl::Time deadline)
    : signal_(&signal),
      entry_(signal.waiters_.insert(signal.waiters_.end(), this)),
      timer_(signal.loop_, [this] { handle_.resume(); }) {
  timer_.Set(deadline);
}

Signal::Waiter::~Waiter() {
  if (signal_ != nullptr) signal_->waiters_.erase(entry_);
}

void Signal::Notify() {
  for (Waiter* waiter : waiters_) {
    waiter->signal_ = nullptr;
    waiter->timer_.Set(absl::InfinitePast());
  }
  waiters_.clear();
}

}  // namespace parallax::fetcher
