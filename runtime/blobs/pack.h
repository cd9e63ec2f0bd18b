#ifndef PARALLAX_RUNTIME_BLOBS_PACK_H_
#define PARALLAX_RUNTIME_BLOBS_PACK_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "runtime/blobs/body_store.h"

namespace parallax::runtime {

// A larger blob is stored by itself.
inline constexpr size_t kMaxPackedBlobBytes = size_t{64} << 10;
// A pack is written once its blobs have this size, since reading one of them unpacks all.
inline constexpr size_t kFullPackBytes = size_t{512} << 10;

// Whether a blob with this name can lie in a pack: the name is a SHA-256 in lower-case hex.
bool IsPackableName(absl::string_view name);

size_t TotalBytes(const NamedBlobs& blobs);

// A key in `pack_folder` that has never been used. Later ones sort after it, as far as clocks
// agree.
std::string NewPackKey(absl::string_view pack_folder);

// All names must be packable.
absl::StatusOr<std::string> MakePack(const NamedBlobs& blobs);

// These take any bytes, and give DATA_LOSS for what is no pack. The first unpacks nothing, and the
// last gives NOT_FOUND for a name that the pack lacks.
absl::StatusOr<std::vector<std::string>> NamesInPack(absl::string_view pack);
absl::StatusOr<NamedBlobs> Unpack(absl::string_view pack);
absl::StatusOr<std::string> UnpackOne(absl::string_view pack, absl::string_view name);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_PACK_H_
