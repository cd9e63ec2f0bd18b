#ifndef PARALLAX_RUNTIME_BLOBS_PACK_QUEUE_H_
#define PARALLAX_RUNTIME_BLOBS_PACK_QUEUE_H_

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/thread_pool.h"
#include "runtime/blobs/body_store.h"

namespace parallax::runtime {

// Gathers the small blobs of a site's pages, and stores them together. Thread-safe.
class PackQueue {
 public:
  using Stored = std::function<void(const absl::Status&)>;

  // No blob waits much longer than `max_wait`; it is then stored on `threads`. They must be stopped
  // before the queue is destroyed, which drops what waits without its callback.
  PackQueue(BodyStore& bodies, base::ThreadPool& threads, absl::Duration max_wait);
  ~PackQueue();

  // Adds one page's blobs, and stores all that waits for `folder` if that is of `pages` pages or
  // fills a pack. `stored` is called when these blobs are stored, or could not be.
  void Add(const std::string& folder, NamedBlobs blobs, size_t pages, Stored stored);

 private:
  struct Batch {
    NamedBlobs blobs;
    size_t bytes = 0;
    std::vector<Stored> waiting;
    absl::Time since = absl::Now();
  };

  void Store(const std::string& folder, Batch batch);
  void StoreOverdue();
  bool HasNews() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return stopping_ || !batches_.empty(); }

  BodyStore& bodies_;
  base::ThreadPool& threads_;
  const absl::Duration max_wait_;
  absl::Mutex mutex_;
  std::map<std::string, Batch> batches_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread timer_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_PACK_QUEUE_H_
