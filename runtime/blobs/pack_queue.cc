#include "runtime/blobs/pack_queue.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "runtime/blobs/pack.h"

namespace parallax::runtime {

PackQueue::PackQueue(BodyStore& bodies, base::ThreadPool& threads, absl::Duration max_wait)
    : bodies_(bodies), threads_(threads), max_wait_(max_wait), timer_([this] { StoreOverdue(); }) {}

PackQueue::~PackQueue() {
  {
    const absl::MutexLock lock(&mutex_);
    stopping_ = true;
  }
  timer_.join();
}

void PackQueue::Add(const std::string& folder, NamedBlobs blobs, size_t pages, Stored stored) {
  const bool has_blobs = !blobs.empty();
  if (!has_blobs) stored(absl::OkStatus());
  absl::ReleasableMutexLock lock(&mutex_);
  if (!has_blobs && !batches_.contains(folder)) return;
  Batch& batch = batches_[folder];
  batch.bytes += TotalBytes(blobs);
  batch.blobs.merge(blobs);
  if (has_blobs) batch.waiting.push_back(std::move(stored));
  if (batch.waiting.size() < pages && batch.bytes < kFullPackBytes) return;
  Batch full = std::move(batches_.extract(folder).mapped());
  lock.Release();
  Store(folder, std::move(full));
}

void PackQueue::Store(const std::string& folder, Batch batch) {
  const absl::Status status = bodies_.PutTogether(folder, std::move(batch.blobs));
  for (const Stored& stored : batch.waiting) stored(status);
}

void PackQueue::StoreOverdue() {
  const absl::MutexLock lock(&mutex_);
  while (!stopping_) {
    mutex_.Await(absl::Condition(this, &PackQueue::HasNews));
    absl::Time next = absl::Now() + max_wait_;
    for (auto entry = batches_.begin(); entry != batches_.end();) {
      if (const absl::Time due = entry->second.since + max_wait_; due > absl::Now()) {
        next = std::min(next, due);
        ++entry;
        continue;
      }
      threads_.SubmitFirst(
          [this, folder = entry->first, batch = std::move(entry->second)]() mutable {
            Store(folder, std::move(batch));
          });
      entry = batches_.erase(entry);
    }
    mutex_.AwaitWithDeadline(absl::Condition(&stopping_), next);
  }
}

}  // namespace parallax::runtime
