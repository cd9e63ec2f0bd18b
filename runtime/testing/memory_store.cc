#include "runtime/testing/memory_store.h"

#include "absl/strings/match.h"

namespace parallax::runtime {

std::optional<std::string> MemoryStore::Get(absl::string_view key) {
  const auto entry = entries_.find(key);
  if (entry == entries_.end()) return std::nullopt;
  return entry->second;
}

std::vector<Entry> MemoryStore::Scan(const KeyRange& range) {
  std::vector<Entry> found;
  auto entry = range.after < range.prefix ? entries_.lower_bound(range.prefix)
                                          : entries_.upper_bound(range.after);
  for (; entry != entries_.end() && found.size() < range.limit; ++entry) {
    if (!absl::StartsWith(entry->first, range.prefix)) break;
    found.push_back({entry->first, entry->second});
  }
  return found;
}

void MemoryStore::Commit(Step& step) {
  for (const auto& [key, value] : step.writes()) {
    if (value.has_value()) {
      entries_.insert_or_assign(key, *value);
    } else {
      entries_.erase(key);
    }
  }
}

}  // namespace parallax::runtime
