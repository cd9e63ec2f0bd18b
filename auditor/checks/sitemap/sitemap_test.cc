#include <string>

#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/response_cases.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TEST(SitemapFiles, DeclaredOnesMustBeReadable) {
  const std::string read = Status(200) + "entry_count: 3 ";
  const std::string html = Status(200) + "parse_error: 'it is an HTML page' ";
  const std::string guessed = "guessed: true ";
  ExpectOutcomes("sitemap-unreadable",
                 {{"404", SitemapFile(Status(404)), "error"},
                  {"network", SitemapFile(Error("DNS")), "error"},
                  {"HTML", SitemapFile(html), "error"},
                  {"syntax", SitemapFile(read + "parse_error: 'XML error'"), "error"},
                  {"relative URLs", SitemapFile(read + "invalid_url_count: 1"), "error"},
                  {"guessed, broken", SitemapFile(guessed + read + "parse_error: 'XML'"), "error"},
                  {"read in any format", SitemapFile(read), kPasses},
                  {"guessed, absent", SitemapFile(guessed + Status(404)), kPasses},
                  {"guessed, catch-all page", SitemapFile(guessed + html), kPasses},
                  {"rate limit", SitemapFile(Status(429)), kNotEvaluated},
                  {"closed to us", SitemapFile(Error("BLOCKED_BY_ROBOTS")), kNotEvaluated}});
}

TEST(SitemapFiles, EachHasItsOwnLimits) {
  const std::string full = Status(200) + "entry_count: 50000 ";
  ExpectOutcomes("sitemap-over-limit",
                 {{"entries", SitemapFile(Status(200) + "entry_count: 50001"), "error"},
                  {"bytes", SitemapFile(full + "byte_count: 52428801"), "error"},
                  {"at both limits", SitemapFile(full + "byte_count: 52428800"), kPasses}});
}

TEST(Sitemap, MustListTheIndexableLinkedPages) {
  SiteCases c("Sitemap");
  const auto listed = [] { return S().Sitemap("/ /a").Page("/"); };
  c.Of("sitemap-url-not-indexable");
  c.Expect("NotFound", listed().Status("/a", 404), "/a");
  c.Expect("Noindex", listed().Page("/a").Noindex(), "/a");
  c.Expect("Disallowed", listed().Page("/a").Blocked(), "/a");
  c.Expect("Redirected", listed().Page("/b").From("/a"), "/a:warning");
  c.Expect("Canonicalised", listed().Page("/a").Both(Canonical("/")), "/a:warning");
  c.Expect("CanonicalInAnotherSpelling", S().Sitemap("/%7ea").Page("/~a").Both(Canonical("/%7Ea")));
  c.Expect("Unfetched", listed(), "?");
  c.Expect("RateLimit", listed().Status("/a", 429), "?");

  c.Of("sitemap-orphan");
  c.Expect("LinkedOnlyByItself", listed().Page("/a", "/a /"), "/a");
  c.Expect("LinkedByScript", listed().Page("/a").Page("/b", "js:/a"));
  c.Expect("LinkedThroughARedirect",
           listed().Page("/a").Page("/b", "/old").Page("/a").From("/old"));
  c.Expect("Seed", listed().Page("/a").With("discovery: DISCOVERY_SEED"));
  c.Expect("EndOfASeedsRedirect", S().Sitemap("/a").Page("/a").From("/"));
  c.Expect("Incomplete", listed().Page("/a").Incomplete(), "?");
  c.Expect("Prefix", listed().Page("/a").Options("scope: SCOPE_PREFIX"), "/a");
  c.Expect("UnrenderedScripts", listed().Unrendered().Page("/a"), "?");

  c.Of("sitemap-page-absent");
  const auto linked = [] { return S().Page("/", "/a").Page("/a"); };
  c.Expect("Unlisted", linked().Sitemap("/"), "/a");
  c.Expect("NoSitemap", linked());
  c.Expect("Noindex", linked().Noindex().Sitemap("/"));
  c.Expect("UnreadableSitemap",
           linked().Sitemap("/").Records("sitemap_chunks { outcome { status_code: 500 } }"), "?");
  c.Expect("Pagination", S().Page("/", "/page/2/").Page("/page/2/").Sitemap("/"));
  c.Expect("ListedByItsOldUrl", linked().Page("/a").From("/old").Sitemap("/ /old"));
}

}  // namespace
}  // namespace parallax::auditor
