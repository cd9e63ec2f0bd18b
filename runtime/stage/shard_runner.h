#ifndef PARALLAX_RUNTIME_STAGE_SHARD_RUNNER_H_
#define PARALLAX_RUNTIME_STAGE_SHARD_RUNNER_H_

#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "runtime/stage/record.h"
#include "runtime/stage/shard_log.h"
#include "runtime/stage/stage.h"

namespace parallax::runtime {

struct RunnerOptions {
  // A step takes no more input once it has this much.
  size_t max_records = 1024;
  size_t max_bytes = 8 << 20;
  // With this much it stops lingering, and takes only what is at hand.
  size_t ample_bytes = 1 << 20;
  // After a failure the shard is taken over again, with pauses that double from first to longest.
  absl::Duration first_backoff = absl::Milliseconds(100);
  absl::Duration longest_backoff = absl::Seconds(5);
  // If set, the first failure ends the runner instead, and this is told, on the runner's thread.
  std::function<void(const absl::Status&)> on_fatal;
};

// Runs one shard of a stateful role on a thread of its own, over any bus. Thread-safe.
class ShardRunner {
 public:
  // Starts at once. `log` must outlive the runner.
  ShardRunner(StageSpec spec, ShardId id, ShardLog& log, RunnerOptions options);
  ~ShardRunner();

  // Waits until the first step is committed or has failed, and says which.
  absl::Status AwaitStart() const;

  // OK while the stage is running; otherwise why it is not.
  absl::Status health() const;

  // See `Shards::Call`. It waits for the first takeover, but not for one after a failure.
  absl::StatusOr<std::string> Call(absl::string_view request);

  // Finishes the current step, goes on for up to `drain` while input is at hand, and destroys the
  // stage. Not to be called by two threads at once.
  void Stop(absl::Duration drain = absl::ZeroDuration());

 private:
  struct PendingCall {
    // The caller waits for `reply`, so its bytes stay.
    absl::string_view request;
    std::promise<absl::StatusOr<std::string>> reply;
  };

  void Run();
  // Takes the shard over and runs it until a stop or a failure.
  absl::Status RunStage();
  absl::StatusOr<std::vector<const Record*>> Collect(absl::Time due);
  // Makes the stage if `stage` is null. Returns when the next step is due.
  absl::StatusOr<absl::Time> RunStep(std::unique_ptr<Stage>& stage,
                                     const std::vector<const Record*>& inputs);
  std::vector<absl::string_view> WaitingRequests() const;
  // Marks the shard as running, and replies to the oldest calls.
  void Committed(std::vector<absl::StatusOr<std::string>> answers);
  // Marks the shard as not running, and refuses the calls that are waiting.
  void Halted(const absl::Status& cause);
  absl::Status Unavailable(const absl::Status& cause) const;
  bool HasCallOrStop() const;
  std::optional<absl::Time> stop_by() const;

  const StageSpec spec_;
  const ShardId id_;
  const RunnerOptions options_;
  ShardLog& log_;
  // Only the runner's thread uses this.
  absl::Duration backoff_;

  mutable absl::Mutex mutex_;
  std::deque<PendingCall> calls_;
  // Empty until the first step has ended.
  std::optional<absl::Status> health_;
  std::optional<absl::Time> stop_by_;

  std::thread thread_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STAGE_SHARD_RUNNER_H_
