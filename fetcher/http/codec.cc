#include "fetcher/http/codec.h"

#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include <cstdint>

namespace parallax::fetcher {
namespace {

class Inflate final : public Codec {
 public:
  enum Framing : int8_t { kRaw = -MAX_WBITS, kGzipOrZlib = MAX_WBITS + 32 };

  explicit Inflate(Framing framing) { inflateInit2(&stream_, framing); }
  ~Inflate() override { inflateEnd(&stream_); }

  Progress Decode(absl::string_view input, std::span<char> output) override {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int result = inflate(&stream_, Z_NO_FLUSH);
    const Progress progress = {
        .consumed = input.size() - stream_.avail_in,
        .produced = output.size() - stream_.avail_out,
        .complete = result == Z_STREAM_END,
        .corrupt = result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR};
    if (progress.complete) inflateReset(&stream_);
    return progress;
  }

 private:
  z_stream stream_ = {};
};

class Brotli final : public Codec {
 public:
  ~Brotli() override { BrotliDecoderDestroyInstance(state_); }

  Progress Decode(absl::string_view input, std::span<char> output) override {
    if (BrotliDecoderIsFinished(state_)) return {.corrupt = true};
    const auto* in = reinterpret_cast<const uint8_t*>(input.data());
    auto* out = reinterpret_cast<uint8_t*>(output.data());
    size_t in_left = input.size();
    size_t out_left = output.size();
    const BrotliDecoderResult result =
        BrotliDecoderDecompressStream(state_, &in_left, &in, &out_left, &out, nullptr);
    return {.consumed = input.size() - in_left,
            .produced = output.size() - out_left,
            .complete = result == BROTLI_DECODER_RESULT_SUCCESS,
            .corrupt = result == BROTLI_DECODER_RESULT_ERROR};
  }

 private:
  BrotliDecoderState* const state_ = BrotliDecoderCreateInstance(nullptr, nullptr, nullptr);
};

class Zstd final : public Codec {
 public:
  // RFC 9659 caps the window at 8 MiB.
  Zstd() { ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, 23); }
  ~Zstd() override { ZSTD_freeDCtx(context_); }

  Progress Decode(absl::string_view input, std::span<char> output) override {
    ZSTD_inBuffer in = {input.data(), input.size(), 0};
    ZSTD_outBuffer out = {output.data(), output.size(), 0};
    const size_t result = ZSTD_decompressStream(context_, &out, &in);
    return {.consumed = in.pos,
            .produced = out.pos,
            .complete = result == 0,
            .corrupt = ZSTD_isError(result) != 0};
  }

 private:
  ZSTD_DCtx* const context_ = ZSTD_createDCtx();
};

bool HasGzipOrZlibHeader(absl::string_view prefix) {
  if (prefix.size() < Codec::kPrefixBytes) return false;
  const int header = static_cast<uint8_t>(prefix[0]) << 8 | static_cast<uint8_t>(prefix[1]);
  return header == 0x1f8b || ((header & 0x8f00) == 0x0800 && header % 31 == 0);
}

}  // namespace

bool Codec::Knows(absl::string_view coding) {
  return coding == "gzip" || coding == "x-gzip" || coding == "deflate" || coding == "br" ||
         coding == "zstd";
}

std::unique_ptr<Codec> Codec::For(absl::string_view coding, absl::string_view prefix) {
  if (coding == "br") return std::make_unique<Brotli>();
  if (coding == "zstd") return std::make_unique<Zstd>();
  const bool raw = coding == "deflate" && !HasGzipOrZlibHeader(prefix);
  return std::make_unique<Inflate>(raw ? Inflate::kRaw : Inflate::kGzipOrZlib);
}

}  // namespace parallax::fetcher
