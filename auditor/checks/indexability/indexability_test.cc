#include <string>

#include "auditor/checks/all_checks.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/response_cases.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TEST(Indexability, OnlySeedsAreClientErrors) {
  ExpectOutcomes("http-client-error",
                 {{"seed", Page(kSeed + Status(404)), "error"},
                  {"linked URL", Page(Status(404)), kPasses},
                  {"broken redirect", Page(kSeed + Status(404) + Hops(1)), kPasses},
                  {"rate limit", Page(kSeed + Status(429)), kNotEvaluated},
                  {"challenge", Page(kSeed + Status(403) + kChallenge), kNotEvaluated}});
}

TEST(Indexability, ServerErrorsAreTheSitesOwn) {
  const std::string abroad = Via({"https://shop.example/out", "https://other.example/"});
  ExpectOutcomes("http-server-error",
                 {{"5xx", Page(Status(503)), "error"},
                  {"network", Page(Error("TIMEOUT")), "error"},
                  {"network after a redirect", Page(Error("CONNECT") + Hops(1)), "error"},
                  {"last try worked", Page(Status(200)), kPasses},
                  {"broken redirect", Page(Status(500) + Hops(1)), kPasses},
                  {"loop", Page(Error("REDIRECT_LOOP") + Hops(10)), kPasses},
                  {"another site", Page(Error("DNS") + abroad), kPasses},
                  {"our fault", Page(Error("INTERNAL")), kNotEvaluated},
                  {"our guard", Page(Error("BLOCKED_ADDRESS")), kNotEvaluated},
                  {"no robots.txt", Page(Error("ROBOTS_UNREACHABLE")), kNotEvaluated},
                  {"challenge", Page(Status(503) + kChallenge), kNotEvaluated}});
}

TEST(Indexability, AServerErrorSaysWhereItsUrlWasFound) {
  const Verdicts verdicts = Page(Status(500) + " referrer_url: 'https://shop.example/jobs'");
  const auto error = std::ranges::find(verdicts.found, "http-server-error",
                                       [](const auto& found) { return found.finding.check_id(); });
  ASSERT_NE(error, verdicts.found.end());
  EXPECT_EQ(error->finding.evidence().at("foundOn"), "https://shop.example/jobs");
}

TEST(Indexability, RobotsTxtMustAnswer) {
  ExpectOutcomes("robots-txt-unreachable",
                 {{"5xx", RobotsFile(Status(500)), "error"},
                  {"429", RobotsFile(Status(429)), "error"},
                  {"network",
                   RobotsFile("fetch_error: 'tls: expired' "
                              "fetch_error_kind: FETCH_ERROR_KIND_TLS"),
                   "error"},
                  {"404", RobotsFile(Status(404)), kPasses},
                  {"403", RobotsFile(Status(403)), kPasses},
                  {"our guard",
                   RobotsFile("fetch_error: 'blocked-address' "
                              "fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_ADDRESS"),
                   kNotEvaluated}});
  EXPECT_EQ(RobotsFile(Status(500)).found.at(0).finding.url(), "https://shop.example/robots.txt");
}

TEST(Indexability, RobotsTxtMustBeReadWhole) {
  const std::string rules = R"(User-agent: *\nDisallow: /a\n)";
  ExpectOutcomes(
      "robots-txt-invalid",
      {{"HTML", RobotsFile(Body(R"(<!doctype html>\nDisallow: /)")), "warning"},
       {"too large", RobotsFile(Body(rules) + "truncated: true"), "warning"},
       {"redirects", RobotsFile(Status(301) + "too_many_redirects: true"), "warning"},
       {"no agent", RobotsFile(Body(R"(Disallow: /\n)" + rules)), "warning"},
       {"noindex", RobotsFile(Body(rules + "Noindex: /b")), "warning"},
       {"two faults", RobotsFile(Body(R"(Allow: /\nnoindex: /b)")), "warning warning"},
       {"empty", RobotsFile(Body("")), kPasses},
       {"absent", RobotsFile(Status(404)), kPasses},
       {"byte-order mark", RobotsFile(Body("\uFEFF" + rules)), kPasses},
       {"text sent as HTML", RobotsFile(Body(rules) + "content_type: 'text/html'"), kPasses},
       {"extensions", RobotsFile(Body(R"(Crawl-delay: 1\nHost: a\n)" + rules + "X: y")), kPasses},
       {"unreachable", RobotsFile(Status(503)), kNotEvaluated}});
}

