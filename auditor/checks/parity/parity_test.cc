#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/checks/all_checks.h"
#include "auditor/engine/audited_page.h"
#include "auditor/testing/observation_builder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

struct Case {
  std::string name;
  Observed page;
  // All the Parity findings, each as its check's id, and its severity if that is not the default.
  std::string findings;
};

Observed Changes(const std::string& raw, const std::string& rendered) {
  return Observed().Raw(raw).Rendered(rendered);
}

std::string HeaderCanonical(const std::string& path) {
  return "link_header: '<" + path + ">; rel=\"canonical\"'";
}

std::string Product(const std::string& offer, const std::string& name = "Boots") {
  return JsonLd(R"({"@type":"Product","name":")" + name + R"(","offers":{)" + offer + "}}");
}

Observed Loads(const std::string& url, const std::string& fields) {
  return Observed().With("render_facts { resources { url: '" + url + "' " + fields + "}}");
}

Observed Throws(const std::string& script) {
  return Observed().With("render_facts { exceptions { message: 'x' script_url: '" + script + "'}}");
}

std::vector<Case> SignalCases() {
  const std::string noindex = Robots("noindex");
  return {
      {"NoindexRemoved", Changes(noindex, ""), "parity-noindex-removed"},
      {"GooglebotNoindexRemoved", Changes(Robots("none", "googlebot"), Robots("all")),
       "parity-noindex-removed"},
      {"NoindexAlsoInHeader", Changes(noindex, "").With("x_robots_tag_lines: 'noindex'")},
      {"NoneRewritten", Changes(Robots("none"), Robots("nofollow, NOINDEX"))},
      {"NoindexAdded", Changes("", noindex), "parity-noindex-added"},
      {"NoindexOnNotFoundTitle", Changes("", Robots("none")).Both(Title("Page not found | Shop"))},
      {"NoindexOnNotFoundHeading", Changes("", noindex).Both("h1s: '404'")},
      {"NoindexOnProductNamed404", Changes("", noindex).Both(Title("Peugeot 404 parts")),
       "parity-noindex-added"},
      {"NoindexForAnotherBot", Changes("", Robots("noindex", "bingbot"))},
      {"NofollowAdded", Changes("", Robots("nofollow")), "parity-nofollow-changed"},
      {"NofollowRemoved", Changes(Robots("nofollow"), ""), "parity-nofollow-changed"},
      {"NofollowOnLinks", Observed().Links(3, "/#", "rel: 'nofollow' is_js_only: true")},
      {"FollowAdded", Changes("", Robots("follow"))},
      {"NofollowWithNoindex", Changes("", Robots("noindex, nofollow")), "parity-noindex-added"},
      {"NofollowReplacesNoindex", Changes(noindex, Robots("nofollow")), "parity-noindex-removed"},
      {"NofollowInItsOwnTag", Changes("", noindex + Robots("nofollow")),
       "parity-noindex-added parity-nofollow-changed"},

      {"CanonicalChanged", Changes(Canonical("/page"), Canonical("/")), "parity-canonical-changed"},
      {"SecondCanonicalAdded", Changes("", Canonical("/")).Both(Canonical("/page")),
       "parity-canonical-changed"},
      {"CanonicalContradictsHeader", Changes("", Canonical("/")).With(HeaderCanonical("/page")),
       "parity-canonical-changed"},
      {"CanonicalMadeAbsolute",
       Changes("canonicals { place: PLACE_HEAD written_href: 'a' url: 'https://shop.example/a' }",
               Canonical("/a"))},
      {"CanonicalHostCaseAndDefaultPort",
       Changes("", Canonical("/a")).With(HeaderCanonical("https://SHOP.example:443/a"))},
      {"CanonicalRespelled", Changes(Canonical("/caf%c3%a9"), Canonical("/caf%C3%A9"))},
      {"HreflangRespelled", Changes(Hreflang("de", "/%7Ea"), Hreflang("de", "/~a"))},
      {"CanonicalsConflictInBothPasses", Observed().Both(Canonical("/a") + Canonical("/b"))},
      {"CanonicalRemoved", Changes(Canonical("/page"), ""), "parity-canonical-removed"},
      {"CanonicalStaysInHeader", Changes(Canonical("/page"), "").With(HeaderCanonical("/page"))},
      {"CanonicalPushedOutOfHead",
       Changes(Canonical("/page"), Canonical("/page", "BODY") +
                                       "head_break { element: 'div' displaced: 'canonical' }")},
      {"CanonicalJsOnly", Changes("", Canonical("/page")), "parity-canonical-js-only"},
      {"ForeignCanonicalJsOnly", Changes("", Canonical("/")), "parity-canonical-js-only:WARNING"},
      {"CanonicalRepeatsHeader", Changes("", Canonical("/page")).With(HeaderCanonical("/page"))},
      {"CanonicalHoistedFromBody", Changes(Canonical("/page", "BODY"), Canonical("/page"))},

      {"HreflangAdded", Changes("", Hreflang("de", "/de")), "parity-hreflang-differs"},
      {"HreflangRetargeted", Changes(Hreflang("de", "/a"), Hreflang("de", "/b")),
       "parity-hreflang-differs"},
      {"HreflangOrderAndCase", Changes(Hreflang("de-AT", "/at") + Hreflang("en", "/"),
                                       Hreflang("en", "/") + Hreflang("de-at", "/at"))},
      {"HreflangAlsoInHeader",
       Changes("", Hreflang("de", "/de"))
           .With("hreflang_attributes { lang: 'de' href: 'https://shop.example/de' "
                 "place: PLACE_HTTP_HEADER }")},
  };
}

