#ifndef PARALLAX_RUNTIME_STAGE_SHARD_LOG_H_
#define PARALLAX_RUNTIME_STAGE_SHARD_LOG_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "runtime/stage/record.h"
#include "runtime/stage/stage.h"
#include "runtime/store/store.h"

namespace parallax::runtime {

// One shard's side of a bus: where its inputs come from and how its steps become durable. Only
// `Wake` may be called from more than one thread. An error is CANCELLED if it comes only of the
// shard changing hands, which is expected.
class ShardLog {
 public:
  virtual ~ShardLog() = default;

  // Takes the shard over: brings its store up to the last commit, and rewinds its inputs to there.
  // It is called first, and again after any failure.
  virtual absl::Status Recover() = 0;

  virtual std::unique_ptr<StoreReader> Reader() = 0;

  // The next input, which stays valid until `Commit` or `Recover`. If none is at hand, waits for
  // one until `deadline` or a `Wake`, and may then give null. It may also give null early.
  virtual absl::StatusOr<const Record*> Poll(absl::Time deadline) = 0;

  // Ends the wait of the current `Poll`, or else that of the next.
  virtual void Wake() = 0;

  // The stage has refused `record`, which `Poll` gave. A log may keep a copy with the next commit.
  virtual void Refused(const Record& /*record*/, const absl::Status& /*why*/) {}

  // Commits the step's writes and outputs, which it may move from, and the consumption of all that
  // was polled. After an error, all or none of that has happened.
  virtual absl::Status Commit(Step& step) = 0;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STAGE_SHARD_LOG_H_
