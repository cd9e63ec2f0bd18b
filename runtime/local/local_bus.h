#ifndef PARALLAX_RUNTIME_LOCAL_LOCAL_BUS_H_
#define PARALLAX_RUNTIME_LOCAL_LOCAL_BUS_H_

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "runtime/stage/record.h"
#include "runtime/stage/shard_runner.h"
#include "runtime/stage/shards.h"
#include "runtime/stage/stage.h"
#include "runtime/stage/worker.h"
#include "runtime/store/database.h"

namespace parallax::runtime {

struct LocalBusOptions {
  // At most one for each role.
  std::vector<StageSpec> stages;
  // By input topic. They must outlive the call to `Stop`, and not outlive the bus.
  std::map<Topic, Worker*> workers;
  // Whether a failed step is tried again, as a server wants. If not, it stops every stage for good.
  bool retry = false;
  // `on_fatal` is the bus's to set.
  RunnerOptions runner;
  size_t inbox_cache_bytes = 16 << 20;
};

// Runs stages, one shard each, and workers in one process, and carries their records. Thread-safe.
//
// A stage's record for a stage is stored with the step that sent it and deleted with the step that
// took it: it arrives exactly once, and no sender waits. Records to and from workers only pass
// through memory, where the coordinator's leases bound them and make up for their loss at a
// restart. A record whose topic has no consumer is dropped.
class LocalBus {
 public:
  // Returns once every stage has ended its first step: see `health`. `database` must outlive it.
  static absl::StatusOr<std::unique_ptr<LocalBus>> Start(Database& database,
                                                         LocalBusOptions options);
  ~LocalBus();

  // `role` must be that of one of the stages.
  Shards& shards(Role role);

  // Why a stage is not running. Without `retry`, that is the first failure.
  absl::Status health() const;

  // Cuts the workers off, then stops the stages in order, giving each up to `drain` to take the
  // input that it has. Stores can still be read. Not to be called by two threads at once.
  void Stop(absl::Duration drain = absl::ZeroDuration());

 private:
  class Shard;

  LocalBus(Database& database, LocalBusOptions options);

  absl::Status Commit(Shard& sender, Step& step);
  // Hands a record to its consumer through memory.
  void Pass(Record record);
  absl::Status FatalError() const;

  Database& database_;
  const LocalBusOptions options_;
  std::vector<std::unique_ptr<Shard>> shards_;
  // Senders take turns, so that records are numbered in the order of their commits.
  absl::Mutex commit_mutex_;

  mutable absl::Mutex mutex_;
  absl::Status fatal_error_;
  bool cut_off_ = false;
  int calls_to_workers_ = 0;
};

// The one shard of `role` in a database on which no stage is running. Calls are refused.
std::unique_ptr<Shards> ReadOnlyShards(Database& database, Role role);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_LOCAL_LOCAL_BUS_H_
