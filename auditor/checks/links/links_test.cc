#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"
#include "web/url/fragment.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

std::string Anchor(const char* name) {
  const uint32_t hash = web::AnchorHash(name);
  return absl::StrCat("link_details { anchor_hashes: '",
                      absl::CEscape({reinterpret_cast<const char*>(&hash), sizeof hash}), "' }");
}

void ExpectHrefVerdicts(SiteCases& c) {
  c.Of("link-fragment-broken");
  const auto to = [](const std::string& fragments, const std::string& path = "/a") {
    return S().Page("/", path).Both("link_details { fragment_links { url: '@" + path +
                                    "' fragments: '" + fragments + "' } }");
  };
  c.Expect("OneForEachFragment", to(R"(x\ny\nz\n%7A)").Page("/a").Both(Anchor("x")).OfThisVersion(),
           "/a /a");
  c.Expect("OnItsOwnPage", to("x", "/").OfThisVersion(), "/");
  c.Expect("Decoded", to("caf%C3%A9").Page("/a").Both(Anchor("café")).OfThisVersion());
  c.Expect("AsWritten", to("a%20b").Page("/a").Both(Anchor("a%20b")).OfThisVersion());
  c.Expect("InEitherPass",
           to(R"(x\ny)").Page("/a").Both(Anchor("x")).Rendered(Anchor("y")).OfThisVersion());
  c.Expect("AfterARedirect", to("x").Page("/b").Both(Anchor("x")).From("/a").OfThisVersion());
  c.Expect("NotHtml", to("x").Status("/a", 200).OfThisVersion());
  c.Expect("BrokenTarget", to("x").Status("/a", 404).OfThisVersion());
  c.Expect("Unrendered", to("x").Page("/a").Unrendered().OfThisVersion(), "?");
  c.Expect("CutAnchors", to("x").Page("/a").With("omitted: 'anchorHashes'").OfThisVersion(), "?");
  c.Expect("Unfetched", to("x").OfThisVersion(), "?");
  c.Expect("OlderFacts", to("x").Page("/a"), "?");

  c.Of("link-internal-nofollow");
  const auto nofollow = [](const std::string& more = "") {
    return S().Page("/").With("internal_links { href: '@/a' rel: 'nofollow' " + more + "}");
  };
  c.Expect("Indexable", nofollow().Page("/a"), "/a");
  c.Expect("Noindex", nofollow().Page("/a").Noindex());
  c.Expect("Unfetched", nofollow(), "?");
  c.Expect("Ugc", nofollow("rel: 'ugc'").Page("/a"));
  c.Expect("Sponsored", nofollow("rel: 'sponsored'").Page("/a"));
  c.Expect("ToItself", S().Page("/a").With("internal_links { href: '@/a' rel: 'nofollow' }"));

  c.Of("link-malformed");
  const auto slip = [](const std::string& url = "url: '@/undefined'") {
    return S().Page("/").Both("link_details { malformed_links { written_href: 'undefined' " + url +
                              " } }");
  };
  c.Expect("BrokenTarget", slip().Status("/undefined", 404).OfThisVersion(), "/");
  c.Expect("Unparsable", slip("").OfThisVersion(), "/");
  c.Expect("LiveTarget", slip().Page("/undefined").OfThisVersion());
  c.Expect("Unrendered", slip().Unrendered().OfThisVersion(), "?");
  c.Expect("GoneAfterRendering", slip().Rendered().OfThisVersion());
}

