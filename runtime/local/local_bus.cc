#include "runtime/local/local_bus.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "base/status_macros.h"
#include "runtime/local/inbox.h"
#include "runtime/stage/malformed.h"
#include "runtime/stage/shard_log.h"

namespace parallax::runtime {
namespace {

class StoredShards final : public Shards {
 public:
  StoredShards(Database& database, Role role) : database_(database), role_(role) {}

  int count() const override { return 1; }
  std::unique_ptr<StoreReader> Reader(int shard) override {
    return database_.Reader({role_, shard});
  }
  absl::StatusOr<std::string> Call(int /*shard*/, absl::string_view /*request*/) override {
    return absl::FailedPreconditionError("the data directory is open only for reading");
  }

 private:
  Database& database_;
  const Role role_;
};

}  // namespace

// A role's one shard, as its runner and as the services see it.
class LocalBus::Shard final : public ShardLog, public Shards {
 public:
  Shard(LocalBus& bus, const StageSpec& spec)
      : bus_(bus), spec_(spec), inbox_(bus.database_, store(), bus.options_.inbox_cache_bytes) {}

  void Start(const RunnerOptions& options) {
    runner_ = std::make_unique<ShardRunner>(spec_, ShardId(), *this, options);
  }

  absl::Status Recover() override {
    inbox_.Rewind();
    return bus_.database_.Resume();
  }
  std::unique_ptr<StoreReader> Reader() override { return bus_.database_.Reader(store()); }
  absl::StatusOr<const Record*> Poll(absl::Time deadline) override { return inbox_.Poll(deadline); }
  void Wake() override { inbox_.Wake(); }
  absl::Status Commit(Step& step) override { return bus_.Commit(*this, step); }

  int count() const override { return 1; }
  // Reads fail once the bus has, so that nobody waits for progress that will not come.
  std::unique_ptr<StoreReader> Reader(int /*shard*/) override {
    std::unique_ptr<StoreReader> reader = Reader();
    if (const absl::Status failure = bus_.FatalError(); !failure.ok()) {
      reader->Fail(absl::InternalError(failure.message()));
    }
    return reader;
  }
  absl::StatusOr<std::string> Call(int /*shard*/, absl::string_view request) override {
    return runner_->Call(request);
  }

  bool Takes(Topic topic) const { return std::ranges::count(spec_.inputs, topic) > 0; }
  StoreId store() const { return {spec_.role, 0}; }
  Inbox& inbox() { return inbox_; }
  // Null before `Start`.
  ShardRunner* runner() { return runner_.get(); }

 private:
  LocalBus& bus_;
  const StageSpec& spec_;
  Inbox inbox_;
  std::unique_ptr<ShardRunner> runner_;
};

absl::StatusOr<std::unique_ptr<LocalBus>> LocalBus::Start(Database& database,
                                                          LocalBusOptions options) {
  std::unique_ptr<LocalBus> bus(new LocalBus(database, std::move(options)));
  for (const auto& shard : bus->shards_) RETURN_IF_ERROR(shard->inbox().Load());

  RunnerOptions runner = bus->options_.runner;
  if (!bus->options_.retry) {
    runner.on_fatal = [self = bus.get()](const absl::Status& failure) {
      const absl::MutexLock lock(&self->mutex_);
      self->fatal_error_.Update(failure);
    };
  }
  for (const auto& shard : bus->shards_) shard->Start(runner);
  for (const auto& shard : bus->shards_) shard->runner()->AwaitStart().IgnoreError();
  return bus;
}

LocalBus::LocalBus(Database& database, LocalBusOptions options)
    : database_(database), options_(std::move(options)) {
  for (const StageSpec& spec : options_.stages) {
    shards_.push_back(std::make_unique<Shard>(*this, spec));
  }
}

LocalBus::~LocalBus() { Stop(); }

Shards& LocalBus::shards(Role role) {
  for (const auto& shard : shards_) {
    if (shard->store().role == role) return *shard;
  }
  std::abort();
}

absl::Status LocalBus::health() const {
  absl::Status health = FatalError();
  for (const auto& shard : shards_) health.Update(shard->runner()->health());
  return health;
}

void LocalBus::Stop(absl::Duration drain) {
  {
    const absl::MutexLock lock(&mutex_);
    cut_off_ = true;
    mutex_.Await(absl::Condition(+[](int* calls) { return *calls == 0; }, &calls_to_workers_));
  }
  for (const auto& shard : shards_) {
    if (shard->runner() != nullptr) shard->runner()->Stop(drain);
  }
}

absl::Status LocalBus::Commit(Shard& sender, Step& step) {
  RETURN_IF_ERROR(FatalError());
  std::vector<std::vector<Record>> stored(shards_.size());
  std::vector<Record> passing;
  for (Record& record : step.outputs()) {
    const auto receiver = std::ranges::find_if(
        shards_, [&](const auto& shard) { return shard->Takes(record.topic); });
    (receiver == shards_.end() ? passing : stored[receiver - shards_.begin()])
        .push_back(std::move(record));
  }

  Database::Batch batch;
  batch.Add(sender.store(), step.writes());
  sender.inbox().Consume(batch);
  {
    const absl::MutexLock lock(&commit_mutex_);
    for (size_t i = 0; i < shards_.size(); ++i) shards_[i]->inbox().Append(stored[i], batch);
    RETURN_IF_ERROR(database_.Write(batch));
    for (size_t i = 0; i < shards_.size(); ++i) shards_[i]->inbox().Appended(std::move(stored[i]));
  }
  for (Record& record : passing) Pass(std::move(record));
  sender.inbox().Consumed();
  return absl::OkStatus();
}

void LocalBus::Pass(Record record) {
  const Topic topic = record.topic;
  const auto worker = options_.workers.find(topic);
  {
    const absl::MutexLock lock(&mutex_);
    if (cut_off_ || !fatal_error_.ok()) return;
    if (worker != options_.workers.end()) ++calls_to_workers_;
  }
  if (worker == options_.workers.end()) {
    for (const auto& shard : shards_) {
      if (shard->Takes(topic)) return shard->inbox().Push(std::move(record));
    }
    return;
  }
  // No lock is held here, as a worker may send before `Process` returns.
  const absl::Status taken = worker->second->Process(
      std::move(record),
      {.send = [this](Record output) { Pass(std::move(output)); }, .done = [] {}});
  if (!taken.ok()) ReportMalformed(topic, taken);
  const absl::MutexLock lock(&mutex_);
  --calls_to_workers_;
}

absl::Status LocalBus::FatalError() const {
  const absl::MutexLock lock(&mutex_);
  return fatal_error_;
}

std::unique_ptr<Shards> ReadOnlyShards(Database& database, Role role) {
  return std::make_unique<StoredShards>(database, role);
}

}  // namespace parallax::runtime
