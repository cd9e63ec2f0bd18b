#include "runtime/stage/stage.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"

namespace parallax::runtime {

absl::string_view RoleName(Role role) {
  return role == Role::kCoordinator ? "coordinator" : "auditor";
}

Step::Step(StoreReader& base, absl::Time now) : base_(base), now_(now) {}

std::optional<std::string> Step::Get(absl::string_view key) {
  if (const auto written = writes_.find(key); written != writes_.end()) return written->second;
  std::optional<std::string> value = base_.Get(key);
  Fail(base_.status());
  return value;
}

std::vector<Entry> Step::Scan(const KeyRange& range) {
  std::vector<Entry> merged;
  auto write = range.after < range.prefix ? writes_.lower_bound(range.prefix)
                                          : writes_.upper_bound(range.after);
  // Takes the step's writes up to and including `last`, or all of them if it is null.
  const auto take_writes = [&](const std::string* last) {
    for (; write != writes_.end() && merged.size() < range.limit; ++write) {
      const auto& [key, value] = *write;
      if (!absl::StartsWith(key, range.prefix) || (last != nullptr && key > *last)) return;
      if (value.has_value()) merged.push_back({key, *value});
    }
  };

  KeyRange rest = range;
  while (merged.size() < range.limit) {
    std::vector<Entry> stored = base_.Scan(rest);
    Fail(base_.status());
    if (!base_.status().ok()) return {};
    if (!stored.empty()) rest.after = stored.back().key;
    for (Entry& entry : stored) {
      take_writes(&entry.key);
      if (merged.size() == range.limit) return merged;
      if (!writes_.contains(entry.key)) merged.push_back(std::move(entry));
    }
    if (stored.size() < rest.limit) break;
    // The step has deleted some of these, and may have deleted a long run.
    rest.limit = std::max<size_t>(rest.limit, 64);
  }
  take_writes(nullptr);
  return merged;
}

void Step::Put(std::string key, std::string value) {
  writes_.insert_or_assign(std::move(key), std::move(value));
}

void Step::Write(std::string key, const google::protobuf::MessageLite& message) {
  Put(std::move(key), message.SerializeAsString());
}

void Step::Delete(std::string key) { writes_.insert_or_assign(std::move(key), std::nullopt); }

bool Step::DeleteSome(absl::string_view prefix, size_t limit) {
  std::vector<Entry> entries = Scan({.prefix = std::string(prefix), .limit = limit + 1});
  const bool all = entries.size() <= limit;
  if (!all) entries.pop_back();
  for (Entry& entry : entries) Delete(std::move(entry.key));
  return all;
}

void Step::Emit(Record record) { outputs_.push_back(std::move(record)); }

}  // namespace parallax::runtime
