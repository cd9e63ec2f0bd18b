#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/response_cases.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

// Fields of an observation: a raw or rendered pass whose main text `letter` stands for.
std::string Pass(const std::string& fields = "", char letter = 'a', int words = 80,
                 const char* pass = "raw_pass") {
  return absl::StrCat(pass, " { main_word_count: ", words, " text_hash: '", std::string(1, letter),
                      "' text_sketch: '", std::string(256, letter), "' ", fields, "} ");
}
std::string Html(const std::string& fields = "", char letter = 'a', int words = 80) {
  return Status(200) + Pass(fields, letter, words);
}
std::string AlsoRendered(const std::string& fields, char letter = 'a') {
  return "render_status: RENDER_STATUS_RENDERED " + Pass(fields, letter, 80, "rendered_pass");
}
std::string Hop(const std::string& url, int status) {
  return absl::StrCat("redirect_chain { url: '", url, "' status_code: ", status, "} ");
}
// An observation at `url`, unless `fields` start with another.
std::string At(const char* name, const std::string& url, const std::string& fields) {
  return absl::StrCat(name, " { ", fields.starts_with("url:") ? "" : "url: '" + url + "' ", fields,
                      "} ");
}

S Probed(const char* purpose, const std::string& url, const std::string& answer,
         const std::string& more = "") {
  return S().Page("/").Records(
      absl::StrCat("site_probes { purpose: PURPOSE_", purpose, " url: '", url, "' ",
                   answer.empty() ? "" : At("answer", url, answer), more, "}"));
}

void ExpectUnknownUrls(SiteCases& c) {
  const auto gets = [](const std::string& answer) { return Probed("UNKNOWN_URL", "@/x", answer); };
  c.Of("unknown-url-not-404");
  c.Expect("Page", gets(Html()), "/x");
  c.Expect("ToHome", gets("url: '@/' " + Hop("@/x", 302) + Html()), "/x");
  c.Expect("ServerError", gets(Status(500)), "/x:notice");
  c.Expect("NotFound", gets(Status(404)));
  c.Expect("RedirectToForbidden", gets("url: '@/no' " + Hop("@/x", 302) + Status(403)));
  c.Expect("Noindex", gets(Html(Robots("noindex"))));
  c.Expect("NoindexHeader", gets(Status(200) + Tagged("noindex")));
  c.Expect("Login", gets("url: '@/login?next=x' " + Hop("@/x", 302) + Html()));
  c.Expect("RateLimited", gets(Status(429)), "?");
  c.Expect("Disallowed", gets(Error("BLOCKED_BY_ROBOTS")), "?");
  c.Expect("NotMade", Probed("UNKNOWN_URL", "@/x", "", "why_not_made: 'no'"), "?");
  c.Expect("NeverPlanned", S().Page("/"), "?");
  for (const char* option : {"no_resources: true", "list: true", "from_folder: true"}) {
    c.Expect(option, gets(Html()).Options(option), "?");
  }
}

void ExpectFavicons(SiteCases& c) {
  const auto gets = [](const std::string& answer) { return Probed("FAVICON", "@/f.ico", answer); };
  c.Of("favicon-missing");
  c.Expect("NotFound", gets(Status(404)), "/f.ico");
  c.Expect("Gone", gets(Status(410)), "/f.ico");
  c.Expect("Page", gets(Html()), "/f.ico");
  c.Expect("Image", gets(Status(200)));
  c.Expect("Declared", gets(""));
  c.Expect("ServerError", gets(Status(503)), "?");
}

void ExpectHttpHomes(SiteCases& c) {
  const std::string http = "http://shop.example/";
  const auto gets = [&](const std::string& answer) { return Probed("HTTP_HOME", http, answer); };
  c.Of("http-not-redirected");
  c.Expect("Served", gets(Html()), http);
  c.Expect("Forbidden", gets(Status(403)), http);
  c.Expect("Temporary", gets("url: '@/' " + Hop(http, 302) + Html()), http + ":notice");
  c.Expect("Refresh", gets(Html() + "client_redirect: '@/'"), http + ":notice");
  c.Expect("Permanent", gets("url: '@/en' " + Hop(http, 308) + Hop("@/", 302) + Html()));
  c.Expect("ClosedPort", gets(Error("CONNECT")));
  c.Expect("Timeout", gets(Error("TIMEOUT")), "?");
  c.Expect("HttpsMissing", gets(Html()).Page(http + "a"), "?");
}

