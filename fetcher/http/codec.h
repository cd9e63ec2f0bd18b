#ifndef PARALLAX_FETCHER_HTTP_CODEC_H_
#define PARALLAX_FETCHER_HTTP_CODEC_H_

#include <cstddef>
#include <memory>
#include <span>

#include "absl/strings/string_view.h"

namespace parallax::fetcher {

// A streaming decompressor for one content coding.
class Codec {
 public:
  struct Progress {
    size_t consumed = 0;
    size_t produced = 0;
    // The input so far is a whole stream. Another may follow it.
    bool complete = false;
    bool corrupt = false;
  };

  // How many bytes of a stream `For` wants to see.
  static constexpr size_t kPrefixBytes = 2;

  // Whether `coding`, in lower case, is gzip, deflate, br or zstd.
  static bool Knows(absl::string_view coding);
  // `prefix` tells gzip, zlib and raw deflate apart, which servers confuse.
  static std::unique_ptr<Codec> For(absl::string_view coding, absl::string_view prefix);

  Codec() = default;
  Codec(const Codec&) = delete;
  virtual ~Codec() = default;

  // Call it until `input` is used up and `output` is no longer filled.
  virtual Progress Decode(absl::string_view input, std::span<char> output) = 0;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_CODEC_H_
