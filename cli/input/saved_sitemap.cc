#include "cli/input/saved_sitemap.h"

#include <string>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "extractor/sitemap/sitemap.h"
#include "extractor/sitemap/sitemap_bytes.h"
#include "extractor/sitemap/sitemap_chunker.h"
#include "re2/re2.h"

namespace parallax::cli {

bool IsSavedSitemap(absl::string_view bytes) {
  // Not "<https://shop.example>", with which a list may start.
  static const RE2& markup = *new RE2(R"(^<(?:[?!]|[\w:]+[\s>]))");
  return absl::StartsWith(bytes, "\x1F\x8B") ||
         RE2::PartialMatch(std::string(extractor::SitemapBytes(bytes).block().substr(0, 64)),
                           markup);
}

absl::StatusOr<SeedList> ParseSavedSitemap(absl::string_view bytes, absl::string_view name) {
  SeedList list;
  internal::SitemapOutcome outcome;
  extractor::ReadSitemap("", bytes, [&](const internal::SitemapChunk& chunk) {
    for (const internal::SitemapUrl& page : chunk.pages()) list.urls.push_back(page.url());
    list.urls.insert(list.urls.end(), chunk.sitemaps().begin(), chunk.sitemaps().end());
    outcome = chunk.outcome();
  });
  if (outcome.entry_count() >= extractor::SitemapChunker::kMaxEntries ||
      outcome.byte_count() >= extractor::SitemapBytes::kMaxBytes) {
    outcome.set_parse_error("it is twice the size that a sitemap may have; use a plain list");
  }
  if (outcome.has_parse_error()) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " cannot be read as a sitemap or a feed: ", outcome.parse_error()));
  }
  if (outcome.invalid_url_count() > 0) {
    list.warnings.push_back(absl::StrCat(name, ": ", outcome.invalid_url_count(), " of ",
                                         outcome.entry_count(), " entries, such as \"",
                                         outcome.first_invalid_url(), "\", are not http(s) URLs"));
  }
  return list;
}

}  // namespace parallax::cli
