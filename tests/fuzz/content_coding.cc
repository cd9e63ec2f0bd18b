// The input is a Content-Encoding on a line, a byte each for the size of the pieces, the limit and
// the place of a fault, and then a body. It is decoded as it is, and also after being compressed.

#include <zlib.h>
#include <zstd.h>

#include <cstddef>
#include <string>
#include <utility>

#include "fetcher/http/body_decoder.h"
#include "tests/fuzz/fuzz_target.h"

namespace parallax {
namespace {

struct Delivery {
  size_t piece_bytes;
  size_t max_bytes;
};

fetcher::BodyDecoder::Body Receive(absl::string_view coding, absl::string_view bytes,
                                   Delivery delivery) {
  fetcher::BodyDecoder decoder(coding, delivery.max_bytes);
  for (size_t at = 0; at < bytes.size(); at += delivery.piece_bytes) {
    if (!decoder.Write(bytes.substr(at, delivery.piece_bytes))) break;
  }
  fetcher::BodyDecoder::Body body = std::move(decoder).Finish();
  REQUIRE(body.bytes.size() <= delivery.max_bytes);
  return body;
}

// `window_bits` chooses the framing, as in zlib.
std::string Deflated(absl::string_view bytes, int window_bits) {
  z_stream stream = {};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window_bits, /*memLevel=*/1, Z_DEFAULT_STRATEGY);
  std::string packed(2 * bytes.size() + 64, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string InZstd(absl::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

// A Content-Encoding, and `bytes` in it.
std::pair<absl::string_view, std::string> Compressed(absl::string_view bytes) {
  constexpr int kZlib = 10;
  constexpr int kGzip = kZlib + 16;
  const size_t half = bytes.size() / 2;
  switch (bytes.size() % 6) {
    case 0:
      return {"gzip", Deflated(bytes, kGzip)};
    case 1:
      return {"deflate", Deflated(bytes, kZlib)};
    case 2:
      return {"deflate", Deflated(bytes, -kZlib)};
    case 3:
      return {"zstd", InZstd(bytes)};
    case 4:
      return {"zstd, gzip", Deflated(InZstd(bytes), kGzip)};
    default:
      return {"gzip", Deflated(bytes.substr(0, half), kGzip) + Deflated(bytes.substr(half), kGzip)};
  }
}

}  // namespace

void Fuzz(absl::string_view input) {
  const absl::string_view claimed = TakeFirstLine(input);
  const Delivery delivery = {.piece_bytes = size_t{1} << TakeFirstByte(input) % 13,
                             .max_bytes = size_t{1} << TakeFirstByte(input) % 18};
  const size_t fault = TakeFirstByte(input);
  Receive(claimed, input, delivery);

  auto [coding, packed] = Compressed(input);
  const fetcher::BodyDecoder::Body body = Receive(coding, packed, delivery);
  REQUIRE(body.bytes == input.substr(0, delivery.max_bytes));
  REQUIRE(body.truncated == (input.size() > delivery.max_bytes) && !body.corrupt);

  Receive(claimed, packed, delivery);
  Receive(coding, packed.substr(0, fault), delivery);
  packed[fault % packed.size()] ^= 0x55;
  Receive(coding, packed, delivery);
}

}  // namespace parallax
