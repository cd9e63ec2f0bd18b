#ifndef PARALLAX_FETCHER_LOOP_ASYNC_H_
#define PARALLAX_FETCHER_LOOP_ASYNC_H_

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace parallax::fetcher {

template <typename T>
struct AsyncResult {
  void return_value(T result) { value.emplace(std::move(result)); }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a finished coroutine is asked.
  T Take() { return *std::move(value); }

  std::optional<T> value;
};

template <>
struct AsyncResult<void> {
  void return_void() {}
  void Take() {}
};

// A coroutine that starts when it is awaited. Destroying it cancels it where it waits: its locals
// are destroyed, and with them the slots and transfers that it holds.
//
// Await one in the expression that makes it, so that its reference parameters outlive it.
template <typename T = void>
class [[nodiscard]] Async {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeCaller : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle done) noexcept { return done.promise().caller; }
  };

  struct promise_type : AsyncResult<T> {
    Async get_return_object() { return Async(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { std::terminate(); }

    std::coroutine_handle<> caller = std::noop_coroutine();
  };

  Async(Async&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Async() {
    if (handle_) handle_.destroy();
  }

  // Runs a coroutine that nobody awaits, up to its first wait.
  void Start() { handle_.resume(); }

  bool await_ready() const { return false; }
  Handle await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  T await_resume() { return handle_.promise().Take(); }

 private:
  explicit Async(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_LOOP_ASYNC_H_
