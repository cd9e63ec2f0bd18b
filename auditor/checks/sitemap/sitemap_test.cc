#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/response_cases.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"
#include "runtime/facts/facts_version.h"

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

constexpr int kHour = 3600;
constexpr int kDay = 24 * kHour;
constexpr int kCrawled = 100 * kDay;

std::string Entry(absl::string_view url, int lastmod) {
  return absl::StrCat("pages { url: '", url, "' lastmod { seconds: ", lastmod, " } }");
}

std::string File(absl::string_view entries, absl::string_view name = "s") {
  return absl::StrCat("sitemap_chunks { url: '@/", name, "' outcome { status_code: 200 } ", entries,
                      "}");
}

S& Seen(S& site, absl::string_view path) {
  return site.Page(path).With(absl::StrCat("facts_version: ", runtime::kCurrentFacts,
                                           " observed_at { seconds: ", kCrawled, " }"));
}

S Listing(absl::string_view entries) {
  S site;
  return Seen(site, "/").Records(File(entries));
}

// Pages "/0" and on, of which the last may yet be changed, in a sitemap with `others` more.
S Dated(int pages, int lastmod, int text = 0, int others = 0) {
  S site;
  std::string entries;
  for (int i = 0; i < pages + others; ++i) {
    entries += Entry(absl::StrCat("@/", i), lastmod);
    if (i < pages) Seen(site, absl::StrCat("/", i)).Text(100, text);
  }
  return site.Records(File(entries));
}

void ExpectOfEntries(SiteCases& c) {
  c.Of("sitemap-missing");
  const auto unlisted = [](int pages, absl::string_view outcome) {
    S site;
    for (int i = 0; i < pages; ++i) site.Page(absl::StrCat("/", i));
    return site.Records(
        absl::StrCat("sitemap_chunks { url: '@/sitemap.xml' outcome {", outcome, "} }"));
  };
  const std::string absent = Status(404) + "guessed: true";
  c.Expect("Absent", unlisted(20, absent), "/");
  c.Expect("SmallSite", unlisted(19, absent));
  c.Expect("Declared", unlisted(20, Status(404)));
  c.Expect("Refused", unlisted(20, Status(403) + "guessed: true"), "?");
  c.Expect("NoSitemaps", unlisted(20, absent).Options("no_sitemaps: true"), "?");
  c.Expect("List", unlisted(20, absent).Options("list: true"), "?");

  const std::string local = Entry("http://localhost:3000/", 0);
  const std::string foreign = Entry("https://starter.example/", 0);
  const std::string children =
      "pages { url: '@/' alternates { href: 'http://localhost/' } alternates { href: "
      "'https://de.example/' } }";
  c.Of("sitemap-non-production-host");
  c.Expect("Localhost", Listing(local + Entry("http://10.0.0.1/", 0)), "/s");
  c.Expect("InAnIndex", Listing("sitemaps: 'http://localhost/1.xml'"), "/s");
  c.Expect("Staging", Listing(foreign).Options("audit { staging_hosts: 'starter.example' }"), "/s");
  c.Expect("Children", Listing(children));
  c.Expect("LocalSite", Listing(local).Started("site_name: 'localhost:3000'"), "?");

  c.Of("sitemap-foreign-host");
  c.Expect("OtherDomain", Listing(foreign), "/s");
  c.Expect("Subdomain", Listing(Entry("https://blog.shop.example/", 0)));
  c.Expect("NonProduction", Listing(local));
  c.Expect("Children", Listing(children));
  c.Expect("SameCrawl", Listing(foreign).Started("domains { names: 'starter.example' }"));
  c.Expect("TooManySites", Listing(foreign).Started("domains { too_many: true }"), "?");
  c.Expect("LocalSite", Listing(foreign).Started("site_name: '127.0.0.1'"), "?");

  const std::string a = Entry("@/a", 0);
  c.Of("sitemap-duplicate-url");
  c.Expect("Twice", Listing(a + a + a), "/s");
  c.Expect("InTwoChunks", Listing(a).Records(File(a + "index: 1")), "/s");
  c.Expect("ChunkArrivesTwice", Listing(a).Records(File(a)));
  c.Expect("InTwoFiles", Listing(a).Records(File(a, "t")));
  c.Expect("Hreflang", Listing("pages { url: '@/a' alternates { href: '@/a' } }"));
  c.Expect("Unreadable", S().Records("sitemap_chunks { url: '@/s' outcome { status_code: 500 } }"),
           "?");
}

void ExpectOfDates(SiteCases& c) {
  const std::string invalid =
      "pages { url: '@/a' invalid_lastmod: 'x' lastmod { seconds: 2000000000 } }";
  c.Of("sitemap-lastmod-invalid");
  c.Expect("Invalid", Listing(invalid), "/s");
  c.Expect("InAnIndex",
           Listing("sitemaps: '@/t' dated_sitemaps { url: '@/t' invalid_lastmod: 'x' }"), "/s");
  c.Expect("ValidOrNone", Listing(Entry("@/a", 1) + "pages { url: '@/b' }"));
  c.Expect("OlderFacts", S().Page("/").With("facts_version: 1").Records(File("")), "?");

  c.Of("sitemap-lastmod-future");
  c.Expect("TwoDaysOn", Listing(Entry("@/a", kCrawled + 2 * kDay)), "/s");
  c.Expect("TimeZone", Listing(Entry("@/a", kCrawled + 14 * kHour)));
  c.Expect("Invalid", Listing(invalid));

  c.Of("sitemap-lastmod-false");
  c.Expect("Rebuilt", Dated(5, kDay).After(Dated(5, 0)), "/s");
  c.Expect("FewPages", Dated(4, kDay).After(Dated(4, 0)));
  c.Expect("UnderHalfRevisited", Dated(5, kDay, 0, 6).After(Dated(11, 0)));
  c.Expect("OneReused", Dated(5, kDay).With("retrieval: RETRIEVAL_REUSED").After(Dated(5, 0)));
  c.Expect("OneRetitled", Dated(5, kDay).Both(Title("New")).After(Dated(5, 0)));
  c.Expect("NewTexts", Dated(5, kDay, 1).After(Dated(5, 0)));
  c.Expect("FirstCrawl", Dated(5, kDay), "?");

  c.Of("sitemap-lastmod-stale");
  const auto at = [](absl::string_view path, int text) {
    S site;
    return Seen(site, path).Text(100, text).Records(File(Entry(absl::StrCat("@", path), 0)));
  };
  c.Expect("Rewritten", Dated(1, 0, 1).After(Dated(1, 0)), "/s");
  c.Expect("Renewed", Dated(1, kDay, 1).After(Dated(1, 0)));
  c.Expect("SmallEdit", Dated(1, 0).Text(100, 0, 20).After(Dated(1, 0)));
  c.Expect("ShortText", Dated(1, 0, 1).After(Dated(1, 0).Text(49)));
  c.Expect("SameDay", Dated(1, kCrawled - kHour, 1).After(Dated(1, kCrawled - kHour)));
  c.Expect("NoLastmod", Dated(1, 0, 1).After(Listing("pages { url: '@/0' }")));
  c.Expect("HomePage", at("/", 1).After(at("/", 0)));
  c.Expect("Pagination", at("/page/2/", 1).After(at("/page/2/", 0)));
}

TEST(Sitemap, MustListTheIndexableLinkedPagesWithTrueDates) {
  SiteCases c("Sitemap");
  ExpectOfEntries(c);
  ExpectOfDates(c);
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
