#ifndef PARALLAX_RUNTIME_KAFKA_STAGE_HOST_H_
#define PARALLAX_RUNTIME_KAFKA_STAGE_HOST_H_

#include <map>
#include <memory>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "runtime/kafka/consumer_group.h"
#include "runtime/kafka/kafka_connection.h"
#include "runtime/stage/shards.h"
#include "runtime/stage/stage.h"
#include "runtime/store/database.h"

namespace parallax::runtime {

// Runs those shards of a role that its group assigns to this process. They go on running through a
// rebalance, which fencing makes safe, so one that stays is not disturbed. Thread-safe.
class StageHost final : public Shards, private ConsumerGroup::Member {
 public:
  // Starts at once. `connection` and `database` must outlive it.
  StageHost(KafkaConnection& connection, StageSpec spec, Database& database, std::string address);
  ~StageHost() override;

  int count() const override;
  std::unique_ptr<StoreReader> Reader(int shard) override;
  absl::StatusOr<std::string> Call(int shard, absl::string_view request) override;

  absl::Status readiness() const;

  // Lets the steps that are under way commit, until `deadline`, and leaves the group.
  void Drain(absl::Time deadline);

 private:
  struct Shard;
  class GuardedReader;
  using ShardMap = std::map<int, std::shared_ptr<Shard>>;

  void Revoked() override {}
  void Assigned(const std::set<int>& partitions) override;
  void Tick() override;

  void StopAllBut(const std::set<int>& kept, absl::Time deadline);
  // UNAVAILABLE unless it is running here.
  absl::StatusOr<std::shared_ptr<Shard>> Running(int shard) const;
  ShardMap shards() const;

  KafkaConnection& connection_;
  const StageSpec spec_;
  Database& database_;
  const std::string address_;
  ConsumerGroup group_;

  mutable absl::Mutex mutex_;
  ShardMap shards_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_KAFKA_STAGE_HOST_H_
