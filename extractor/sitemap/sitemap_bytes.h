#ifndef PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_BYTES_H_
#define PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_BYTES_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// The content of a sitemap file, a block at a time: out of its layers of gzip, less its byte-order
// mark and leading whitespace, and in UTF-8 if it was in UTF-16. `body` must outlive it.
class SitemapBytes {
 public:
  // Twice what a sitemap may hold. The rest is ignored.
  static constexpr uint64_t kMaxBytes = uint64_t{100} << 20;

  explicit SitemapBytes(absl::string_view body);
  ~SitemapBytes();

  // The current block, which is empty only at the end.
  absl::string_view block() const { return block_; }
  void Advance();

  // Uncompressed, so far.
  uint64_t count() const { return count_; }
  // The content was ended by the limit or by `error()`, perhaps in the middle of an entry.
  bool cut_short() const { return over_limit_ || !error_.empty(); }
  // Why the gzip data could not be read to its end, or empty.
  const std::string& error() const { return error_; }

 private:
  class Inflater;

  // The next block after undoing that many layers. All but the last block are full.
  absl::string_view Read(size_t layers);
  void Accept(absl::string_view raw);

  absl::string_view body_;
  std::vector<std::unique_ptr<Inflater>> layers_;
  // "UTF-16LE", "UTF-16BE" or empty.
  absl::string_view utf16_;
  std::string undecoded_;
  std::string decoded_;
  absl::string_view block_;
  uint64_t count_ = 0;
  bool over_limit_ = false;
  std::string error_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_BYTES_H_