TEST(Indexability, BlockedMeansBlockedForGooglebot) {
  const std::string unfetched = Error("BLOCKED_BY_ROBOTS");
  ExpectOutcomes("robots-blocked-page",
                 {{"page", Page(Blocked("Googlebot") + unfetched), "notice"},
                  {"home page", Page(Blocked("Googlebot") + unfetched, "/"), "error"},
                  {"other agents", Page(Allowed("Googlebot") + Blocked("Bingbot")), kPasses},
                  {"only us", Page(Allowed("Googlebot") + unfetched), kPasses},
                  {"unknown rules", Page(""), kNotEvaluated}});
  ExpectOutcomes("noindex-hidden-by-robots",
                 {{"both", Page(Blocked("Googlebot") + Tagged("noindex")), "warning"},
                  {"only blocked", Page(Blocked("Googlebot")), kPasses},
                  {"only noindex", Page(Allowed("Googlebot") + Tagged("noindex")), kPasses},
                  {"not fetched", Page(Blocked("Googlebot") + unfetched), kNotEvaluated}});
}

TEST(Indexability, RobotsRulesMustBeKnownAndAgree) {
  ExpectOutcomes(
      "robots-directive-invalid",
      {{"misspelt", Page(Tagged("noindx")), "warning"},
       {"for Googlebot", Page(Tagged("googlebot: no-follow")), "warning"},
       {"contradiction", Page(Tagged("index") + Tagged("noindex")), "warning"},
       {"other engines' rules", Page(Tagged("noarchive, noai")), kPasses},
       {"for another bot", Page(Tagged("otherbot: anything")), kPasses},
       {"date", Page(Tagged("unavailable_after: Friday, 25 Jun 2030, follow")), kPasses},
       {"one in each pass", VerdictsOn(Observed().Raw(Robots("index")).Rendered(Robots("noindex"))),
        kPasses}});
}

TEST(Indexability, GooglebotCutsOnlyMarkupAndCode) {
  const std::string large = "body_bytes: 2097153 ";
  const auto loads = [&](const std::string& kind) {
    return Page("render_facts { resources { url: 'https://shop.example/a' " + large +
                "kind: RESOURCE_KIND_" + kind + "}}");
  };
  const auto file = [&](const std::string& type) {
    v1::PageObservation seen = Observed().With(large).observation();
    seen.clear_raw_pass();
    seen.set_content_type(type);
    Verdicts verdicts;
    ConfiguredChecks(AllChecks(), {}).Judge(seen, /*as_page=*/true, verdicts);
    return verdicts;
  };
  ExpectOutcomes(
      "googlebot-size-limit",
      {{"HTML", Page(large), "warning"},
       {"late signal", Page(large + "raw_pass { last_signal_offset: 2097152 }"), "error"},
       {"script", loads("SCRIPT"), "warning"},
       {"stylesheet", loads("STYLESHEET"), "warning"},
       {"linked script", file("text/javascript; charset=utf-8"), "warning"},
       {"at the limit", Page("body_bytes: 2097152"), kPasses},
       {"PDF", file("application/pdf"), kPasses},
       {"image", file("image/png"), kPasses},
       {"loaded image", loads("IMAGE"), kPasses},
       {"large DOM", Page("rendered_pass { last_signal_offset: 9000000 }"), kPasses}});
}

TEST(Indexability, ACanonicalMustNameAnIndexableUrl) {
  SiteCases c("Indexability");
  c.Of("canonical-target-unusable");
  const auto to_b = [] { return S().Page("/a").Both(Canonical("/b")); };
  c.Expect("NotFound", to_b().Status("/b", 404), "/a");
  c.Expect("ServerError", to_b().Status("/b", 503), "/a ?");
  c.Expect("Noindex", to_b().Page("/b").Noindex(), "/a");
  c.Expect("Disallowed",
           to_b()
               .Status("/b", 0)
               .With("fetch_error: 'blocked-by-robots' "
                     "fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS")
               .Blocked(),
           "/a");
  c.Expect("Loop", to_b().Page("/b").Both(Canonical("/a")), "/a /b");
  c.Expect(
      "RedirectLoop",
      to_b().Status("/c", 0).From("/b").With("fetch_error: 'redirect-loop' "
                                             "fetch_error_kind: FETCH_ERROR_KIND_REDIRECT_LOOP"),
      "/a");
  c.Expect("Redirected", to_b().Page("/c").From("/b"), "/a:warning");
  c.Expect("Chain", to_b().Page("/b").Both(Canonical("/c")).Page("/c"), "/a:warning");
  c.Expect("Sound", to_b().Page("/b").Both(Canonical("/b")));
  c.Expect("Unfetched", to_b(), "?");
  c.Expect("RateLimit", to_b().Status("/b", 429), "?");
}

}  // namespace
}  // namespace parallax::auditor
