#include "extractor/sitemap/sitemap.h"

#include <cstddef>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "extractor/sitemap/sitemap_bytes.h"
#include "extractor/sitemap/sitemap_chunker.h"
#include "extractor/sitemap/sitemap_xml.h"
#include "web/http/media_type.h"

namespace parallax::extractor {
namespace {

void AddLine(absl::string_view line, SitemapChunker& chunker) {
  const absl::string_view text = absl::StripAsciiWhitespace(line);
  if (!text.empty() && text[0] != '#') chunker.AddPage(line);
}

// This and `Read` return the parse error, or nothing.
std::string ReadLines(SitemapBytes& bytes, SitemapChunker& chunker) {
  std::string line;
  for (; !bytes.block().empty() && !chunker.full(); bytes.Advance()) {
    absl::string_view rest = bytes.block();
    while (true) {
      const size_t end = rest.find_first_of("\r\n");
      absl::StrAppend(
          &line, rest.substr(0, end).substr(0, SitemapChunker::kMaxUrlBytes + 1 - line.size()));
      if (end == absl::string_view::npos) break;
      AddLine(line, chunker);
      line.clear();
      rest.remove_prefix(end + 1);
    }
  }
  if (!bytes.cut_short()) AddLine(line, chunker);
  return chunker.has_valid_entry() ? "" : "it is neither XML nor a list of absolute URLs";
}

std::string Read(absl::string_view url, SitemapBytes& bytes, SitemapChunker& chunker) {
  if (bytes.block().empty()) return "it is empty";
  if (web::LooksLikeHtml(bytes.block())) return "it is an HTML page";
  return absl::StartsWith(bytes.block(), "<") ? ReadXmlSitemap(url, bytes, chunker)
                                              : ReadLines(bytes, chunker);
}

}  // namespace

void ReadSitemap(absl::string_view url, absl::string_view body,
                 const std::function<void(internal::SitemapChunk)>& deliver) {
  SitemapBytes bytes(body);
  SitemapChunker chunker(url, deliver);
  const std::string error = Read(url, bytes, chunker);
  chunker.Finish(bytes.count(), bytes.error().empty() ? error : bytes.error());
}

bool ListsUrls(absl::string_view url, absl::string_view body) {
  constexpr size_t kSampleBytes = size_t{64} << 10;
  bool lists_urls = false;
  ReadSitemap(url, body.substr(0, kSampleBytes), [&](const internal::SitemapChunk& chunk) {
    lists_urls = chunk.outcome().entry_count() > 2 * chunk.outcome().invalid_url_count();
  });
  return lists_urls;
}

void MapToProduction(const web::OriginMappings& previews, internal::SitemapChunk& chunk) {
  for (std::string& url : *chunk.mutable_sitemaps()) web::MapToProduction(previews, url);
  for (internal::SitemapUrl& file : *chunk.mutable_dated_sitemaps()) {
    web::MapToProduction(previews, *file.mutable_url());
  }
  for (internal::SitemapUrl& page : *chunk.mutable_pages()) {
    web::MapToProduction(previews, *page.mutable_url());
    for (v1::HreflangAttribute& alternate : *page.mutable_alternates()) {
      web::MapToProduction(previews, *alternate.mutable_href());
    }
  }
}

}  // namespace parallax::extractor
