#ifndef PARALLAX_RUNTIME_LOCAL_INBOX_H_
#define PARALLAX_RUNTIME_LOCAL_INBOX_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "runtime/stage/record.h"
#include "runtime/store/database.h"

namespace parallax::runtime {

// The input of one shard on the in-process bus: records that senders stored with their own steps,
// and records that only pass through memory. Thread-safe, for one receiver.
//
// Stored records are numbered, and lie in the receiver's store at "!inbox/NUMBER" as a topic byte
// and the value. "!inbox-head" is the first number not consumed, "!inbox-tail" the first not used.
class Inbox {
 public:
  // Up to `cache_bytes` of stored records are also kept in memory, to save reading them back.
  Inbox(Database& database, StoreId store, size_t cache_bytes);

  // Finds what an earlier process left. To be called once, before all else.
  absl::Status Load();

  // A sender stores records by `Append`, a write of the batch and, if that worked, `Appended`. No
  // other sender may come between.
  void Append(const std::vector<Record>& records, Database::Batch& batch);
  void Appended(std::vector<Record> records);

  // Adds a record that a restart may lose.
  void Push(Record record);

  // As in `ShardLog`.
  absl::StatusOr<const Record*> Poll(absl::Time deadline);
  void Wake();

  // The receiver consumes all that it polled by `Consume`, a write of the batch and `Consumed`, or
  // gives it back by `Rewind`.
  void Consume(Database::Batch& batch);
  void Consumed();
  void Rewind();

 private:
  struct Polled {
    Record record;
    bool stored = false;
  };

  bool Ready() const { return woken_ || next_ < tail_ || !passing_.empty(); }
  absl::StatusOr<Record> ReadBack(uint64_t number);

  Database& database_;
  const StoreId store_;
  const size_t cache_bytes_;

  // Only the receiver uses these.
  std::deque<Polled> polled_;
  uint64_t head_ = 0;

  absl::Mutex mutex_;
  uint64_t next_ = 0;
  uint64_t tail_ = 0;
  // Some of the stored records from `next_` on, by number.
  std::deque<std::pair<uint64_t, Record>> cache_;
  size_t cached_bytes_ = 0;
  std::deque<Record> passing_;
  bool woken_ = false;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_LOCAL_INBOX_H_
