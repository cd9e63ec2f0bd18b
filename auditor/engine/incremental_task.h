#ifndef PARALLAX_AUDITOR_ENGINE_INCREMENTAL_TASK_H_
#define PARALLAX_AUDITOR_ENGINE_INCREMENTAL_TASK_H_

#include <coroutine>
#include <cstdlib>
#include <utility>

namespace parallax::auditor {

// A coroutine for long work that is done a little at a time. In it, `co_yield kYield` marks a place
// where the work may stop for now, and `co_yield OtherTask()` does all of another task.
class IncrementalTask {
 public:
  struct YieldPoint {};

  struct promise_type {
    IncrementalTask get_return_object() { return IncrementalTask(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(YieldPoint) { return {}; }
    // A temporary lasts until this coroutine goes on.
    std::suspend_always yield_value(IncrementalTask&& other) {
      inner = &other;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { std::abort(); }

    IncrementalTask* inner = nullptr;
  };

  IncrementalTask(IncrementalTask&& other) noexcept
      : handle_(std::exchange(other.handle_, nullptr)) {}
  ~IncrementalTask() {
    if (handle_) handle_.destroy();
  }

  bool done() const { return handle_.done(); }

  // Runs until the next `co_yield kYield`. It must not be done.
  void Advance() {
    IncrementalTask*& inner = handle_.promise().inner;
    if (inner != nullptr && !inner->done()) return inner->Advance();
    inner = nullptr;
    handle_.resume();
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit IncrementalTask(Handle handle) : handle_(handle) {}

  Handle handle_;
};

inline constexpr IncrementalTask::YieldPoint kYield;

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_INCREMENTAL_TASK_H_