void ExpectIsolationVerdicts(SiteCases& c) {
  c.Of("page-dead-end");
  const auto leaf = [](const char* links = "") { return S().Page("/", "/a").Page("/a", links); };
  c.Expect("NoLinks", leaf(), "/a");
  c.Expect("OnlyToItselfAndAbroad", leaf("/a https://b.example/").Options("check_external: true"),
           "/a");
  c.Expect("LinkByScript", leaf("js:/"));
  c.Expect("Unrendered", leaf().Unrendered(), "?");
  c.Expect("NotHtml", S().Page("/", "/a").Status("/a", 200));
  c.Expect("SiteOfOnePage", S().Page("/"));
  c.Expect("ListOfOnePage", S().Page("/").Options("list: true"), "?");

  c.Of("page-linked-only-from-non-indexable");
  const auto via = [](const char* path) {
    return S().Page("/a").Page("/", path).Page(path, "/ /a");
  };
  c.Expect("Noindex", via("/tags").Noindex(), "/a");
  c.Expect("Canonicalised", via("/copy").Both(Canonical("/")), "/a");
  c.Expect("AlsoFromAnIndexablePage", via("/tags").Noindex().Page("/b", "/a"));
  c.Expect("AlsoThroughARedirect",
           via("/tags").Noindex().Page("/b", "/old").Page("/a").From("/old"));
  c.Expect("FromPagination", via("/blog/page/2").Noindex());
  c.Expect("NoLinksAtAll", S().Page("/").Noindex().Page("/a"));
  c.Expect("Incomplete", via("/tags").Noindex().Incomplete(), "?");

  c.Of("page-island");
  const auto pair = [] {
    return S().Page("/a", "/b /").Page("/b", "/a /c").Page("/c", "/").Page("/");
  };
  c.Expect("WithoutWhatItOnlyLeadsTo", pair(), "/a /b");
  c.Expect("ARingThroughARedirectAndANoindexPage",
           S().Page("/")
               .Page("/a", "/old")
               .Page("/b", "/n")
               .From("/old")
               .Page("/n", "/a")
               .Noindex()
               .Page("/in", "/a"),
           "/a /b");
  c.Expect("Two", pair().Page("/x", "/y /a").Page("/y", "/x"), "/a /b /x /y");
  c.Expect("Reached", pair().With("internal_links { href: '@/b' }"));
  c.Expect("ByHreflang", pair().Both(Hreflang("de", "/a")));
  c.Expect("OneListing", S().Page("/").Page("/l/", "/l/page/2/").Page("/l/page/2/", "/l/"));
  c.Expect("Unrendered", pair().Unrendered(), "?");
  c.Expect("Incomplete", pair().Incomplete(), "?");
}

TEST(Links, AreJudgedAsTheyAreWritten) {
  const auto page = [] { return Observed().With(WithCurrentFacts()); };
  const auto vague = [&](const std::string& text) {
    return page().Rendered("link_details { vague_links { url: 'https://shop.example/a' text: '" +
                           text + "' } }");
  };
  ExpectOutcomes("link-anchor-empty",
                 {{"nameless", VerdictsOn(vague("").Links(1, "/a")), "notice"},
                  {"generic", VerdictsOn(vague("More").Links(1, "/a")), kPasses},
                  {"external", VerdictsOn(vague("")), kPasses},
                  {"older facts", VerdictsOn(Observed()), kNotEvaluated}});
  ExpectOutcomes("link-anchor-generic",
                 {{"generic", VerdictsOn(vague("More").Links(1, "/a")), "notice"},
                  {"nameless", VerdictsOn(vague("").Links(1, "/a")), kPasses}});
  const auto link = [&](const std::string& href, const std::string& list = "internal") {
    return VerdictsOn(page().With(list + "_links { href: '" + href + "' }"));
  };
  ExpectOutcomes(
      "link-http-on-https",
      {{"own host", link("http://www.shop.example/a"), "warning"},
       {"other host", link("http://blog.shop.example/a"), kPasses},
       {"http page",
        VerdictsOn(page().With(
            "url: 'http://shop.example/' internal_links { href: 'http://shop.example/a' }")),
        kPasses}});
  ExpectOutcomes(
      "link-tracking-parameters",
      {{"several", VerdictsOn(page().Links(3, "/a?x=#&utm_source=menu")), "notice"},
       {"click id", link("https://shop.example/?gclid=1"), "notice"},
       {"other parameters", link("https://shop.example/utm_a?ref=utm_b&no_gclid=1"), kPasses},
       {"gone after rendering", VerdictsOn(page().Links(1, "/?utm_a=b", "is_raw_only: true")),
        kPasses},
       {"to itself", VerdictsOn(Observed("/?utm_a=b").Links(1, "/?utm_a=b")), kPasses},
       {"external", link("https://b.example/?utm_source=shop", "external"), kPasses}});
  ExpectOutcomes(
      "url-session-id",
      {{"query", link("https://shop.example/?a=b&SID=0123456789abcdef"), "warning"},
       {"path", link("https://shop.example/a;jsessionid=0123456789abcdef"), "warning"},
       {"short", link("https://shop.example/?sid=0123456789abcde&b=c"), kPasses},
       {"other name", link("https://shop.example/?classid=0123456789abcdef"), kPasses},
       {"external", link("https://b.example/?sid=0123456789abcdef", "external"), kPasses}});
  ExpectOutcomes(
      "page-nofollow",
      {{"tag", VerdictsOn(page().Both(Robots("nofollow"))), "warning"},
       {"header", VerdictsOn(page().With("x_robots_tag_lines: 'nofollow'")), "warning"},
       {"noindex", VerdictsOn(page().Both(Robots("none"))), kPasses},
       {"preview", VerdictsOn(page().Both(Robots("none")), "ignore_noindex: true"), kNotEvaluated},
       {"one link", VerdictsOn(page().Links(1, "/a", "rel: 'nofollow'")), kPasses},
       {"other bot", VerdictsOn(page().Both(Robots("nofollow", "bingbot"))), kPasses},
       {"one pass", VerdictsOn(page().Rendered(Robots("nofollow"))), kPasses}});
}

