#ifndef PARALLAX_BASE_SIDE_BY_SIDE_H_
#define PARALLAX_BASE_SIDE_BY_SIDE_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace parallax::base {

// Calls `work` with each number below `count`, on up to `max_threads` threads, so that its waits
// overlap. After an error no more calls are started.
absl::Status RunSideBySide(size_t count, size_t max_threads,
                           absl::FunctionRef<absl::Status(size_t)> work);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_SIDE_BY_SIDE_H_
