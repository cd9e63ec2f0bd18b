#ifndef PARALLAX_FETCHER_LOOP_SHARED_CACHE_H_
#define PARALLAX_FETCHER_LOOP_SHARED_CACHE_H_

#include <cstddef>
#include <list>
#include <memory>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "fetcher/loop/event_loop.h"

namespace parallax::fetcher {

// A cache that the loop's jobs share. It keeps the most recently used within a budget of bytes,
// drops those that go unused, and lets a job wait for a load that another has under way.
template <typename T>
class SharedCache {
 public:
  // Marks a key as being loaded, until it is destroyed: by success, failure or cancellation.
  class Loading {
   public:
    Loading(SharedCache& cache, std::string key) : cache_(cache), key_(std::move(key)) {
      cache_.loading_.try_emplace(key_, cache_.loop_);
    }
    Loading(const Loading&) = delete;
    ~Loading() { cache_.loading_.erase(key_); }

   private:
    SharedCache& cache_;
    const std::string key_;
  };

  SharedCache(EventLoop& loop, size_t max_bytes, absl::Duration max_idle)
      : loop_(loop),
        max_bytes_(max_bytes),
        max_idle_(max_idle),
        expiry_(loop, [this] { Trim(); }) {}

  // Null if absent.
  std::shared_ptr<const T> Find(absl::string_view key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    found->second->used_at = absl::Now();
    return found->second->value;
  }

  // `bytes` is what `value` holds on the heap.
  void Put(absl::string_view key, std::shared_ptr<const T> value, size_t bytes) {
    if (const auto old = index_.find(key); old != index_.end()) Erase(old->second);
    bytes += key.size() + sizeof(Entry) + sizeof(T);
    entries_.push_front({std::string(key), std::move(value), bytes, absl::Now()});
    index_.emplace(entries_.front().key, entries_.begin());
    bytes_ += bytes;
    Trim();
  }

  // Notified when the load of `key` ends. Null if there is none.
  Signal* LoadOf(absl::string_view key) {
    const auto found = loading_.find(key);
    return found == loading_.end() ? nullptr : &found->second;
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const T> value;
    size_t bytes;
    absl::Time used_at;
  };
  using Position = typename std::list<Entry>::iterator;

  void Erase(Position entry) {
    bytes_ -= entry->bytes;
    index_.erase(entry->key);
    entries_.erase(entry);
  }

  void Trim() {
    const absl::Time idle_since = absl::Now() - max_idle_;
    while (!entries_.empty() && (bytes_ > max_bytes_ || entries_.back().used_at <= idle_since)) {
      Erase(--entries_.end());
    }
    expiry_.Set(entries_.empty() ? absl::InfiniteFuture() : entries_.back().used_at + max_idle_);
  }

  EventLoop& loop_;
  const size_t max_bytes_;
  const absl::Duration max_idle_;
  size_t bytes_ = 0;
  // The most recently used first.
  std::list<Entry> entries_;
  absl::flat_hash_map<absl::string_view, Position> index_;
  absl::node_hash_map<std::string, Signal> loading_;
  Timer expiry_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_LOOP_SHARED_CACHE_H_