TEST(Links, MustLeadToPagesAndReachThemAll) {
  SiteCases c("Links");
  ExpectHrefVerdicts(c);
  ExpectIsolationVerdicts(c);
  const auto link = [] { return S().Page("/", "/a"); };
  c.Of("pagination-target-broken");
  const auto next = [](const char* url) {
    return S()
        .Page("/")
        .With("facts_version: 4")
        .Both(absl::StrCat("link_tags { rel: 'next' url: '", url, "' }"));
  };
  const auto next_answers = [&](int status) {
    return next("@/2").Records(Probe(
        "@/2", absl::StrCat("request { purpose: PROBE_PURPOSE_RESOURCE } status_code: ", status)));
  };
  c.Expect("Itself", next("@/"), "/");
  c.Expect("Requested", next_answers(404), "/");
  c.Expect("Crawled", next("@/2").Status("/2", 410).With("facts_version: 4"), "/");
  c.Expect("FirstPage", next_answers(200));
  c.Expect("NoTags", S().Page("/").With("facts_version: 4"));
  c.Expect("Unfetched", next("@/2"), "?");

  c.Of("link-internal-broken");
  c.Expect("OncePerTarget", S().Page("/", "/a /x").Page("/a", "/x").Status("/x", 404), "/x");
  c.Expect("FromAScript", S().Page("/", "js:/x").Status("/x", 410), "/x");
  c.Expect("KnownAsTheEndOfARedirect", link().Status("/a", 404).From("/old"), "/a");
  c.Expect("RedirectToAnError", link().Status("/x", 404).From("/a"));
  c.Expect("Cloudflare", S().Page("/", "/cdn-cgi/l/e").Status("/cdn-cgi/l/e", 404));
  c.Expect("InTheSpellingThatWasRequested", S().Page("/", "/%7Ea /%7ea").Status("/~a", 404), "/~a");
  c.Expect("InAnotherSpelling", S().Page("/", "/caf%C3%A9").Status("/caf%c3%a9", 404),
           "/caf%c3%a9");
  c.Expect("Login", link().Status("/a", 401));
  c.Expect("RateLimit", link().Status("/a", 429), "?");
  c.Expect("Challenge", link().Status("/a", 403).With("bot_challenge: true"), "?");
  c.Expect("Unfetched", link(), "?");
  c.Expect("Unlinked", S().Page("/").Status("/x", 404));
  c.Expect("Off", link().Status("/a", 404).Options(
                      "audit { checks { key: 'link-internal-broken' value { off: true } } }"));

  c.Of("link-external-broken");
  const auto probed = [](const char* fields) {
    return S()
        .Page("/", "https://b.example/")
        .Options("check_external: true")
        .Records(Probe("https://b.example/", fields));
  };
  c.Expect("NotFound", probed("status_code: 404"), "https://b.example/");
  c.Expect("Gone", probed("status_code: 410"), "https://b.example/");
  c.Expect("NoSuchHost",
           probed("fetch_error: 'dns' "
                  "fetch_error_kind: FETCH_ERROR_KIND_DNS no_such_host: true"),
           "https://b.example/");
  c.Expect("Alive", probed("status_code: 200"));
  for (const char* status : {"401", "403", "405", "429", "999"}) {
    c.Expect(status, probed(absl::StrCat("status_code: ", status).c_str()), "?");
  }
  c.Expect("Timeout",
           probed("fetch_error: 'timeout' "
                  "fetch_error_kind: FETCH_ERROR_KIND_TIMEOUT"),
           "?");
  c.Expect("NotAskedFor", S().Page("/", "https://b.example/"), "?");

  c.Of("page-reachable-only-via-js");
  const auto menu = [] {
    return S().Page("/", "/a js:/js").Page("/js", "/behind").Page("/behind");
  };
  c.Expect("AndWhatLiesBehind", menu().Page("/a"), "/behind /js");
  c.Expect("ThroughARedirect", S().Page("/", "js:/old").Page("/new").From("/old"), "/new");
  c.Expect("RawPath", menu().Page("/a", "/js"));
  c.Expect("RawPathThroughARedirect", menu().Page("/js", "/behind").From("/a"));
  c.Expect("RawPathThroughARefresh", menu().Page("/a").With("client_redirect: '@/js'"));
  c.Expect("Noindex", S().Page("/", "js:/js").Page("/js").Noindex());
  c.Expect("Incomplete", menu().Page("/a").Incomplete(), "?");
  c.Expect("Excludes", menu().Options("exclude: 'a'"), "/behind /js");
  c.Expect("UnreadPage", menu().Status("/a", 429), "/behind /js ?");
  c.Expect("CutLinks", menu().Page("/a").With("omitted: 'internalLinks'"), "/behind /js");

  c.Of("page-too-deep");
  const auto chain = [] {
    return S().Page("/", "/1").Page("/1", "/2").Page("/2", "/3").Page("/3", "/4");
  };
  const auto deep = [&] { return chain().Page("/4", "/5").Page("/5"); };
  c.Expect("Five", deep(), "/5");
  c.Expect("BesideAFailedRender", deep().Page("/f").Unrendered(v1::RENDER_STATUS_FAILED), "/5 ?");
  c.Expect("RedirectHops", chain().Page("/moved").From("/4"));
  c.Expect("ShortcutFoundLate", deep().With("depth: 5").Page("/1", "/2 js:/5"));
  c.Expect("List", deep().Options("list: true"), "?");
  c.Expect("Incomplete", deep().Incomplete(), "?");
  c.Expect("NoHome", S().Page("/a").With("discovery: DISCOVERY_SEED"), "?");
  c.Expect("OwnLimit", deep().Options(R"(audit { checks { key: 'page-too-deep' value {
                                        thresholds { key: 'max_depth' value: 3 } } } })"),
           "/4 /5");
}

TEST(Links, AVerdictCountsTheFailedBlockedAndExcludedPages) {
  const Verdicts verdicts = S().Page("/", "/failed /blocked /excluded")
                                .Status("/failed", 500)
                                .Status("/blocked", 0)
                                .With("fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS")
                                .Page("/orphan")
                                .Sitemap("/orphan")
                                .Run("/no/such/folder")
                                .verdicts;
  const auto orphan = std::ranges::find_if(verdicts.found, [](const Verdicts::Found& found) {
    return found.finding.check_id() == "sitemap-orphan";
  });
  ASSERT_NE(orphan, verdicts.found.end());
  EXPECT_EQ(orphan->finding.evidence().at("unreadPages"), "3");
}

}  // namespace
}  // namespace parallax::auditor
