#ifndef PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_XML_H_
#define PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_XML_H_

#include <string>

#include "absl/strings/string_view.h"
#include "extractor/sitemap/sitemap_bytes.h"
#include "extractor/sitemap/sitemap_chunker.h"

namespace parallax::extractor {

// Adds the entries of the sitemap, index or feed at `url` to `chunker`. Returns why it could not be
// read to its end, or nothing. No DTD is loaded and no declared entity is expanded.
std::string ReadXmlSitemap(absl::string_view url, SitemapBytes& bytes, SitemapChunker& chunker);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SITEMAP_SITEMAP_XML_H_
