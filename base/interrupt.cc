#include "base/interrupt.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace parallax::base {
namespace {

std::atomic<int64_t> first_interrupt_ms = -1;

// `timeout` and wrapper scripts deliver one signal twice, which must not count as a second one.
void OnInterrupt(int /*signal*/) {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  int64_t first_ms = -1;
  if (!first_interrupt_ms.compare_exchange_strong(first_ms, now_ms) && now_ms - first_ms >= 1000) {
    _exit(128 + SIGINT);
  }
}

}  // namespace

void CatchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = OnInterrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool Interrupted() { return first_interrupt_ms >= 0; }

}  // namespace parallax::base
