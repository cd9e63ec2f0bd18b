#include "runtime/blobs/compression.h"

#include <zstd.h>

#include <cstddef>
#include <memory>

#include "absl/status/status.h"

namespace parallax::runtime {
namespace {

constexpr size_t kMaxBlobBytes = size_t{1} << 30;

}  // namespace

absl::StatusOr<std::string> CompressBlob(absl::string_view bytes) {
  if (bytes.size() > kMaxBlobBytes) return absl::InvalidArgumentError("it is over 1 GiB");
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  // Most of this room is never touched.
  const size_t room = ZSTD_compressBound(bytes.size());
  const auto frame = std::make_unique_for_overwrite<char[]>(room);
  const size_t size = ZSTD_compress2(context.get(), frame.get(), room, bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) return absl::InternalError(ZSTD_getErrorName(size));
  return std::string(frame.get(), size);
}

absl::StatusOr<std::string> DecompressBlob(absl::string_view frame) {
  // The values for "unknown" and "error" are over the limit too.
  const auto expected = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (expected > kMaxBlobBytes) return absl::DataLossError("it has no valid zstd header");
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  std::string bytes(expected, '\0');
  const size_t size =
      ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), frame.data(), frame.size());
  if (ZSTD_isError(size) != 0) return absl::DataLossError(ZSTD_getErrorName(size));
  return bytes;
}

}  // namespace parallax::runtime
