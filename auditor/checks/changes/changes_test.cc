#include <string>

#include "auditor/testing/observation_builder.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TEST(Changes, OnlyWhatGotWorseIsReported) {
  SiteCases c("Change between crawls");
  const auto was = [](const TestSite& earlier) { return S().After(earlier); };
  const auto a = [] { return S().Page("/a"); };
  c.Of("change-became-non-indexable");
  c.Expect("Noindex", was(a()).Page("/a").Noindex(), "/a");
  c.Expect("Disallowed", was(a()).Page("/a").Blocked(), "/a");
  c.Expect("LinkedAndGone", was(a()).Page("/", "/a").Status("/a", 404), "/a");
  c.Expect("UnlinkedAndGone", was(a()).Status("/a", 410), "/a:notice");
  c.Expect("RepeatedServerError", was(a()).Status("/a", 500).Options("retries: 2"), "/a");
  c.Expect("SingleServerError", was(a()).Status("/a", 500).Options("retries: 0"), "?");
  c.Expect("Moved", was(a()).Page("/b").From("/a"));
  c.Expect("NotRevisited", was(a()).Page("/"));
  c.Expect("UnreadBefore", was(S().Status("/a", 429)).Page("/a").Noindex(), "?");
  c.Expect("UnreadBeforeAndFineNow", was(S().Status("/a", 429)).Page("/a"));
  c.Expect("NeverWas", was(a().Noindex()).Page("/a").Noindex());

  c.Of("change-canonical");
  c.Expect("Elsewhere", was(a()).Page("/a").Both(Canonical("/b")), "/a");
  c.Expect("SelfAdded", was(a()).Page("/a").Both(Canonical("/a")));
  c.Expect("Respelt",
           was(a().Both(Canonical("/b"))).Page("/a").With("link_header: '</b>; rel=canonical'"));

  c.Of("change-content-drop");
  c.Expect("Half", was(a().Text(100)).Page("/a").Text(50), "/a");
  c.Expect("AnotherFactsVersion", was(a().Text(100)).Page("/a").Text(50).With("facts_version: 2"),
           "?");
  c.Expect("FirstCrawl", a().Text(50), "?");
  c.Expect("LessThanHalf", was(a().Text(100)).Page("/a").Text(51));
  c.Expect("WasShort", was(a().Text(99)).Page("/a"));
  c.Expect("FailedRender",
           was(a().Rendered().Text(200)).Page("/a").Unrendered(v1::RENDER_STATUS_FAILED), "?");
  c.Expect("RenderedAgainstRaw", was(a().Rendered().Text(200)).Page("/a").Text(10), "?");

  c.Of("change-became-js-dependent");
  const auto shell = [](TestSite site) { return site.Page("/a").Rendered().Text(200); };
  c.Expect("NowAShell",
           shell(was(
               a().Text(200).Rendered().Text(200).With("render_facts { shared_word_count: 200 }"))),
           "/a");
  c.Expect("AlwaysWas", shell(was(shell(S()))));
  c.Expect("NoEarlierRender", shell(was(a().Text(200))), "?");

  c.Of("change-robots-access");
  c.Expect("Training", was(a().Allowed("GPTBot")).Page("/a").Blocked("GPTBot"), "/robots.txt");
  c.Expect("Search", was(a().Allowed("Bingbot")).Page("/a").Blocked("Bingbot"),
           "/robots.txt:error");
  c.Expect("SameAccess", was(a().Allowed().Blocked("CCBot")).Page("/a").Allowed().Blocked("CCBot"));
  c.Expect("UnknownBefore", was(a()).Page("/a").Blocked());
  c.Expect("UnknownNow", was(a().Allowed()).Page("/a"));

  c.Of("change-redirect-lost");
  const auto moved = [](int status = 301) { return S().Page("/new").From("/old", status); };
  c.Expect("NotFound", was(moved()).Status("/old", 404), "/old");
  c.Expect("WasTemporary", was(moved(302)).Status("/old", 404));
  c.Expect("Restored", was(moved()).Page("/old"));
  c.Expect("TargetIsGone", was(moved()).Status("/new", 404).From("/old"));
  c.Expect("WasBroken", was(S().Status("/new", 404).From("/old")).Status("/old", 404));
  c.Expect("Refused", was(moved()).Status("/old", 429), "?");

  c.Of("change-became-orphan");
  const auto linked = [&](const char* path = "/a") {
    return was(S().Page("/", "/hub").Page("/hub", path).Page(path)).Page("/", "/hub");
  };
  c.Expect("Unlinked", linked().Page("/hub").Page("/a"), "/a");
  c.Expect("SourceIsGone", linked().Status("/hub", 404).Page("/a"), "/a");
  c.Expect("StillLinked", linked().Page("/hub", "/a").Page("/a"));
  c.Expect("NeverLinked", was(a()).Page("/a"));
  c.Expect("Seed", linked().Page("/hub").Page("/a").With("discovery: DISCOVERY_SEED"));
  c.Expect("Removed", linked().Page("/hub").Status("/a", 404));
  c.Expect("Redirected", linked().Page("/hub").Page("/b").From("/a"));
  c.Expect("Pagination", linked("/l?page=2").Page("/hub").Page("/l?page=2"));
  c.Expect("SourceFailed", linked().Status("/hub", 503).Page("/a"), "?");
  c.Expect("Incomplete", linked().Page("/hub").Page("/a").Incomplete(), "?");

  c.Of("change-became-indexable");
  const char* const ignore_noindex = "audit { ignore_noindex: true }";
  c.Expect("WasNoindex", was(a().Noindex()).Page("/a"), "/a");
  c.Expect("New", was(S().Page("/")).Page("/a"));
  c.Expect("Recovered", was(S().Status("/a", 500).Noindex()).Page("/a"));
  c.Expect("IgnoredNow", was(a().Noindex()).Page("/a").Options(ignore_noindex), "?");
  c.Expect("IgnoredBefore", was(a().Noindex().Options(ignore_noindex)).Page("/a"), "?");

  c.Of("change-sitemap-shrank");
  const auto paths = [](int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += " /" + std::to_string(i);
    return all;
  };
  const auto listed = [&](int count) { return was(S().Sitemap(paths(count))); };
  c.Expect("UnderHalf", listed(20).Sitemap(paths(9)), "/sitemap.xml");
  c.Expect("Half", listed(20).Sitemap(paths(10)));
  c.Expect("WasSmall", listed(19).Sitemap(paths(1)));
  c.Expect("MovedToAnotherFile", listed(20).Sitemap(paths(9)).Records(
                                     "sitemap_chunks { url: '@/b.xml' pages { url: '@/9' } }"));
  c.Expect("Unreadable", listed(20).Records("sitemap_chunks { outcome { status_code: 500 } }"),
           "?");
  c.Expect("NotRead", listed(20).Options("no_sitemaps: true"), "?");

  c.Of("change-metadata");
  const auto changed = [&](const std::string& before, const std::string& now) {
    return was(a().Both(before)).Page("/a").Both(now);
  };
  const std::string product = JsonLd(R"({"@type": "Product"})");
  const std::string both = JsonLd(R"({"@graph": [{"@type": "Event"}, {"@type": "Product"}]})");
  const std::string en = Hreflang("en", "/a");
  const std::string de = Hreflang("de", "/de");
  c.Expect("Title", changed(Title("A"), Title("B")), "/a");
  c.Expect("Description", changed(Description("A"), ""), "/a");
  c.Expect("Heading", changed("h1s: 'A'", "h1s: 'B'"), "/a");
  c.Expect("TypeLost", changed(both, product), "/a");
  c.Expect("AlternateLost", changed(en + de, en), "/a");
  c.Expect("Additions", changed(product + en, both + en + de));
  c.Expect("WhitespaceAndOrder", changed(Title("A B") + en + de, Title("A  B") + de + en));
  c.Expect("BodyAlone", was(a().Text(100)).Page("/a").Text(100, 1));
}

}  // namespace
}  // namespace parallax::auditor
