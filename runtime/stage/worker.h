#ifndef PARALLAX_RUNTIME_STAGE_WORKER_H_
#define PARALLAX_RUNTIME_STAGE_WORKER_H_

#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "runtime/stage/record.h"

namespace parallax::runtime {

// A role that keeps nothing: each input record becomes some output records. Thread-safe.
//
// The bus bounds how many records a worker holds. Destroying a worker abandons them promptly, and
// their callbacks are then never called.
class Worker {
 public:
  struct Outputs {
    // Sends one record. May be called from any thread, any number of times before `done`.
    std::function<void(Record)> send;
    // Called once, from any thread: the input counts as consumed when what was sent has arrived.
    std::function<void()> done;
  };

  virtual ~Worker() = default;

  // Starts on `record` without blocking. An error means that it is malformed and is to be set
  // aside; `outputs` is then never used.
  virtual absl::Status Process(Record record, Outputs outputs) = 0;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STAGE_WORKER_H_
