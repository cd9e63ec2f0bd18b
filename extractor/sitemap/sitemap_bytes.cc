#include "extractor/sitemap/sitemap_bytes.h"

#define ZLIB_CONST
#include <zlib.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "web/encoding/transcode.h"

namespace parallax::extractor {
namespace {

constexpr size_t kBlockBytes = size_t{64} * 1024;
// A gzip file can be made to hold itself.
constexpr size_t kMaxLayers = 8;

bool IsGzip(absl::string_view bytes) { return absl::StartsWith(bytes, "\x1F\x8B"); }

}  // namespace

// Undoes one layer of gzip, which may have several members.
class SitemapBytes::Inflater {
 public:
  Inflater(SitemapBytes& owner, absl::string_view first_input)
      : owner_(owner), layer_(owner.layers_.size()), output_(kBlockBytes, '\0') {
    Supply(first_input);
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) Fail("there is no memory to decompress it");
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  absl::string_view Read() {
    // Every layer has a limit, because an inner one may make nothing of a huge input.
    if (!ended_ && produced_ > kMaxBytes) ended_ = owner_.over_limit_ = true;
    stream_.next_out = reinterpret_cast<Bytef*>(output_.data());
    stream_.avail_out = kBlockBytes;
    while (!ended_ && stream_.avail_out > 0) Step();
    const size_t length = kBlockBytes - stream_.avail_out;
    produced_ += length;
    return {output_.data(), length};
  }

 private:
  void Step() {
    if (stream_.avail_in == 0) Supply(owner_.Read(layer_));
    if (between_members_) {
      // Padding after the last member is harmless.
      ended_ = stream_.avail_in == 0 || *stream_.next_in != 0x1F;
      if (ended_) return;
      inflateReset(&stream_);
    }
    const int result = inflate(&stream_, Z_NO_FLUSH);
    between_members_ = result == Z_STREAM_END;
    if (result == Z_OK || between_members_) return;
    Fail(result == Z_BUF_ERROR ? "the gzip data is cut off" : "the gzip data is corrupt");
  }

  void Supply(absl::string_view input) {
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = input.size();
  }

  void Fail(const char* why) {
    ended_ = true;
    if (!owner_.cut_short()) owner_.error_ = why;
  }

  SitemapBytes& owner_;
  size_t layer_;
  std::string output_;
  z_stream stream_ = {};
  uint64_t produced_ = 0;
  bool between_members_ = false;
  bool ended_ = false;
};

SitemapBytes::SitemapBytes(absl::string_view body) : body_(body) {
  absl::string_view raw = Read(0);
  while (IsGzip(raw)) {
    if (layers_.size() == kMaxLayers) {
      error_ = "it has too many layers of gzip";
      return;
    }
    layers_.push_back(std::make_unique<Inflater>(*this, raw));
    raw = Read(layers_.size());
  }
  if (absl::StartsWith(raw, "\xFF\xFE") || (raw.size() > 1 && raw[0] != 0 && raw[1] == 0)) {
    utf16_ = "UTF-16LE";
  } else if (absl::StartsWith(raw, "\xFE\xFF") || (raw.size() > 1 && raw[0] == 0 && raw[1] != 0)) {
    utf16_ = "UTF-16BE";
  }
  for (Accept(raw); !block_.empty(); Advance()) {
    do {
      block_ = absl::StripLeadingAsciiWhitespace(block_);
    } while (absl::ConsumePrefix(&block_, "\uFEFF"));
    if (!block_.empty()) break;
  }
}

SitemapBytes::~SitemapBytes() = default;

void SitemapBytes::Advance() { Accept(Read(layers_.size())); }

absl::string_view SitemapBytes::Read(size_t layers) {
  if (layers > 0) return layers_[layers - 1]->Read();
  const absl::string_view raw = body_.substr(0, kBlockBytes);
  body_.remove_prefix(raw.size());
  return raw;
}

void SitemapBytes::Accept(absl::string_view raw) {
  if (count_ + raw.size() > kMaxBytes) {
    over_limit_ = true;
    raw = raw.substr(0, kMaxBytes - count_);
  }
  count_ += raw.size();
  block_ = raw;
  if (utf16_.empty()) return;
  undecoded_.append(raw.data(), raw.size());
  size_t whole = undecoded_.size();
  // The first half of a surrogate pair waits for the second.
  if (raw.size() == kBlockBytes &&
      (undecoded_[whole - (utf16_ == "UTF-16LE" ? 1 : 2)] & 0xFC) == 0xD8) {
    whole -= 2;
  }
  decoded_ = web::Decode(absl::string_view(undecoded_).substr(0, whole), utf16_);
  undecoded_.erase(0, whole);
  block_ = decoded_;
}

}  // namespace parallax::extractor