void ExpectTwins(SiteCases& c) {
  const std::string www = "https://www.shop.example/";
  const auto gets = [&](const std::string& answer, const std::string& own = Html()) {
    return Probed("WWW_TWIN", www, answer, At("crawled", "@/", own));
  };
  const std::string names_www =
      absl::StrCat("canonicals { place: PLACE_HEAD written_href: '", www, "' url: '", www, "' }");
  c.Of("www-twin-not-redirected");
  c.Expect("Copy", gets(Html()), www);
  c.Expect("EachItsOwnCanonical", gets(Html(names_www), Html(Canonical("/"))), www);
  c.Expect("Canonical", gets(Html(Canonical("/"))));
  c.Expect("CanonicalTheOtherWay", gets(Html(), Html(names_www)));
  c.Expect("Redirect", gets("url: '@/' " + Hop(www, 302) + Html()));
  c.Expect("AnotherSite", gets(Html("", 'b')));
  c.Expect("NoSuchHost", Probed("WWW_TWIN", www, Error("DNS"), "no_such_host: true"));
  c.Expect("ResolverFailed", gets(Error("DNS")), "?");
  c.Expect("CanonicalByScript", gets(Html(), Html() + AlsoRendered(Canonical("/"))), "?");
}

// Seen on day 1000.
std::string Certificate(const char* fault, int first_day, int last_day) {
  const auto day = [](int number) { return absl::StrCat("{ seconds: ", number * 86400, "} "); };
  return absl::StrCat("{ origin: 'https://shop.example' fault: CERTIFICATE_FAULT_", fault,
                      " seen_at ", day(1000), "not_before ", day(first_day), "not_after ",
                      day(last_day), "}");
}

void ExpectCertificates(SiteCases& c) {
  const auto presents = [](const char* fault, int first_day = 990, int last_day = 1080) {
    return S().Page("/").Records(
        "origin_files { origin: 'https://shop.example' robots_txt { certificate " +
        Certificate(fault, first_day, last_day) + "}}");
  };
  const std::string refused = "refused_certificate " + Certificate("EXPIRED", 900, 999);
  c.Of("certificate-invalid");
  for (const char* fault : {"EXPIRED", "NOT_YET_VALID", "SELF_SIGNED", "WRONG_NAME"}) {
    c.Expect(fault, presents(fault), "/");
  }
  c.Expect("LaterInTheCrawl", presents("UNSPECIFIED").Status("/a", 0).With(refused), "/");
  c.Expect("Good", presents("UNSPECIFIED"));
  c.Expect("ExternalHost", S().Status("https://other.example/", 0).From("/out").With(refused));
  c.Expect("Twin", Probed("WWW_TWIN", "https://www.shop.example/", Error("TLS")));
  c.Expect("NoneSeen", S().Records("origin_files { origin: 'https://shop.example' }"), "?");
  c.Expect("Http", S().Records("origin_files { origin: 'http://shop.example' }"));

  c.Of("certificate-chain-incomplete");
  c.Expect("Incomplete", presents("CHAIN_INCOMPLETE"), "/");
  c.Expect("OtherFault", presents("SELF_SIGNED"));

  c.Of("certificate-expiring");
  c.Expect("TenDaysOfNinety", presents("UNSPECIFIED", 920, 1010), "/");
  c.Expect("TwentyDaysOfAYear", presents("UNSPECIFIED", 655, 1020));
  c.Expect("TwoDaysOfSix", presents("UNSPECIFIED", 996, 1002));
  c.Expect("Expired", presents("EXPIRED", 900, 999));
}

void ExpectResponseTimes(SiteCases& c) {
  const auto taking = [](std::initializer_list<int> times, const char* retrieval = "FETCHED") {
    S site;
    int number = 0;
    for (const int time : times) {
      site.Page(absl::StrCat("/", ++number))
          .With(absl::StrCat("response_time_ms: ", time, " retrieval: RETRIEVAL_", retrieval));
    }
    return site;
  };
  c.Of("response-slow");
  c.Expect("Most", taking({10, 10, 1600, 1600, 99000}), "/");
  c.Expect("AFew", taking({10, 10, 10, 9000, 9000}));
  c.Expect("Rendering", taking({10, 10, 10, 10, 10}).With("render_time_ms: 9000"));
  c.Expect("FourPages", taking({2000, 2000, 2000, 2000}), "?");
  c.Expect("Redirected", taking({2000, 2000, 2000, 2000, 2000}).From("/old"), "?");
  c.Expect("NotModified", taking({10, 10, 10, 10, 10}, "NOT_MODIFIED"), "?");
}

TEST(Server, ProbesCertificatesAndTimesAreJudgedOnceForAnOrigin) {
  SiteCases c("Server");
  ExpectUnknownUrls(c);
  ExpectFavicons(c);
  ExpectHttpHomes(c);
  ExpectTwins(c);
  ExpectCertificates(c);
  ExpectResponseTimes(c);
}