std::vector<Case> ContentCases() {
  const std::string js_only = "is_js_only: true";
  const std::string raw_only = "is_raw_only: true";
  const std::string ten = Product(R"("price":10,"priceCurrency":"EUR")");
  const std::string article = JsonLd(R"({"@type":"Article","name":"News"})");
  const std::string data_differs = "parity-structured-data-differs";
  return {
      {"TitleChanged", Changes(Title("A"), Title("B")), "parity-title-differs"},
      {"TitleAdded", Changes("", Title("B")), "parity-title-differs"},
      {"TitleRemoved", Changes(Title("A"), Title("")), "parity-title-differs"},
      {"TitleWhitespace", Changes(Title("Fish\u00a0& chips"), Title("Fish & chips\u3000"))},
      {"TitleCaseAndComposition", Changes(Title("CAF\u00c9"), Title("cafe\u0301"))},
      {"TitleUnreadCount", Changes(Title("Inbox"), Title("(99+) Inbox"))},
      {"TitleAfterTheFirst", Changes(Title("A"), Title("A") + Title("Cart"))},
      {"DescriptionAdded", Changes("", Description("B")), "parity-description-differs"},
      {"DescriptionChanged", Changes(Description("A"), Description("B")),
       "parity-description-differs"},
      {"DescriptionWhitespace", Changes(Description("a\u00a0b"), Description("a b"))},
      {"DescriptionRecreated", Changes(Description("A"), Description("") + Description("A"))},
      {"H1Changed", Changes("h1s: 'One'", "h1s: 'Two'"), "parity-h1-differs"},
      {"H1Removed", Changes("h1s: 'One'", ""), "parity-h1-differs"},
      {"H1InnerMarkup", Changes("h1s: 'BigSale'", "h1s: 'Big Sale'")},
      {"H1AfterEmptyOne", Changes("h1s: 'One'", "h1s: '' h1s: 'One' h1s: 'Two'")},

      {"ContentMostlyAdded", Observed().Words(150, 250, 150), "parity-content-js-only"},
      {"ShellFilled", Observed().Words(19, 50, 19), "parity-content-js-only"},
      {"FewWordsAdded", Observed().Words(20, 119, 20)},
      {"SmallShareAdded", Observed().Words(151, 251, 151)},
      {"TextReorderedOrHiddenOrInShadow", Observed().Words(300, 300, 300)},
      {"ContentLost", Observed().Words(100, 49, 49), "parity-content-lost"},
      {"ContentAwaitsAWebSocket", Observed()
                                      .Words(100, 0, 0)
                                      .Links(8, "/a#", raw_only)
                                      .With("render_facts { tried_websocket: true }")},
      {"HalfOfContentKept", Observed().Words(100, 50, 50)},
      {"LittleContentLost", Observed().Words(99, 0, 0)},

      {"LinksAdded", Observed().Links(20, "/a#").Links(5, "/b#", js_only), "parity-links-js-only"},
      {"LinksRespelled", Observed().Links(5, "/~#", raw_only).Links(5, "/%7E#", js_only)},
      {"FewLinksAdded", Observed().Links(4, "/b#", js_only)},
      {"SmallShareOfLinksAdded", Observed().Links(21, "/a#").Links(5, "/b#", js_only)},
      {"OneTargetAddedOften", Observed().Links(9, "/b", js_only)},
      {"ExternalLinksAdded",
       Observed()
           .Links(4, "/b#", js_only)
           .With("external_links { href: 'https://x.example/' is_js_only: true }")},
      {"FragmentLinkAdded", Observed().Links(4, "/b#", js_only).Links(1, "/page", js_only)},
      {"TrackingParametersAdded",
       Observed().Links(8, "/a?id=#", raw_only).Links(8, "/a?utm_source=x&id=#&gclid=1", js_only)},
      {"LinksRecreatedOrDeduplicated", Observed().Links(8, "/a#").Links(8, "/a#")},
      {"LinksRemoved", Observed().Links(20, "/a#").Links(5, "/b#", raw_only),
       "parity-links-removed"},
      {"SmallShareOfLinksRemoved", Observed().Links(21, "/a#").Links(5, "/b#", raw_only)},
      {"NoscriptLinksRemoved", Observed().Links(8, "/a#", raw_only + " is_noscript_only: true")},

      {"EntityRemoved", Changes(article, ""), data_differs},
      {"ProductJsOnly", Changes("", ten), data_differs},
      {"ArticleJsOnly", Changes(ten, ten + article), data_differs + ":NOTICE"},
      {"PriceChanged", Changes(ten, Product(R"("price":12,"priceCurrency":"EUR")")), data_differs},
      {"CurrencyChanged", Changes(ten, Product(R"("price":10,"priceCurrency":"USD")")),
       data_differs},
      {"NameChanged", Changes(Product(""), Product("", "Clogs")), data_differs},
      {"AvailabilityChanged",
       Changes(Product(R"("availability":"InStock")"), Product(R"("availability":"SoldOut")")),
       data_differs},
      {"AvailabilitySpeltOut", Changes(Product(R"("availability":"InStock")"),
                                       Product(R"("availability":"https://schema.org/InStock")"))},
      {"KeyOrderAndPriceSpelling",
       Changes(ten, Product(R"("priceCurrency":"EUR","price":"10.00")"))},
      {"EntityRepeated", Changes(ten, ten + ten)},
      {"RegroupedUnderGraph",
       Changes(ten + article, JsonLd(R"({"@graph":[{"@type":"Article","name":"News"},
          {"@type":"Product","name":"Boots","offers":{"@id":"#o"}},
          {"@id":"#o","price":10,"priceCurrency":"EUR"}]})"))},
      {"OddJson", Changes(JsonLd(R"({"@id":"a","offers":[{"@id":"a"},1,null],"@graph":7})"),
                          JsonLd(std::string(100'000, '[') + std::string(100'000, ']')))},
  };
}

std::vector<Case> RenderCases() {
  const std::string own = "https://cdn.shop.example/app.js";
  const std::string other = "https://widgets.example/app.js";
  const std::string script = "kind: RESOURCE_KIND_SCRIPT ";
  const std::string blocked = script + "blocked_for_googlebot: true";
  const std::string unavailable = "render-resource-unavailable";
  const auto failed = [](const std::string& kind) {
    // The page chooses the text of its exceptions, so that must decide nothing.
    return Observed()
        .Raw(Title("A"))
        .NotRendered(v1::RENDER_STATUS_FAILED)
        .With("render_errors: 'the API answered 429' render_facts { failure: RENDER_FAILURE_" +
              kind + " }");
  };
  return {
      {"RenderFailed", failed("UNFINISHED"), "render-failed"},
      {"RenderLostTo429", failed("RATE_LIMITED")},
      {"RenderLostToOurLimits", failed("OWN_LIMITS")},
      {"RenderNotNeeded", Observed().Raw(Title("A")).NotRendered(v1::RENDER_STATUS_NOT_NEEDED)},
      {"RenderOff", Observed().Raw(Title("A")).NotRendered(v1::RENDER_STATUS_DISABLED)},
      {"NavigatedAway", Changes(Title("A"), "").With("render_facts { navigated_away: true }")},
      {"BotChallenge", Changes(Title("A"), "").With("bot_challenge: true")},
      {"ErrorPage", Changes(Title("A"), "").With("status_code: 404")},
      {"OwnScriptForbidden", Loads(own, script + "status_code: 403"), unavailable},
      {"OwnScriptMissing", Loads(own, script + "status_code: 404").With("facts_version: 4")},
      {"MissingInAnOlderCrawl", Loads(own, script + "status_code: 404").With("facts_version: 1"),
       unavailable},
      {"OwnDataTimesOut", Loads(own,
                                "kind: RESOURCE_KIND_DATA fetch_error: 'timeout' "
                                "fetch_error_kind: FETCH_ERROR_KIND_TIMEOUT")},
      {"OwnDataFailsTheRender",
       Loads(own, "kind: RESOURCE_KIND_DATA status_code: 503")
           .NotRendered(v1::RENDER_STATUS_FAILED)
           .With("render_facts { failure: RENDER_FAILURE_RESOURCE_UNAVAILABLE }"),
       unavailable},
      {"OwnScriptMeetsAChallenge",
       Loads(own, script + "status_code: 503")
           .NotRendered(v1::RENDER_STATUS_FAILED)
           .With("render_facts { failure: RENDER_FAILURE_BOT_CHALLENGE }")},
      {"PostWentWithoutHeaders",
       Loads(own, "kind: RESOURCE_KIND_DATA status_code: 403")
           .NotRendered(v1::RENDER_STATUS_FAILED)
           .With("render_facts { failure: RENDER_FAILURE_HEADERS_WITHHELD }")},
      {"ForeignScriptDisallowed", Loads(other, blocked), unavailable},
      {"ForeignScriptMissing", Loads(other, script + "status_code: 404")},
      {"AnalyticsDisallowed", Loads("https://www.googletagmanager.com/x.js", blocked)},
      {"AdvertDisallowed", Loads("https://securepubads.g.doubleclick.net/x.js", blocked)},
      {"OwnAnalyticsDisallowed", Loads("https://shop.example/js/matomo.js?v=1", blocked)},
      {"RequestRefusedByUs",
       Loads(own, script + "fetch_error: 'blocked-address: private' "
                           "fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_ADDRESS")},
      {"RequestDisallowedOnlyForUs",
       Loads(own, script + "fetch_error: 'blocked-by-robots' "
                           "fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS")},
      {"VisitorIsNotLoggedIn", Loads(own, "kind: RESOURCE_KIND_DATA status_code: 401")},
      {"LargeScriptLoads", Loads(own, script + "status_code: 200 body_bytes: 3000000")},
      {"ImageMissing", Loads(own, "kind: RESOURCE_KIND_IMAGE status_code: 404")},
      {"InlineScriptThrows", Throws("https://shop.example/page"), "render-js-exception"},
      {"OwnScriptThrows", Throws(own), "render-js-exception"},
      {"ForeignScriptThrows", Throws(other)},
      {"UnknownScriptThrows", Throws("")},
  };
}

std::vector<Case> AllCases() {
  std::vector<Case> all;
  for (const auto& cases : {SignalCases(), ContentCases(), RenderCases()}) {
    all.insert(all.end(), cases.begin(), cases.end());
  }
  return all;
}

const Check& CheckOf(const v1::Finding& finding) {
  return *std::ranges::find(AllChecks(), finding.check_id(), &Check::id);
}

std::vector<v1::Finding> ParityFindings(const Observed& page, const std::string& settings = "") {
  std::vector<v1::Finding> findings;
  for (const Verdicts::Found& found : VerdictsOn(page, settings).found) {
    if (CheckOf(found.finding).category == "Parity") findings.push_back(found.finding);
  }
  return findings;
}

class ParityCase : public testing::TestWithParam<Case> {};

TEST_P(ParityCase, GivesItsFindingsAndNoOther) {
  std::vector<std::string> found;
  for (const v1::Finding& finding : ParityFindings(GetParam().page)) {
    found.push_back(finding.check_id());
    if (finding.severity() != CheckOf(finding).severity) {
      found.back() += ":" + v1::Severity_Name(finding.severity()).substr(sizeof "SEVERITY");
    }
    EXPECT_NE(finding.evidence().at("raw"), finding.evidence().at("rendered"));
  }
  EXPECT_EQ(absl::StrJoin(found, " "), GetParam().findings);
}

INSTANTIATE_TEST_SUITE_P(All, ParityCase, testing::ValuesIn(AllCases()),
                         [](const auto& info) { return info.param.name; });

TEST(Parity, EveryCheckHasACaseThatFiresIt) {
  std::set<std::string> fired;
  for (const Case& each : AllCases()) fired.insert(each.findings);
  for (const Check& check : AllChecks()) {
    EXPECT_TRUE(check.category != "Parity" || fired.contains(std::string(check.id))) << check.id;
  }
}

TEST(Parity, WhatCannotBeComparedIsNotEvaluated) {
  const auto count = [](const Observed& page, const char* check, const char* reason) {
    return VerdictsOn(page).not_evaluated.count({page.observation().url(), check, reason});
  };
  const char* title = "parity-title-differs";
  EXPECT_EQ(count(Observed().NotRendered(v1::RENDER_STATUS_FAILED), title, "the render failed"), 1);
  Observed off = Observed().NotRendered(v1::RENDER_STATUS_DISABLED);
  EXPECT_EQ(count(off, title, "rendering was off"), 1);
  EXPECT_EQ(count(off.Raw("can_run_script: false"), title, "rendering was off"), 0);
  EXPECT_EQ(count(Observed().With("status_code: 429"), title, "the server answered 429"), 1);
  const Observed cut =
      Observed().Links(9, "/#", "is_js_only: true").With("omitted: 'internalLinks'");
  EXPECT_EQ(count(cut, "parity-links-js-only", "the page was too large to record in full"), 1);
  EXPECT_THAT(ParityFindings(cut), IsEmpty());
}

TEST(Parity, EvidenceLeavesOutHowLongARequestTook) {
  const Observed page =
      Loads("https://shop.example/app.js",
            "kind: RESOURCE_KIND_SCRIPT fetch_error_kind: FETCH_ERROR_KIND_CONNECT "
            "fetch_error: 'connect: Failed to connect after 12 ms: refused'");
  EXPECT_EQ(ParityFindings(page).at(0).evidence().at("rendered"),
            "https://shop.example/app.js (connect: Failed to connect: refused)");
}

TEST(AuditedPage, IsIndexableOnlyWhenNothingForbidsIt) {
  const auto indexable = [](const Observed& page) {
    return AuditedPage(page.observation(), {}).indexable();
  };
  EXPECT_TRUE(indexable(Observed()));
  EXPECT_TRUE(indexable(Observed().Both(Canonical("/page") + Canonical("/", "BODY"))));
  EXPECT_FALSE(indexable(Observed().With("status_code: 404")));
  EXPECT_FALSE(indexable(Observed().Raw(Robots("noindex"))));
  EXPECT_FALSE(indexable(Observed().Rendered(Robots("noindex"))));
  EXPECT_FALSE(indexable(Observed().Rendered(Canonical("/"))));
  EXPECT_FALSE(indexable(Observed().With(HeaderCanonical("/"))));
  EXPECT_FALSE(indexable(
      Observed().With("robots_txt_access_by_agent { key: 'Googlebot' value: ACCESS_BLOCKED }")));
}

TEST(Reporter, GivesBothSidesAndAnIdThatIgnoresThem) {
  const v1::Finding finding = ParityFindings(Changes(Title("Raw"), Title("Other"))).at(0);
  EXPECT_THAT(finding.evidence(),
              UnorderedElementsAre(Pair("raw", "Raw"), Pair("rendered", "Other")));
  EXPECT_EQ(finding.url(), "https://shop.example/page");
  EXPECT_EQ(finding.finding_id(), ParityFindings(Changes(Title("A"), "")).at(0).finding_id());
  EXPECT_NE(finding.finding_id(),
            ParityFindings(Observed("/b").Raw(Title("A"))).at(0).finding_id());
}

TEST(Reporter, BoundsEvidenceAndRelatedUrls) {
  std::string title;
  for (int i = 0; i < 5000; ++i) title += "é";
  const std::string raw = ParityFindings(Changes(Title(title), "")).at(0).evidence().at("raw");
  EXPECT_LE(raw.size(), Reporter::kMaxTextBytes);
  EXPECT_TRUE(absl::EndsWith(raw, "é…"));
  EXPECT_EQ(
      ParityFindings(Observed().Links(50, "/#", "is_js_only: true")).at(0).related_urls_size(),
      Reporter::kMaxRelatedUrls);
}

TEST(Reporter, AppliesSettings) {
  const Observed page = Observed().Links(5, "/#", "is_js_only: true");
  const auto with = [&](const char* fields) {
    return ParityFindings(
        page, absl::StrCat("checks { key: 'parity-links-js-only' value {", fields, "}}"));
  };
  EXPECT_THAT(with("off: true"), IsEmpty());
  EXPECT_THAT(with("ignore: '/pa.e$'"), IsEmpty());
  EXPECT_THAT(with("thresholds { key: 'min_targets' value: 6 }"), IsEmpty());
  EXPECT_THAT(with("ignore: '/cart' severity: SEVERITY_ERROR"),
              ElementsAre(testing::Property(&v1::Finding::severity, v1::SEVERITY_ERROR)));
  EXPECT_THAT(ParityFindings(Changes(Robots("noindex"), ""), "ignore_noindex: true"), IsEmpty());
}

}  // namespace
}  // namespace parallax::auditor
