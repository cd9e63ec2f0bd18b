// The checks of statuses, redirects and a site's own files. Those that read markup are tested on
// real HTML, in tests/markup_checks_test.cc.

#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "auditor/checks/all_checks.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

constexpr char kSeed[] = "discovery: DISCOVERY_SEED ";
constexpr char kChallenge[] = "bot_challenge: true ";

Verdicts Page(const std::string& fields, const std::string& path = "/page") {
  return VerdictsOn(Observed(path).With(fields));
}

std::string Status(int code) { return absl::StrCat("status_code: ", code, " "); }
std::string Error(const std::string& kind) {
  return Status(0) + "fetch_error: 'why' fetch_error_kind: FETCH_ERROR_KIND_" + kind + " ";
}
std::string Tagged(const std::string& rules) { return "x_robots_tag_lines: '" + rules + "' "; }

std::string Allowed(const std::string& token) {
  return "robots_txt_access_by_agent { key: '" + token + "' value: ACCESS_ALLOWED } ";
}

std::string Blocked(const std::string& token, const std::string& rule = "Disallow: /") {
  return "robots_txt_access_by_agent { key: '" + token + "' value: ACCESS_BLOCKED } " +
         "robots_txt_rule_by_agent { key: '" + token + "' value: '" + rule + "' } ";
}

// Redirects from the first URL to the last.
std::string Via(const std::vector<std::string>& urls) {
  std::string fields = "requested_url: '" + urls.front() + "' url: '" + urls.back() + "' ";
  for (size_t i = 0; i + 1 < urls.size(); ++i) {
    absl::StrAppend(&fields, "redirect_chain { status_code: 301 url: '", urls[i], "' } ");
  }
  return fields;
}

std::string Hops(int count) {
  std::vector<std::string> urls;
  for (int i = 0; i <= count; ++i) urls.push_back(absl::StrCat(Observed::kOrigin, "/", i));
  return Via(urls);
}

template <typename Message>
Verdicts Judged(const std::string& fields) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(fields, &message)) << fields;
  Verdicts verdicts;
  ConfiguredChecks(AllChecks(), {}).Judge(message, verdicts);
  return verdicts;
}

std::string Body(const std::string& text) { return Status(200) + "body: '" + text + "' "; }

Verdicts RobotsFile(const std::string& fields) {
  return Judged<internal::OriginFiles>("robots_txt { url: 'https://shop.example/robots.txt' " +
                                       fields + "}");
}

Verdicts LlmsFile(const std::string& fields) {
  return Judged<internal::OriginFiles>("llms_txt { url: 'https://shop.example/llms.txt' " + fields +
                                       "}");
}

Verdicts SitemapFile(const std::string& fields) {
  return Judged<internal::SitemapChunk>("url: 'https://shop.example/s.xml' outcome {" + fields +
                                        "}");
}

TEST(Indexability, OnlySeedsAreClientErrors) {
  ExpectOutcomes("http-client-error",
                 {{"seed", Page(kSeed + Status(404)), "error"},
                  {"linked URL", Page(Status(404)), kPasses},
                  {"broken redirect", Page(kSeed + Status(404) + Hops(1)), kPasses},
                  {"rate limit", Page(kSeed + Status(429)), kUnjudged},
                  {"challenge", Page(kSeed + Status(403) + kChallenge), kUnjudged}});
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
                  {"our fault", Page(Error("INTERNAL")), kUnjudged},
                  {"our guard", Page(Error("BLOCKED_ADDRESS")), kUnjudged},
                  {"no robots.txt", Page(Error("ROBOTS_UNREACHABLE")), kUnjudged},
                  {"challenge", Page(Status(503) + kChallenge), kUnjudged}});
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
                   kUnjudged}});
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
       {"unreachable", RobotsFile(Status(503)), kUnjudged}});
}

TEST(Indexability, BlockedMeansBlockedForGooglebot) {
  const std::string unfetched = Error("BLOCKED_BY_ROBOTS");
  ExpectOutcomes("robots-blocked-page",
                 {{"page", Page(Blocked("Googlebot") + unfetched), "notice"},
                  {"home page", Page(Blocked("Googlebot") + unfetched, "/"), "error"},
                  {"other agents", Page(Allowed("Googlebot") + Blocked("Bingbot")), kPasses},
                  {"only us", Page(Allowed("Googlebot") + unfetched), kPasses},
                  {"unknown rules", Page(""), kUnjudged}});
  ExpectOutcomes("noindex-hidden-by-robots",
                 {{"both", Page(Blocked("Googlebot") + Tagged("noindex")), "warning"},
                  {"only blocked", Page(Blocked("Googlebot")), kPasses},
                  {"only noindex", Page(Allowed("Googlebot") + Tagged("noindex")), kPasses},
                  {"not fetched", Page(Blocked("Googlebot") + unfetched), kUnjudged}});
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
                  {"refused abroad", Page(abroad + Status(403)), kUnjudged},
                  {"rate limit", Page(Hops(1) + Status(429)), kUnjudged},
                  {"unfetched", Page(Hops(1) + Error("BLOCKED_BY_ROBOTS")), kUnjudged}});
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

