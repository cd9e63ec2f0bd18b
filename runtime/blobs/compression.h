#ifndef PARALLAX_RUNTIME_BLOBS_COMPRESSION_H_
#define PARALLAX_RUNTIME_BLOBS_COMPRESSION_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::runtime {

// The stored form of a blob: one zstd frame with its size and a checksum. Fails over 1 GiB.
absl::StatusOr<std::string> CompressBlob(absl::string_view bytes);

// DATA_LOSS unless `frame` is whole and unchanged.
absl::StatusOr<std::string> DecompressBlob(absl::string_view frame);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_COMPRESSION_H_