TEST(Server, ARefusedCertificateReplacesTheFetchErrorsThatItCauses) {
  const std::string certificate = "certificate " + Certificate("EXPIRED", 900, 999);
  ExpectOutcomes("http-server-error",
                 {{"OtherTlsFailure", Page(Error("TLS")), "error"},
                  {"Certificate", Page(Error("TLS") + "refused_" + certificate), kNotEvaluated}});
  ExpectOutcomes("robots-txt-unreachable",
                 {{"OtherTlsFailure", RobotsFile(Error("TLS")), "error"},
                  {"Certificate", RobotsFile(Error("TLS") + certificate), kNotEvaluated}});
}

// With no `control`, our second fetch is like the first.
S Compared(const std::string& answer, const std::string& own = Html(),
           const std::string& control = "", const std::string& agent = "PerplexityBot",
           const std::string& url = "@/a") {
  return Probed("AGENT", url, answer,
                absl::StrCat("agent: '", agent, "' ", At("crawled", url, own),
                             At("control", url, control.empty() ? own : control)))
      .Options("compare_agents: '" + agent + "'");
}

TEST(AgentParity, ADifferenceCountsOnlyIfOurOwnFetchesAgree) {
  SiteCases c("Agent parity");
  c.Of("agent-blocked");
  for (const std::string& answer : {Status(401), Status(403), Status(406), Status(451),
                                    Status(503) + kChallenge, Error("PROTOCOL")}) {
    c.Expect(answer.c_str(), Compared(answer), "/");
  }
  for (const char* agent : {"GPTBot", "Googlebot", "Mozilla/5.0 (compatible; bingbot/2.0)"}) {
    c.Expect(agent, Compared(Status(403), Html(), "", agent), "/:notice");
  }
  c.Expect("Served", Compared(Html()));
  c.Expect("Disallowed", Compared(Error("BLOCKED_BY_ROBOTS")), "?");
  c.Expect("RateLimited", Compared(Status(429)), "?");
  c.Expect("WeToo", Compared(Status(403), Html(), Status(403)), "?");
  c.Expect("NoFlag", S().Page("/"), "?");
  c.Expect("AgentDropped", Compared(Html()).After(Compared(Status(403), Html(), "", "GPTBot")),
           "?");

  c.Of("agent-status-differs");
  c.Expect("NotFound", Compared(Status(404)), "/a");
  c.Expect("Redirected", Compared("url: '@/b' " + Hop("@/a", 302) + Html()), "/a");
  c.Expect("CookieBounce", Compared(Hop("@/a", 302) + Html()));
  c.Expect("Blocked", Compared(Status(403)), "?");
  c.Expect("RateLimited", Compared(Status(429)), "?");
  c.Expect("SiteWentDown", Compared(Status(500), Html(), Status(500)), "?");
  c.Expect("NoLongerSampled",
           Compared(Html()).After(Compared(Status(404), Html(), "", "PerplexityBot", "@/b")), "?");

  c.Of("agent-content-differs");
  const std::string one_word_off = Status(200) + "raw_pass { main_word_count: 80 text_sketch: '" +
                                   std::string(246, 'a') + "0123456789' }";
  c.Expect("OtherText", Compared(Html("", 'b')), "/a");
  c.Expect("Emptied", Compared(Html("", 'b', 3)), "/a");
  c.Expect("Token", Compared(one_word_off));
  c.Expect("BothShort", Compared(Html("", 'b', 49), Html("", 'a', 49)));
  c.Expect("Prerendered", Compared(Html("", 'b'), Html("", 'a', 2) + AlsoRendered("", 'b')));
  c.Expect("OursUnrendered", Compared(Html("", 'b'), Html("can_run_script: true", 'a', 2)), "?");
  c.Expect("Varies", Compared(Html("", 'b'), Html(), Html("", 'c')), "?");

  c.Of("agent-head-differs");
  c.Expect("Noindex", Compared(Html(Robots("noindex"))), "/a");
  c.Expect("NofollowHeader", Compared(Html() + Tagged("nofollow")), "/a");
  c.Expect("Canonical", Compared(Html(Canonical("/b")), Html(Canonical("/a"))), "/a");
  c.Expect("Title", Compared(Html(Title("Pills")), Html(Title("Boots"))), "/a:warning");
  c.Expect("Description", Compared(Html(), Html(Description("Boots"))), "/a:warning");
  c.Expect("Hreflang", Compared(Html(Hreflang("de", "/de"))), "/a:warning");
  c.Expect("MovedToHead", Compared(Html(Canonical("/a")), Html(Canonical("/a", "BODY"))));
  c.Expect("Prerendered", Compared(Html(Title("Boots")), Html() + AlsoRendered(Title("Boots"))));
  c.Expect("Varies", Compared(Html(Title("1")), Html(Title("2")), Html(Title("3"))), "?");
}

}  // namespace
}  // namespace parallax::auditor
