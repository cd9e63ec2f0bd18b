#include "base/side_by_side.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "base/status_macros.h"

namespace parallax::base {

absl::Status RunSideBySide(size_t count, size_t max_threads,
                           absl::FunctionRef<absl::Status(size_t)> work) {
  std::vector<absl::Status> outcomes(std::clamp<size_t>(count, 1, max_threads));
  std::atomic<size_t> next = 0;
  const auto run = [&](size_t thread) {
    for (size_t i = next++; i < count; i = next++) {
      outcomes[thread] = work(i);
      if (!outcomes[thread].ok()) next = count;
    }
  };
  std::vector<std::jthread> others;
  for (size_t thread = 1; thread < outcomes.size(); ++thread) others.emplace_back(run, thread);
  run(0);
  others.clear();
  for (const absl::Status& outcome : outcomes) RETURN_IF_ERROR(outcome);
  return absl::OkStatus();
}

}  // namespace parallax::base
