#ifndef PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_CHUNKER_H_
#define PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_CHUNKER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::extractor {

// Checks and counts the entries of one sitemap file, and delivers them in chunks.
class SitemapChunker {
 public:
  // Twice what a sitemap may hold. The rest is ignored.
  static constexpr uint64_t kMaxEntries = 100'000;
  static constexpr size_t kMaxChunkBytes = size_t{256} * 1024;
  // A longer URL is invalid, so a reader need keep only one byte more than this.
  static constexpr size_t kMaxUrlBytes = size_t{16} * 1024;

  SitemapChunker(absl::string_view url, std::function<void(internal::SitemapChunk)> deliver);

  // `written` is the URL as the file has it; `details` holds the rest of the entry.
  void AddPage(absl::string_view written, internal::SitemapUrl details = {});
  void AddSitemap(absl::string_view written, internal::SitemapUrl details = {});

  bool full() const { return outcome_.entry_count() >= kMaxEntries; }
  bool has_valid_entry() const { return outcome_.entry_count() > outcome_.invalid_url_count(); }

  // Delivers the last chunk. `parse_error` is empty if there was none.
  void Finish(uint64_t byte_count, absl::string_view parse_error);

 private:
  // Counts an entry, and returns its href if it is valid.
  std::optional<std::string> Admit(absl::string_view written);
  void MakeRoom(size_t entry_bytes);
  void Deliver();

  std::string url_;
  std::function<void(internal::SitemapChunk)> deliver_;
  internal::SitemapChunk chunk_;
  size_t chunk_bytes_ = 0;
  uint32_t delivered_ = 0;
  internal::SitemapOutcome outcome_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_CHUNKER_H_
