#include "fetcher/http/body_decoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace parallax::fetcher {
namespace {

constexpr size_t kMaxLayers = 4;
constexpr size_t kChunkBytes = size_t{32} << 10;

}  // namespace

BodyDecoder::BodyDecoder(absl::string_view content_encoding, size_t max_bytes)
    : max_bytes_(max_bytes) {
  for (const absl::string_view name : absl::StrSplit(content_encoding, ',')) {
    std::string coding = absl::AsciiStrToLower(absl::StripAsciiWhitespace(name));
    if (Codec::Knows(coding) && layers_.size() < kMaxLayers) {
      layers_.insert(layers_.begin(), {.coding = std::move(coding)});
    }
  }
}

void BodyDecoder::Expect(size_t bytes) { body_.bytes.reserve(std::min(bytes, max_bytes_)); }

bool BodyDecoder::Write(absl::string_view bytes) {
  Push(0, bytes);
  return !stopped();
}

BodyDecoder::Body BodyDecoder::Finish() && {
  bool stopped_short = false;
  for (size_t depth = 0; depth < layers_.size(); ++depth) {
    const Layer& layer = layers_[depth];
    if (!layer.confirmed && !layer.bypassed) Bypass(depth);
    stopped_short |= layer.confirmed && !layer.complete;
  }
  body_.truncated |= stopped_short;
  return std::move(body_);
}

void BodyDecoder::Push(size_t depth, absl::string_view bytes) {
  if (stopped() || bytes.empty()) return;
  if (depth == layers_.size()) {
    const size_t room = max_bytes_ - body_.bytes.size();
    body_.bytes.append(bytes.data(), std::min(room, bytes.size()));
    body_.truncated = bytes.size() > room;
    return;
  }
  Layer& layer = layers_[depth];
  if (layer.bypassed) return Push(depth + 1, bytes);
  if (!layer.confirmed) layer.held.append(bytes.data(), bytes.size());
  if (layer.codec != nullptr) {
    Decode(depth, bytes);
  } else if (layer.held.size() >= Codec::kPrefixBytes) {
    layer.codec = Codec::For(layer.coding, layer.held);
    Decode(depth, layer.held);
  }
  // A zstd block gives nothing until all of its 128 KiB are there.
  if (layer.held.size() > 8 * kChunkBytes) layer.confirmed = true;
  if (layer.confirmed) layer.held = std::string();
}

void BodyDecoder::Decode(size_t depth, absl::string_view bytes) {
  Layer& layer = layers_[depth];
  std::array<char, kChunkBytes> chunk;
  while (!stopped() && !layer.in_trailing_junk) {
    const Codec::Progress progress = layer.codec->Decode(bytes, chunk);
    bytes.remove_prefix(progress.consumed);
    if (progress.corrupt && !layer.confirmed && progress.produced == 0) return Bypass(depth);
    if (progress.corrupt && layer.complete) {
      layer.in_trailing_junk = true;
      return;
    }
    // An empty stream with more behind it is likelier to be plain text.
    layer.confirmed |= progress.produced > 0 || (progress.complete && bytes.empty());
    layer.complete = progress.complete || (layer.complete && progress.produced == 0);
    if (!layer.confirmed) layer.complete = false;
    layer.produced += progress.produced;
    Push(depth + 1, absl::string_view(chunk.data(), progress.produced));
    if (!stopped()) body_.corrupt = progress.corrupt;
    // An inner stream may be endless and yet give nothing.
    if (layer.produced > 2 * max_bytes_ + kChunkBytes) body_.truncated = true;
    if (bytes.empty() && (progress.complete || progress.produced < chunk.size())) return;
  }
}

void BodyDecoder::Bypass(size_t depth) {
  layers_[depth].bypassed = true;
  Push(depth + 1, std::exchange(layers_[depth].held, {}));
}

}  // namespace parallax::fetcher
