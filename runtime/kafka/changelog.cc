#include "runtime/kafka/changelog.h"

#include <memory>
#include <random>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "runtime/kafka/partition_reader.h"
#include "runtime/kafka/topics.h"

namespace parallax::runtime {
namespace {

constexpr char kClaimKey[] = "!claim";
constexpr char kOriginKey[] = "!origin";
constexpr char kSyncedKey[] = "!synced";

constexpr size_t kReplayBatchBytes = 2 << 20;
// A day less than deletions are remembered, which leaves time for the replay and for wrong clocks.
constexpr absl::Duration kMaxStoreAge = absl::Hours(24 * (kTombstoneDays - 1));

// Gives `visit` the records of a reader that lie before `end`, until it returns false.
absl::Status ReadUpTo(PartitionReader& reader, int64_t end,
                      const Producer::KeepWaiting& keep_waiting,
                      absl::FunctionRef<absl::StatusOr<bool>(const Message&)> visit) {
  absl::Time last_heard = absl::Now();
  while (keep_waiting() && absl::Now() - last_heard < absl::Seconds(30)) {
    ASSIGN_OR_RETURN(const std::optional<Message> message, reader.Next(absl::Milliseconds(500)));
    if (!message.has_value() || message->is_end()) continue;
    if (message->offset() >= end) return absl::OkStatus();
    last_heard = absl::Now();
    ASSIGN_OR_RETURN(const bool more, visit(*message));
    if (!more) return absl::OkStatus();
  }
  return absl::UnavailableError("gave up reading the changelog");
}

}  // namespace

Changelog::Changelog(KafkaConnection& connection, Database& database, StoreId store)
    : connection_(connection),
      database_(database),
      store_(store),
      topic_(ChangelogTopic(store.role)),
      on_delivery_([this](const absl::StatusOr<int64_t>& offset) {
        if (offset.ok()) last_offset_ = *offset;
      }) {}

absl::Status Changelog::Claim(Producer& producer) {
  return producer.Put({topic_, store_.shard}, kClaimKey, "", &on_delivery_);
}

absl::Status Changelog::Restore(Producer& producer, const Producer::KeepWaiting& keep_waiting) {
  if (absl::Status resumed = database_.Resume(); !resumed.ok()) {
    // Only a full disk mends itself. Otherwise the process must end, so that its shards move on.
    if (!absl::IsResourceExhausted(resumed)) connection_.error_reporter().Fatal(resumed);
    return resumed;
  }
  ASSIGN_OR_RETURN(const std::optional<std::string> origin, ReadOrigin(keep_waiting));
  if (!origin.has_value()) return WriteOrigin(producer, keep_waiting);
  ASSIGN_OR_RETURN(const Checkpoint from, StartingPoint(*origin));
  return Replay(from, keep_waiting);
}

absl::Status Changelog::Append(Producer& producer, const Step::Writes& writes) {
  for (const auto& [key, value] : writes) {
    RETURN_IF_ERROR(producer.Put({topic_, store_.shard}, key, value, &on_delivery_));
  }
  return absl::OkStatus();
}

absl::Status Changelog::Apply(const Step::Writes& writes) {
  Database::Batch batch;
  batch.Add(store_, writes);
  return Write(batch, {last_offset_ + 1, absl::Now()});
}

absl::StatusOr<std::optional<std::string>> Changelog::ReadOrigin(
    const Producer::KeepWaiting& keep_waiting) {
  std::optional<std::string> origin;
  if (last_offset_ == 0) return origin;
  PartitionReader reader(connection_.reader());
  reader.Add(topic_, store_.shard, 0);
  RETURN_IF_ERROR(ReadUpTo(
      reader, last_offset_, keep_waiting, [&](const Message& message) -> absl::StatusOr<bool> {
        if (message.key() == kClaimKey) return true;
        if (message.key() == kOriginKey) {
          origin = std::string(message.value().value_or(""));
          return false;
        }
        absl::Status cut = absl::DataLossError(
            absl::StrCat("partition ", store_.shard, " of ", message.topic(),
                         " has lost its first records: its cleanup.policy must be \"compact\""));
        connection_.error_reporter().Fatal(cut);
        return cut;
      }));
  return origin;
}

absl::Status Changelog::WriteOrigin(Producer& producer, const Producer::KeepWaiting& keep_waiting) {
  std::random_device random;
  const Step::Writes first = {
      {kOriginKey, absl::StrCat(absl::Hex(random()), absl::Hex(random()), absl::Hex(random()))}};
  RETURN_IF_ERROR(database_.Wipe(store_));
  RETURN_IF_ERROR(producer.Begin());
  RETURN_IF_ERROR(Append(producer, first));
  RETURN_IF_ERROR(producer.Commit(keep_waiting));
  return Apply(first);
}

absl::StatusOr<Changelog::Checkpoint> Changelog::StartingPoint(const std::string& origin) {
  static const base::Counter rebuilds("kafka_store_rebuilds_total",
                                      "Stores rebuilt from the start of their changelog.", "cause");
  const std::unique_ptr<StoreReader> store = database_.Reader(store_);
  const std::optional<std::string> own_origin = store->Get(kOriginKey);
  const std::pair<std::string, std::string> fields =
      absl::StrSplit(store->Get(kSyncedKey).value_or(""), ' ');
  RETURN_IF_ERROR(store->status());

  int64_t offset = 0;
  int64_t seconds = 0;
  absl::string_view cause;
  if (!absl::SimpleAtoi(fields.first, &offset) || !absl::SimpleAtoi(fields.second, &seconds)) {
    cause = "missing";
  } else if (own_origin != origin || offset < 0 || offset > last_offset_) {
    cause = "foreign";
  } else if (offset + 1 < last_offset_ &&
             absl::Now() - absl::FromUnixSeconds(seconds) > kMaxStoreAge) {
    cause = "old";
  } else {
    return Checkpoint{offset, absl::FromUnixSeconds(seconds)};
  }
  rebuilds.Add(cause);
  base::Log(
      base::LogLevel::kInfo, "rebuilding a store from its changelog",
      {{"role", RoleName(store_.role)}, {"shard", absl::StrCat(store_.shard)}, {"store", cause}});
  RETURN_IF_ERROR(database_.Wipe(store_));
  return Checkpoint{0, absl::Now()};
}

absl::Status Changelog::Replay(Checkpoint from, const Producer::KeepWaiting& keep_waiting) {
  std::optional<Database::Batch> batch(std::in_place);
  // Unless only the marker that ended the store's last transaction lies before the claim.
  if (from.offset + 1 < last_offset_) {
    PartitionReader reader(connection_.reader());
    reader.Add(topic_, store_.shard, from.offset);
    size_t bytes = 0;
    RETURN_IF_ERROR(ReadUpTo(reader, last_offset_, keep_waiting,
                             [&](const Message& message) -> absl::StatusOr<bool> {
                               const std::optional<absl::string_view> value = message.value();
                               if (value.has_value()) {
                                 batch->Put(store_, message.key(), *value);
                               } else {
                                 batch->Delete(store_, message.key());
                               }
                               bytes += message.key().size() + value.value_or("").size();
                               if (bytes < kReplayBatchBytes) return true;
                               RETURN_IF_ERROR(Write(*batch, {message.next_offset(), from.time}));
                               batch.emplace();
                               bytes = 0;
                               return true;
                             }));
  }
  return Write(*batch, {last_offset_ + 1, absl::Now()});
}

absl::Status Changelog::Write(Database::Batch& batch, Checkpoint checkpoint) {
  batch.Put(store_, kSyncedKey,
            absl::StrCat(checkpoint.offset, " ", absl::ToUnixSeconds(checkpoint.time)));
  return database_.Write(batch);
}

}  // namespace parallax::runtime
