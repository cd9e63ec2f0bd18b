#include "extractor/sitemap/sitemap_chunker.h"

#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "base/text/utf8.h"
#include "web/url/url.h"
#include "web/url/userinfo.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxQuotedBytes = 512;
// Of an entry's tag and length.
constexpr size_t kFramingBytes = 4;

std::string Quotable(absl::string_view text) {
  return base::RepairUtf8(base::TruncateUtf8(absl::StripAsciiWhitespace(text), kMaxQuotedBytes));
}

}  // namespace

SitemapChunker::SitemapChunker(absl::string_view url,
                               std::function<void(internal::SitemapChunk)> deliver)
    : url_(base::RepairUtf8(url)), deliver_(std::move(deliver)) {}

void SitemapChunker::AddPage(absl::string_view written, internal::SitemapUrl details) {
  std::optional<std::string> href = Admit(written);
  if (!href) return;
  details.set_url(*std::move(href));
  MakeRoom(details.ByteSizeLong());
  *chunk_.add_pages() = std::move(details);
}

void SitemapChunker::AddSitemap(absl::string_view written, internal::SitemapUrl details) {
  std::optional<std::string> href = Admit(written);
  if (!href) return;
  const bool is_dated = details.has_lastmod() || !details.invalid_lastmod().empty();
  details.clear_alternates();
  details.set_url(*href);
  MakeRoom(href->size() + (is_dated ? kFramingBytes + 1 + details.ByteSizeLong() : 0));
  if (is_dated) *chunk_.add_dated_sitemaps() = std::move(details);
  chunk_.add_sitemaps(*std::move(href));
}

void SitemapChunker::Finish(uint64_t byte_count, absl::string_view parse_error) {
  outcome_.set_byte_count(byte_count);
  if (!parse_error.empty()) outcome_.set_parse_error(Quotable(parse_error));
  MakeRoom(outcome_.ByteSizeLong());
  *chunk_.mutable_outcome() = outcome_;
  Deliver();
}

std::optional<std::string> SitemapChunker::Admit(absl::string_view written) {
  if (full()) return std::nullopt;
  outcome_.set_entry_count(outcome_.entry_count() + 1);
  if (written.size() <= kMaxUrlBytes) {
    if (const absl::StatusOr<web::Url> url = web::Url::Parse(written); url.ok()) {
      return web::WithoutUserinfo(url->href());
    }
  }
  outcome_.set_invalid_url_count(outcome_.invalid_url_count() + 1);
  if (outcome_.first_invalid_url().empty()) outcome_.set_first_invalid_url(Quotable(written));
  return std::nullopt;
}

void SitemapChunker::MakeRoom(size_t entry_bytes) {
  entry_bytes += kFramingBytes;
  if (url_.size() + kFramingBytes + chunk_bytes_ + entry_bytes > kMaxChunkBytes) Deliver();
  chunk_bytes_ += entry_bytes;
}

void SitemapChunker::Deliver() {
  chunk_.set_url(url_);
  chunk_.set_index(delivered_++);
  deliver_(std::exchange(chunk_, {}));
  chunk_bytes_ = 0;
}

}  // namespace parallax::extractor
