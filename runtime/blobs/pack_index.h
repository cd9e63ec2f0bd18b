#ifndef PARALLAX_RUNTIME_BLOBS_PACK_INDEX_H_
#define PARALLAX_RUNTIME_BLOBS_PACK_INDEX_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "runtime/blobs/body_store.h"

namespace parallax::runtime {

// Which of one site's packs hold which blobs, in about ten bytes for each blob. It is only a guide:
// other processes add and remove packs. Thread-safe.
class PackIndex {
 public:
  // `store` must outlive it.
  PackIndex(BodyStore& store, std::string pack_folder)
      : store_(store), folder_(std::move(pack_folder)) {}

  // Lists the packs, and reads those that are new. One that is corrupt counts as empty.
  absl::Status Refresh();
  absl::Status RefreshUnlessLoaded();

  void Add(const std::string& pack_key, const NamedBlobs& blobs);
  // The keys of the packs that may hold the blob.
  std::vector<std::string> PacksWith(absl::string_view name) const;

 private:
  absl::Status Load() ABSL_EXCLUSIVE_LOCKS_REQUIRED(refreshing_);
  // Forgets the packs that were added before the `first_new`th and are not listed. Returns the
  // listed ones that it does not know.
  std::vector<std::string> Compare(std::vector<std::string> listed, size_t first_new);
  absl::Status ReadPack(const std::string& key);
  void AddNames(const std::string& pack_key, const std::vector<std::string>& names);

  BodyStore& store_;
  const std::string folder_;
  absl::Mutex refreshing_;
  bool is_loaded_ ABSL_GUARDED_BY(refreshing_) = false;
  mutable absl::Mutex mutex_;
  // By number; "" for a pack that is gone.
  std::vector<std::string> keys_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string, uint32_t> numbers_ ABSL_GUARDED_BY(mutex_);
  // The start of a blob's name, followed by the number of its pack.
  absl::btree_set<uint64_t> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_PACK_INDEX_H_
