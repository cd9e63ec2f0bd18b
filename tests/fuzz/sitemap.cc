// The input is a sitemap file.

#include "extractor/sitemap/sitemap.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "parallax/internal/fetch.pb.h"
#include "tests/fuzz/fuzz_target.h"

namespace parallax {

void Fuzz(absl::string_view input) {
  uint64_t entries = 0;
  std::optional<internal::SitemapOutcome> outcome;
  extractor::ReadSitemap(
      "https://shop.example/sitemap.xml", input, [&](const internal::SitemapChunk& chunk) {
        REQUIRE(!outcome);
        // This fails on a string that is not UTF-8.
        REQUIRE(internal::SitemapChunk().ParseFromString(chunk.SerializeAsString()));
        for (const internal::SitemapUrl& page : chunk.pages()) REQUIRE(IsNormalHref(page.url()));
        REQUIRE(std::all_of(chunk.sitemaps().begin(), chunk.sitemaps().end(), IsNormalHref));
        entries += chunk.pages_size() + chunk.sitemaps_size();
        if (chunk.has_outcome()) outcome = chunk.outcome();
      });
  REQUIRE(outcome && outcome->entry_count() == entries + outcome->invalid_url_count());
}

}  // namespace parallax
