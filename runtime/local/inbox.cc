#include "runtime/local/inbox.h"

#include <memory>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/metrics.h"
#include "base/status_macros.h"

namespace parallax::runtime {
namespace {

constexpr absl::string_view kHeadKey = "!inbox-head";
constexpr absl::string_view kTailKey = "!inbox-tail";

std::string RecordKey(uint64_t number) {
  return absl::StrCat("!inbox/", absl::Hex(number, absl::kZeroPad16));
}

absl::StatusOr<uint64_t> ReadNumber(StoreReader& store, absl::string_view key) {
  const std::string text = store.Get(key).value_or("0");
  RETURN_IF_ERROR(store.status());
  uint64_t number = 0;
  if (absl::SimpleAtoi(text, &number)) return number;
  return absl::DataLossError(absl::StrCat("the value stored at \"", key, "\" is not a number"));
}

size_t Footprint(const Record& record) { return sizeof(record) + record.value.size(); }

}  // namespace

Inbox::Inbox(Database& database, StoreId store, size_t cache_bytes)
    : database_(database), store_(store), cache_bytes_(cache_bytes) {}

absl::Status Inbox::Load() {
  const std::unique_ptr<StoreReader> store = database_.Reader(store_);
  ASSIGN_OR_RETURN(head_, ReadNumber(*store, kHeadKey));
  ASSIGN_OR_RETURN(tail_, ReadNumber(*store, kTailKey));
  next_ = head_;
  return absl::OkStatus();
}

void Inbox::Append(const std::vector<Record>& records, Database::Batch& batch) {
  if (records.empty()) return;
  // Only senders change `tail_`, and they take turns.
  uint64_t number = tail_;
  std::string value;
  for (const Record& record : records) {
    value.assign(1, static_cast<char>(record.topic)).append(record.value);
    batch.Put(store_, RecordKey(number++), value);
  }
  batch.Put(store_, kTailKey, absl::StrCat(number));
}

void Inbox::Appended(std::vector<Record> records) {
  if (records.empty()) return;
  const absl::MutexLock lock(&mutex_);
  for (Record& record : records) {
    if (cached_bytes_ + Footprint(record) <= cache_bytes_) {
      cached_bytes_ += Footprint(record);
      cache_.emplace_back(tail_, std::move(record));
    }
    ++tail_;
  }
}

void Inbox::Push(Record record) {
  const absl::MutexLock lock(&mutex_);
  passing_.push_back(std::move(record));
}

absl::StatusOr<const Record*> Inbox::Poll(absl::Time deadline) {
  absl::ReleasableMutexLock lock(&mutex_);
  if (deadline > absl::InfinitePast()) {
    mutex_.AwaitWithDeadline(absl::Condition(this, &Inbox::Ready), deadline);
  }
  // The two kinds take turns, so that neither starves the other.
  const bool stored = next_ < tail_ && (passing_.empty() || polled_.size() % 2 == 0);
  if (stored && !cache_.empty() && cache_.front().first == next_) {
    cached_bytes_ -= Footprint(cache_.front().second);
    polled_.push_back({std::move(cache_.front().second), true});
    cache_.pop_front();
    ++next_;
  } else if (stored) {
    const uint64_t number = next_++;
    lock.Release();
    ASSIGN_OR_RETURN(Record record, ReadBack(number));
    polled_.push_back({std::move(record), true});
  } else if (!passing_.empty()) {
    polled_.push_back({std::move(passing_.front()), false});
    passing_.pop_front();
  } else {
    woken_ = false;
    return nullptr;
  }
  return &polled_.back().record;
}

void Inbox::Wake() {
  const absl::MutexLock lock(&mutex_);
  woken_ = true;
}

void Inbox::Consume(Database::Batch& batch) {
  // Only the receiver changes `next_`.
  if (next_ == head_) return;
  for (uint64_t number = head_; number < next_; ++number) batch.Delete(store_, RecordKey(number));
  batch.Put(store_, kHeadKey, absl::StrCat(next_));
}

void Inbox::Consumed() {
  static const base::Gauge depth("inbox_records", "Records waiting on the in-process bus.", "role");
  polled_.clear();
  const absl::MutexLock lock(&mutex_);
  head_ = next_;
  depth.Set(RoleName(store_.role), static_cast<double>(tail_ - head_ + passing_.size()));
}

void Inbox::Rewind() {
  const absl::MutexLock lock(&mutex_);
  next_ = head_;
  for (; !polled_.empty(); polled_.pop_back()) {
    if (!polled_.back().stored) passing_.push_front(std::move(polled_.back().record));
  }
}

absl::StatusOr<Record> Inbox::ReadBack(uint64_t number) {
  const std::unique_ptr<StoreReader> store = database_.Reader(store_);
  std::string value = store->Get(RecordKey(number)).value_or("");
  RETURN_IF_ERROR(store->status());
  if (value.empty()) {
    return absl::DataLossError(
        absl::StrCat("the ", RoleName(store_.role), "'s store has lost input record ", number));
  }
  const auto topic = static_cast<Topic>(value.front());
  value.erase(0, 1);
  return Record{.topic = topic, .value = std::move(value)};
}

}  // namespace parallax::runtime
