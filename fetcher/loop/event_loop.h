#ifndef PARALLAX_FETCHER_LOOP_EVENT_LOOP_H_
#define PARALLAX_FETCHER_LOOP_EVENT_LOOP_H_

#include <coroutine>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "fetcher/loop/async.h"

namespace parallax::fetcher {

// How other threads reach an event loop. It may outlive the loop. Thread-safe.
class Mailbox {
 public:
  Mailbox();
  ~Mailbox();

  // Runs `work` on the loop, in order; or never, if the loop has been told to stop.
  void Post(std::function<void()> work);
  // Tells the loop to stop.
  void Close();
  // False if the process had no descriptor to spare.
  bool ok() const { return wake_fd_ >= 0; }

 private:
  friend class EventLoop;

  // Empty once closed.
  std::optional<std::vector<std::function<void()>>> Collect();

  const int wake_fd_;
  std::mutex mutex_;
  std::vector<std::function<void()>> posted_;
  bool closed_ = false;
};

class Timer;

// Runs jobs, which are coroutines, on one thread. Nothing on it may block. Only `mailbox()` is
// thread-safe, and the same goes for all that is built on the loop.
class EventLoop {
 public:
  // Does I/O, waiting for no longer than `timeout` or until `wake_fd` can be read.
  using Poll = std::function<void(int wake_fd, absl::Duration timeout)>;

  // Returns once the mailbox is closed, having cancelled all jobs.
  void Run(const Poll& poll);

  // Starts `job` now. No other running job may have `id`.
  void Spawn(uint64_t id, Async<> job);
  // Does nothing if the job has ended. Not to be called from a job.
  void Cancel(uint64_t id) { jobs_.erase(id); }

  const std::shared_ptr<Mailbox>& mailbox() const { return mailbox_; }

 private:
  friend class Timer;
  using Timers = std::multimap<absl::Time, Timer*>;

  Async<> RunJob(uint64_t id, Async<> job);
  // Returns the time until the next one.
  absl::Duration FireTimers();

  const std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  Timers timers_;
  absl::flat_hash_map<uint64_t, Async<>> jobs_;
  std::vector<uint64_t> ended_;
};

// Calls `fire` from the loop at the time last set, unless it is destroyed first.
class Timer {
 public:
  Timer(EventLoop& loop, std::function<void()> fire) : loop_(loop), fire_(std::move(fire)) {}
  Timer(const Timer&) = delete;
  ~Timer() { Set(absl::InfiniteFuture()); }

  void Set(absl::Time when);

 private:
  friend class EventLoop;

  EventLoop& loop_;
  std::function<void()> fire_;
  std::optional<EventLoop::Timers::iterator> entry_;
};

// A condition variable for coroutines. Waiters resume from the loop, never inside `Notify`.
class Signal {
 public:
  class Waiter : public std::suspend_always {
   public:
    Waiter(Signal& signal, absl::Time deadline);
    ~Waiter();

    void await_suspend(std::coroutine_handle<> handle) { handle_ = handle; }

   private:
    friend class Signal;

    // Null once notified.
    Signal* signal_;
    std::list<Waiter*>::iterator entry_;
    std::coroutine_handle<> handle_;
    Timer timer_;
  };

  explicit Signal(EventLoop& loop) : loop_(loop) {}
  Signal(const Signal&) = delete;
  ~Signal() { Notify(); }

  // Await this to sleep until the next `Notify`, the signal's destruction or `deadline`.
  Waiter Wait(absl::Time deadline = absl::InfiniteFuture()) { return {*this, deadline}; }
  void Notify();

 private:
  EventLoop& loop_;
  std::list<Waiter*> waiters_;
};

// Has `execute` run the blocking `work` on another thread. Empty if `deadline` comes first. `work`
// may outlast the wait, so it must own what it uses.
template <typename T, typename Executor>
Async<std::optional<T>> RunOffLoop(EventLoop& loop, Executor execute, std::function<T()> work,
                                   absl::Time deadline = absl::InfiniteFuture()) {
  struct PendingWork {
    explicit PendingWork(EventLoop& loop) : done(loop) {}
    Signal done;
    std::optional<T> result;
  };
  const auto pending = std::make_shared<PendingWork>(loop);
  execute([pending, work = std::move(work), mailbox = loop.mailbox()] {
    mailbox->Post([pending, result = work()]() mutable {
      pending->result = std::move(result);
      pending->done.Notify();
    });
  });
  co_await pending->done.Wait(deadline);
  co_return std::move(pending->result);
}

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_LOOP_EVENT_LOOP_H_
