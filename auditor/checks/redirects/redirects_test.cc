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

TEST(Redirects, LoopsAndChainsAreToldApart) {
  const std::string loop = Hops(10) + Error("REDIRECT_LOOP");
  const std::string home = "https://shop.example/";
  ExpectOutcomes("redirect-loop",
                 {{"endless", Page(loop), "error"},
                  {"cookie bounce", Page(Via({home, home + "set", home})), kPasses}});
  ExpectOutcomes("redirect-chain", {{"two hops", Page(Hops(2)), "notice"},
                                    {"three hops", Page(Hops(3)), "notice"},
                                    {"four hops", Page(Hops(4)), "warning"},
                                    {"one hop, as to https", Page(Hops(1)), kPasses},
                                    {"loop", Page(loop), kPasses}});
}

TEST(Redirects, AreReportedOnTheRequestedUrlWithTheirChain) {
  const Verdicts verdicts = Page(Hops(1) + Status(404));
  ASSERT_EQ(verdicts.found.size(), 1);
  EXPECT_EQ(verdicts.found[0].finding.url(), "https://shop.example/0");
  EXPECT_EQ(verdicts.found[0].finding.evidence().at("chain"),
            "https://shop.example/0 (301) → https://shop.example/1 (404)");
}

TEST(Redirects, MustEndInAPage) {
  const std::string abroad = Via({"https://shop.example/out", "https://other.example/"});
  ExpectOutcomes("redirect-broken",
                 {{"4xx", Page(Hops(1) + Status(404)), "error"},
                  {"5xx", Page(Hops(2) + Status(502)), "error"},
                  {"gone abroad", Page(abroad + Status(410)), "error"},
                  {"no Location", Page(Status(302)), "error"},
                  {"followed", Page(Hops(1)), kPasses},
                  {"no redirect", Page(Status(404)), kPasses},
                  {"304", Page(Status(304)), kPasses},
                  {"login", Page(Hops(1) + Status(401)), kPasses},
                  {"refused abroad", Page(abroad + Status(403)), kNotEvaluated},
                  {"rate limit", Page(Hops(1) + Status(429)), kNotEvaluated},
                  {"unfetched", Page(Hops(1) + Error("BLOCKED_BY_ROBOTS")), kNotEvaluated}});
}

TEST(Redirects, MustStayOnHttps) {
  const std::string secure = "https://shop.example/a";
  const std::string plain = "http://shop.example/a/";
  ExpectOutcomes("redirect-https-downgrade",
                 {{"at the end", Page(Via({secure, plain})), "error"},
                  {"on the way", Page(Via({secure, plain, secure + "/"})), "error"},
                  {"when leaving", Page(Via({secure, "http://other.example/"})), "error"},
                  {"upgrade", Page(Via({plain, secure})), kPasses},
                  {"abroad", Page(Via({secure, "https://other.example/", "http://other.example/"})),
                   kPasses}});
}

TEST(Redirects, AreJudgedByWhereTheyLead) {
  SiteCases c("Redirects");
  const auto link = [] { return S().Page("/", "/a"); };
  c.Of("link-to-redirect");
  c.Expect("Permanent", link().Page("/b").From("/a", 308), "/a");
  c.Expect("Temporary", link().Page("/b").From("/a", 302));
  c.Expect("Login", link().Page("/account/login?next=a").From("/a"));
  c.Expect("Outbound", link().Page("https://b.example/").From("/a"));
  c.Expect("CookieBounce", link().Page("/a").From("/a"));
  c.Expect("Broken", link().Status("/b", 404).From("/a"));

  c.Of("link-to-temporary-redirect");
  const auto temporary = [](const char* from, const char* to) {
    return S().Page("/start", from).Page(to).From(from, 307);
  };
  c.Expect("Temporary", temporary("/offer", "/sale"), "/offer");
  c.Expect("AddsASlash", temporary("/offer", "/offer/"), "/offer");
  c.Expect("Permanent", link().Page("/b").From("/a"));
  c.Expect("ToANoindexPage", temporary("/offer", "/sale").Noindex());
  c.Expect("HomePage", temporary("/", "/welcome"));
  c.Expect("Login", temporary("/account", "/login?next=account"));
  c.Expect("Language", temporary("/offer", "/pt-br/offer/"));
  c.Expect("LanguageSwitch", temporary("/set-language/de", "/angebot"));
  c.Expect("CookieBounce", temporary("/offer", "/offer"));
  c.Expect("CookieTest", temporary("/offer", "/offer?cookies=1"));
  c.Expect("Outbound", temporary("/offer", "https://b.example/sale"));

  c.Of("redirect-client-side");
  const auto leaves = [] {
    return S().Page("/a").With("client_redirect: '@/b' render_facts { navigated_away: true }");
  };
  c.Expect("ByScript", leaves().Page("/b"), "/a");
  c.Expect("ToAnUnfetchedUrl", leaves(), "/a");
  c.Expect("ToARealNotFound", leaves().Status("/b", 404));
  c.Expect("OnlyHistoryChanges", S().Page("/a").Rendered());
}

}  // namespace
}  // namespace parallax::auditor
