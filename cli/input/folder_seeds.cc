#include "cli/input/folder_seeds.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "cli/input/folder_layout.h"
#include "cli/input/seed_url.h"
#include "extractor/process/parser_pool.h"
#include "extractor/sitemap/sitemap.h"
#include "fetcher/request/static_folder.h"
#include "web/encoding/charset.h"
#include "web/url/url.h"

namespace parallax::cli {
namespace {

using fetcher::StaticFolder;

constexpr size_t kSampledPages = 100;
constexpr size_t kSampledBytes = size_t{1} << 20;

// Some of the URLs that a folder's files name.
struct NamedUrls {
  // Those written with an origin.
  std::vector<std::string> canonicals;
  std::vector<std::string> links;
};

absl::StatusOr<NamedUrls> SamplePages(const StaticFolder& folder, const std::string& base_url,
                                      const std::vector<std::string>& pages,
                                      extractor::ParserPool& parsers) {
  NamedUrls named;
  for (size_t i = 0; i < pages.size(); i += 1 + pages.size() / kSampledPages) {
    const std::string html = folder.ReadFile(pages[i], kSampledBytes).value_or("");
    internal::ParseRequest request;
    request.set_url(UrlOfPage(base_url, pages[i]));
    request.set_encoding(std::string(web::SniffEncoding(html, "text/html")));
    ASSIGN_OR_RETURN(const internal::ParsedDocument document, parsers.Parse(request, html));
    for (const v1::CanonicalTag& tag : document.pass().canonicals()) {
      if (tag.has_url() && HasWebScheme(tag.written_href())) named.canonicals.push_back(tag.url());
    }
    if (v1::PageObservation seen; seen.ParseFromString(document.links())) {
      for (const v1::Link& link : seen.external_links()) named.links.push_back(link.href());
    }
  }
  return named;
}

// The name of the folder's sitemap, if it has one.
std::optional<std::string> FindSitemap(const StaticFolder& folder) {
  for (const char* name :
       {"/sitemap.xml", "/sitemap.xml.gz", "/sitemap-index.xml", "/sitemap_index.xml"}) {
    if (folder.ReadFile(name, 0)) return name;
  }
  return std::nullopt;
}

// The first pages that the sitemap lists, or for an index the sitemaps.
std::vector<std::string> SampleSitemap(const StaticFolder& folder, const std::string& name) {
  std::vector<std::string> urls;
  extractor::ReadSitemap(name, folder.ReadFile(name, kSampledBytes).value_or(""),
                         [&](const internal::SitemapChunk& chunk) {
                           for (const auto& page : chunk.pages()) urls.push_back(page.url());
                           urls.insert(urls.end(), chunk.sitemaps().begin(),
                                       chunk.sitemaps().end());
                         });
  return urls;
}

// Without a home page, the crawl starts from the files nearest the top.
std::vector<std::string> TopPages(std::vector<std::string> pages) {
  const auto depth = [](const std::string& name) { return std::ranges::count(name, '/'); };
  const auto top = depth(*std::ranges::min_element(pages, {}, depth));
  std::erase_if(pages, [&](const std::string& name) { return depth(name) > top; });
  return pages;
}

}  // namespace

absl::StatusOr<FolderBase> AddFolderSeeds(const std::string& path, const std::string& base_url,
                                          bool may_infer, v1::SubmitCrawlRequest& request) {
  ASSIGN_OR_RETURN(StaticFolder folder, StaticFolder::Open(path, base_url));
  const std::vector<std::string> pages = folder.ListPages();
  const std::optional<std::string> sitemap = FindSitemap(folder);
  const std::vector<std::string> listed =
      sitemap ? SampleSitemap(folder, *sitemap) : std::vector<std::string>();
  extractor::ParserPool parsers;
  ASSIGN_OR_RETURN(NamedUrls named, SamplePages(folder, base_url, pages, parsers));

  FolderBase base = {.url = base_url};
  std::optional<std::string> inferred;
  if (may_infer) inferred = InferBaseUrl(named.canonicals, pages);
  if (may_infer && !inferred) inferred = InferBaseUrl(listed, pages);
  if (inferred) {
    base = {.url = *std::move(inferred), .is_inferred = true};
    ASSIGN_OR_RETURN(folder, StaticFolder::Open(path, base.url));
    ASSIGN_OR_RETURN(named, SamplePages(folder, base.url, pages, parsers));
  }

  std::vector<std::string> urls = std::move(named.links);
  urls.insert(urls.end(), named.canonicals.begin(), named.canonicals.end());
  urls.insert(urls.end(), listed.begin(), listed.end());
  // A link alone may lack its slash by mistake, and so may the canonicals alone.
  base.omits_slash =
      OmitsSlashes(named.canonicals, base.url, pages) && OmitsSlashes(urls, base.url, pages);
  const Spelling spelling = {.omits_extension = OmitsExtensions(urls, base.url, pages),
                             .omits_slash = base.omits_slash};
  for (const std::string& name : pages) {
    request.add_file_urls(UrlOfPage(base.url, name, spelling));
  }
  ASSIGN_OR_RETURN(const web::Url home, web::Url::Parse(base.url));
  if (pages.empty() || folder.ReadFile("/index.html", 0) || folder.HasRuleFor(home)) {
    request.add_seeds(base.url);
  } else {
    for (const std::string& name : TopPages(pages)) {
      request.add_seeds(UrlOfPage(base.url, name, spelling));
    }
  }
  // At the root of a host, robots.txt and convention say which sitemaps count.
  if (sitemap && home.path() != "/") request.add_sitemaps(base.url + sitemap->substr(1));
  return base;
}

}  // namespace parallax::cli