TEST(AiAccess, BlockingSearchIsAFaultAndBlockingTrainingIsNot) {
  const std::string open = Allowed("Googlebot");
  const std::string two = open + Blocked("OAI-SearchBot") + Blocked("PerplexityBot");
  const std::string policy = "agents { token: 'PerplexityBot' purpose: AGENT_PURPOSE_TRAINING }";
  ExpectOutcomes(
      "ai-search-bot-blocked",
      {{"one rule", Page(two), "warning"},
       {"two rules", Page(two + Blocked("Bingbot", "Disallow: /p")), "warning warning"},
       {"training", Page(open + Blocked("GPTBot") + Blocked("Google-Extended")), kPasses},
       {"user fetches", Page(open + Blocked("ChatGPT-User")), kPasses},
       {"policy", VerdictsOn(Observed().With(open + Blocked("PerplexityBot")), policy), kPasses},
       {"closed to all", Page(Blocked("Googlebot") + Blocked("Bingbot")), kPasses},
       {"noindex", Page(two + Tagged("noindex")), kPasses},
       {"unknown rules", Page(""), kUnjudged}});
}

TEST(AiAccess, ANamedGroupShouldRepeatTheWildcardRules) {
  const auto groups = [](const std::string& all, const std::string& token, const std::string& own) {
    return RobotsFile(
        Body(R"(User-agent: *\n)" + all + R"(\nUser-agent: )" + token + R"(\n)" + own));
  };
  const std::string cart = "Disallow: /cart";
  ExpectOutcomes("ai-group-skips-wildcard-rules",
                 {{"allows all", groups(cart, "GPTBot", "Allow: /"), "notice"},
                  {"empty Disallow", groups(cart, "claudebot", "Disallow:"), "notice"},
                  {"other rules", groups("Disallow: /*.pdf$", "GPTBot", cart), "notice"},
                  {"repeats them", groups(cart, "GPTBot", cart), kPasses},
                  {"blocks all", groups(cart, "GPTBot", "Disallow: /"), kPasses},
                  {"allow-list", groups(cart + R"(\nDisallow: /)", "GPTBot", "Allow: /"), kPasses},
                  {"specific Allow", groups(cart, "GPTBot", "Allow: /cart"), kPasses},
                  {"not an AI crawler", groups(cart, "Googlebot", "Allow: /"), kPasses},
                  {"unreachable", RobotsFile(Status(500)), kUnjudged}});
}

TEST(AiAccess, LlmsTxtIsAbsentOnlyWhenTheServerSaysSo) {
  ExpectOutcomes("llms-txt-missing",
                 {{"404", LlmsFile(Status(404)), "notice"},
                  {"410", LlmsFile(Status(410)), "notice"},
                  {"present", LlmsFile(Body("# Shop")), kPasses},
                  {"not checked",
                   LlmsFile("fetch_error: 'blocked-by-robots' "
                            "fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS"),
                   kUnjudged},
                  {"401", LlmsFile(Status(401)), kUnjudged},
                  {"403", LlmsFile(Status(403)), kUnjudged},
                  {"429", LlmsFile(Status(429)), kUnjudged},
                  {"5xx", LlmsFile(Status(500)), kUnjudged}});
}

TEST(AiAccess, LlmsTxtIsMarkdownWithAHeading) {
  ExpectOutcomes("llms-txt-invalid",
                 {{"page", LlmsFile(Body("<!DOCTYPE html><p>App")), "warning"},
                  {"no heading", LlmsFile(Body(R"(Welcome\n# Shop)")), "notice"},
                  {"H2", LlmsFile(Body("## Shop")), "notice"},
                  {"only an H1", LlmsFile(Body("# Shop") + "content_type: 'text/plain'"), kPasses},
                  {"byte-order mark", LlmsFile(Body("\uFEFF\\n# Shop")), kPasses},
                  {"underlined H1", LlmsFile(Body(R"(Shop\n====\n)")), kPasses},
                  {"sent as HTML", LlmsFile(Body("# Shop") + "content_type: 'text/html'"), kPasses},
                  {"absent", LlmsFile(Status(404)), kPasses}});
}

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
                  {"rate limit", SitemapFile(Status(429)), kUnjudged},
                  {"closed to us", SitemapFile(Error("BLOCKED_BY_ROBOTS")), kUnjudged}});
}

TEST(SitemapFiles, EachHasItsOwnLimits) {
  const std::string full = Status(200) + "entry_count: 50000 ";
  ExpectOutcomes("sitemap-over-limit",
                 {{"entries", SitemapFile(Status(200) + "entry_count: 50001"), "error"},
                  {"bytes", SitemapFile(full + "byte_count: 52428801"), "error"},
                  {"at both limits", SitemapFile(full + "byte_count: 52428800"), kPasses}});
}

TEST(SitemapEntries, HreflangIsHeldToTheRulesOfPages) {
  const auto listed = [](const std::string& lang, const std::string& href) {
    return Judged<internal::SitemapChunk>(
        absl::StrCat("url: 'https://shop.example/sitemap.xml' pages { url: 'https://shop.example/' "
                     "alternates { lang: '",
                     lang, "' written_href: '", href, "' } }"));
  };
  const Verdicts sound = listed("en-GB", "https://shop.example/");
  ExpectOutcomes(
      "hreflang-invalid-code",
      {{"void", listed("en-UK", "https://shop.example/"), "error"}, {"sound", sound, kPasses}});
  ExpectOutcomes("hreflang-unusable-annotation",
                 {{"relative", listed("de", "/de/"), "error"}, {"sound", sound, kPasses}});
}

TEST(AllChecks, AreDescribedOnceAndGroupedByCategory) {
  std::set<absl::string_view> ids;
  std::set<absl::string_view> categories;
  absl::string_view current;
  for (const Check& check : AllChecks().checks) {
    EXPECT_TRUE(ids.insert(check.id).second) << check.id;
    EXPECT_FALSE(check.summary.empty() || check.why.empty() || check.fix.empty()) << check.id;
    EXPECT_TRUE(check.category == current || categories.insert(check.category).second) << check.id;
    current = check.category;
  }
}

}  // namespace
}  // namespace parallax::auditor
