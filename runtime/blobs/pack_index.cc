#include "runtime/blobs/pack_index.h"

#include <algorithm>
#include <cstddef>
#include <limits>

#include "absl/strings/numbers.h"
#include "base/side_by_side.h"
#include "base/status_macros.h"
#include "runtime/blobs/pack.h"

namespace parallax::runtime {
namespace {

constexpr int kNumberBits = 24;
constexpr size_t kNameDigits = (64 - kNumberBits) / 4;
// Each read may wait for a bucket.
constexpr size_t kMaxReaders = 16;

uint64_t StartOf(absl::string_view name) {
  uint64_t start = 0;
  return absl::SimpleHexAtoi(name.substr(0, kNameDigits), &start) ? start : 0;
}

}  // namespace

absl::Status PackIndex::Refresh() {
  const absl::MutexLock lock(&refreshing_);
  return Load();
}

absl::Status PackIndex::RefreshUnlessLoaded() {
  const absl::MutexLock lock(&refreshing_);
  return is_loaded_ ? absl::OkStatus() : Load();
}

absl::Status PackIndex::Load() {
  const size_t known = [this] {
    const absl::MutexLock lock(&mutex_);
    return keys_.size();
  }();
  ASSIGN_OR_RETURN(std::vector<std::string> listed,
                   store_.List(folder_, "", std::numeric_limits<size_t>::max()));
  const std::vector<std::string> unread = Compare(std::move(listed), known);
  RETURN_IF_ERROR(base::RunSideBySide(unread.size(), kMaxReaders,
                                      [&](size_t i) { return ReadPack(unread[i]); }));
  is_loaded_ = true;
  return absl::OkStatus();
}

std::vector<std::string> PackIndex::Compare(std::vector<std::string> listed, size_t first_new) {
  const absl::MutexLock lock(&mutex_);
  for (size_t number = 0; number < first_new; ++number) {
    std::string& key = keys_[number];
    if (!std::ranges::binary_search(listed, key)) numbers_.erase(std::exchange(key, {}));
  }
  std::vector<std::string> unknown;
  for (std::string& key : listed) {
    if (!numbers_.contains(key)) unknown.push_back(std::move(key));
  }
  return unknown;
}

absl::Status PackIndex::ReadPack(const std::string& key) {
  const absl::StatusOr<std::string> pack = store_.Get(key);
  if (!IsBlobLost(pack.status())) RETURN_IF_ERROR(pack.status());
  AddNames(key, NamesInPack(pack.value_or("")).value_or(std::vector<std::string>()));
  return absl::OkStatus();
}

void PackIndex::Add(const std::string& pack_key, const NamedBlobs& blobs) {
  std::vector<std::string> names;
  names.reserve(blobs.size());
  for (const auto& [name, bytes] : blobs) names.push_back(name);
  AddNames(pack_key, names);
}

void PackIndex::AddNames(const std::string& pack_key, const std::vector<std::string>& names) {
  const absl::MutexLock lock(&mutex_);
  const auto [known, is_new] = numbers_.try_emplace(pack_key, keys_.size());
  if (!is_new) return;
  keys_.push_back(pack_key);
  for (const std::string& name : names) {
    entries_.insert(StartOf(name) << kNumberBits | known->second);
  }
}

std::vector<std::string> PackIndex::PacksWith(absl::string_view name) const {
  const uint64_t start = StartOf(name);
  std::vector<std::string> keys;
  const absl::ReaderMutexLock lock(&mutex_);
  for (auto entry = entries_.lower_bound(start << kNumberBits);
       entry != entries_.end() && *entry >> kNumberBits == start; ++entry) {
    const std::string& key = keys_[*entry - (start << kNumberBits)];
    if (!key.empty()) keys.push_back(key);
  }
  return keys;
}

}  // namespace parallax::runtime
