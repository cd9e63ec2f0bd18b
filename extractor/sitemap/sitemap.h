#ifndef PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_H_
#define PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_H_

#include <functional>

#include "absl/strings/string_view.h"
#include "parallax/internal/fetch.pb.h"
#include "web/url/origin_mapping.h"

namespace parallax::extractor {

// Reads a sitemap, a sitemap index, a list of URLs, or an RSS or Atom feed, under any layers of
// gzip. Any input is accepted. `deliver` gets one or more chunks of bounded size; the last has the
// outcome, less the status and fetch error.
void ReadSitemap(absl::string_view url, absl::string_view body,
                 const std::function<void(internal::SitemapChunk)>& deliver);

// Whether `body` starts as such a file does, and most of its first entries are URLs.
bool ListsUrls(absl::string_view url, absl::string_view body);

// Replaces the URLs of previews in `chunk` with production's.
void MapToProduction(const web::OriginMappings& previews, internal::SitemapChunk& chunk);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_H_
