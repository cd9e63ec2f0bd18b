#ifndef PARALLAX_BASE_THREAD_POOL_H_
#define PARALLAX_BASE_THREAD_POOL_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace parallax::base {

// A fixed number of threads for work that may block. Thread-safe.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool() { Stop(); }

  void Submit(std::function<void()> work);
  // Goes ahead of the work that is waiting.
  void SubmitFirst(std::function<void()> work);
  // `Submit` as a callable.
  auto executor() {
    return [this](std::function<void()> work) { Submit(std::move(work)); };
  }

  // Waits for the work that has started. The rest, and any submitted later, never runs.
  void Stop();

 private:
  // Blocks until there is some. Null when the pool is stopping.
  std::function<void()> NextWork();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace parallax::base

#endif  // PARALLAX_BASE_THREAD_POOL_H_
