#include "runtime/kafka/stage_host.h"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "runtime/kafka/kafka_shard_log.h"
#include "runtime/kafka/partition_reader.h"
#include "runtime/stage/shard_runner.h"

namespace parallax::runtime {

struct StageHost::Shard {
  Shard(StageHost& host, int index)
      : log(host.connection_, host.group_, host.database_, {host.spec_.role, index},
            host.spec_.inputs, host.address_),
        runner(host.spec_, {index, host.count()}, log, {.longest_backoff = absl::Seconds(2)}) {}

  KafkaShardLog log;
  ShardRunner runner;
};

// Fails once the shard is not running here, as its store may then be stale or half rebuilt.
class StageHost::GuardedReader final : public StoreReader {
 public:
  GuardedReader(StageHost& host, int shard)
      : host_(host), shard_(shard), store_(host.database_.Reader({host.spec_.role, shard})) {
    Trusted();
  }

  std::optional<std::string> Get(absl::string_view key) override {
    std::optional<std::string> value = store_->Get(key);
    if (!Trusted()) value.reset();
    return value;
  }

  std::vector<Entry> Scan(const KeyRange& range) override {
    std::vector<Entry> entries = store_->Scan(range);
    if (!Trusted()) entries.clear();
    return entries;
  }

 private:
  bool Trusted() {
    Fail(host_.Running(shard_).status());
    Fail(store_->status());
    return status().ok();
  }

  StageHost& host_;
  const int shard_;
  const std::unique_ptr<StoreReader> store_;
};

StageHost::StageHost(KafkaConnection& connection, StageSpec spec, Database& database,
                     std::string address)
    : connection_(connection),
      spec_(std::move(spec)),
      database_(database),
      address_(std::move(address)),
      group_(connection, RoleName(spec_.role), spec_.inputs.front(), *this) {
  group_.Join();
}

StageHost::~StageHost() { Drain(absl::InfinitePast()); }

int StageHost::count() const { return connection_.options().shards; }

std::unique_ptr<StoreReader> StageHost::Reader(int shard) {
  return std::make_unique<GuardedReader>(*this, shard);
}

absl::StatusOr<std::string> StageHost::Call(int shard, absl::string_view request) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Shard> running, Running(shard));
  return running->runner.Call(request);
}

absl::Status StageHost::readiness() const {
  RETURN_IF_ERROR(group_.health());
  for (const auto& [index, shard] : shards()) RETURN_IF_ERROR(Running(index).status());
  return absl::OkStatus();
}

void StageHost::Drain(absl::Time deadline) {
  group_.StopCallbacks();
  StopAllBut({}, deadline);
  group_.Leave();
}

void StageHost::Assigned(const std::set<int>& partitions) {
  {
    const absl::MutexLock lock(&mutex_);
    for (const int index : partitions) {
      if (!shards_.contains(index)) shards_[index] = std::make_shared<Shard>(*this, index);
    }
  }
  StopAllBut(partitions, absl::Now());
}

void StageHost::Tick() {
  static const base::Gauge owned("kafka_shards_owned", "Shards assigned to this process.", "role");
  const ShardMap held = shards();
  std::vector<Position> positions;
  std::map<Topic, int64_t> lag;
  for (const auto& [index, shard] : held) {
    if (shard->log.ClaimedByOther()) shard->log.Wake();
    for (const Position& position : shard->log.positions()) {
      positions.push_back(position);
      lag[position.topic] += shard->log.Lag(position);
    }
  }
  for (const Topic topic : spec_.inputs) ReportLag(topic, lag[topic]);
  owned.Set(RoleName(spec_.role), static_cast<double>(held.size()));
  group_.SaveIfChanged(positions);
}

void StageHost::StopAllBut(const std::set<int>& kept, absl::Time deadline) {
  ShardMap leaving = shards();
  std::erase_if(leaving, [&](const auto& entry) { return kept.contains(entry.first); });
  {
    const absl::MutexLock lock(&mutex_);
    for (const auto& [index, shard] : leaving) shards_.erase(index);
  }
  for (const auto& [index, shard] : leaving) shard->log.StopBy(deadline);
  for (const auto& [index, shard] : leaving) {
    shard->runner.Stop();
    shard->log.Close();
  }
}

absl::StatusOr<std::shared_ptr<StageHost::Shard>> StageHost::Running(int shard) const {
  const absl::MutexLock lock(&mutex_);
  const auto found = shards_.find(shard);
  const absl::Status health = found == shards_.end()
                                  ? absl::UnavailableError("it is not assigned to this process")
                                  : found->second->runner.health();
  if (health.ok()) return found->second;
  return absl::UnavailableError(absl::StrCat("the ", RoleName(spec_.role), " of shard ", shard,
                                             " is not running here: ", health.message()));
}

StageHost::ShardMap StageHost::shards() const {
  const absl::MutexLock lock(&mutex_);
  return shards_;
}

}  // namespace parallax::runtime
