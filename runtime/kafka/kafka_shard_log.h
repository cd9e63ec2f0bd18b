#ifndef PARALLAX_RUNTIME_KAFKA_KAFKA_SHARD_LOG_H_
#define PARALLAX_RUNTIME_KAFKA_KAFKA_SHARD_LOG_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "runtime/kafka/changelog.h"
#include "runtime/kafka/consumer_group.h"
#include "runtime/kafka/kafka_connection.h"
#include "runtime/kafka/partition_reader.h"
#include "runtime/kafka/producer.h"
#include "runtime/stage/shard_log.h"
#include "runtime/store/database.h"

namespace parallax::runtime {

// One shard on Kafka. A step is one transaction, of its outputs and its changelog records, and then
// one batch of the store. The offsets of its inputs are keys of the store, "!consumed/TOPIC", so
// they cannot part from the state, or expire; the group's copy of them is only for monitoring.
//
// The methods that `ShardLog` does not have are thread-safe.
class KafkaShardLog final : public ShardLog {
 public:
  // `connection`, `group` and `database` must outlive it.
  KafkaShardLog(KafkaConnection& connection, ConsumerGroup& group, Database& database,
                StoreId store, const std::vector<Topic>& inputs, std::string address);

  absl::Status Recover() override;
  std::unique_ptr<StoreReader> Reader() override;
  absl::StatusOr<const Record*> Poll(absl::Time deadline) override;
  void Wake() override;
  void Refused(const Record& record, const absl::Status& why) override;
  absl::Status Commit(Step& step) override;

  // Whether another process has claimed the shard since this one did. `Poll` then fails.
  bool ClaimedByOther() const;

  // How far the committed steps have got with each input.
  std::vector<Position> positions() const;
  int64_t Lag(const Position& position) const;

  // Ends takeovers, and limits every wait for the broker to `deadline`.
  void StopBy(absl::Time deadline);

  // Lets go of the partitions and connections, once its runner has stopped.
  void Close();

 private:
  absl::Status TakeOver();
  // Turns UNAVAILABLE into CANCELLED while the shard may be changing hands.
  absl::Status CancelledIfRebalancing(absl::Status error) const;
  absl::Status Claim();
  absl::Status LoadPositions();
  // Moves `positions` past all that was polled.
  void Settle();
  absl::Status Transact(Step& step);
  absl::Time stop_by() const;

  KafkaConnection& connection_;
  ConsumerGroup& group_;
  Database& database_;
  const StoreId store_;
  const std::string address_;
  Changelog changelog_;
  PartitionReader reader_;
  // Of this process's record in the owners topic; the highest there is while it has none.
  std::atomic<int64_t> claim_offset_;
  Producer::DeliveryCallback on_claim_delivery_;
  std::unique_ptr<Producer> producer_;

  // Since the last commit.
  std::deque<Record> polled_;
  std::vector<std::pair<const Record*, absl::Status>> refused_;
  // After `polled_`.
  std::vector<Position> reached_;

  mutable absl::Mutex mutex_;
  std::vector<Position> settled_;
  absl::Time stop_by_ = absl::InfiniteFuture();
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_KAFKA_KAFKA_SHARD_LOG_H_
