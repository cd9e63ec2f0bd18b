// The checks that read markup, from the HTML to the finding.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "auditor/testing/check_cases.h"
#include "gtest/gtest.h"
#include "tests/markup/html_page.h"

namespace parallax {
namespace {

constexpr char kSelf[] = "https://shop.example/page";
constexpr char kHome[] = "https://shop.example/";
constexpr char kScript[] = "<script src=/app.js></script>";
constexpr char kNoindex[] = "<meta name=robots content=noindex>";

auditor::Verdicts Head(const std::string& head) { return AuditHtml({.head = head}); }
auditor::Verdicts Body(const std::string& body) { return AuditHtml({.body = body}); }

auditor::Verdicts Header(const std::string& name, const std::string& value,
                         const std::string& head = "") {
  return AuditHtml({.head = head, .headers = {{name, value}}});
}

auditor::Verdicts HeadBecomes(const std::string& raw, const std::string& rendered) {
  return AuditHtml({.head = raw, .rendered_head = rendered});
}

std::string Repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

std::string Prose(int words) { return "<p>" + Repeated("word ", words) + "</p>"; }
std::string TitleTag(const std::string& text) { return "<title>" + text + "</title>"; }
std::string Inert(const std::string& html) { return "<template>" + html + "</template>"; }

std::string Meta(const std::string& name, const std::string& content) {
  return "<meta name='" + name + "' content='" + content + "'>";
}

std::string CanonicalTag(const std::string& href, const std::string& more = "") {
  return "<link rel=canonical href='" + href + "' " + more + ">";
}

std::string CanonicalLink(const std::string& href) { return "<" + href + ">; rel=canonical"; }

std::string Alternate(const std::string& code, const std::string& href = kHome) {
  return "<link rel=alternate hreflang='" + code + "' href='" + href + "'>";
}

std::string Block(const std::string& json) {
  return "<script type='application/ld+json'>" + json + "</script>";
}

auditor::Verdicts Graph(const std::string& nodes) {
  return Head(Block(R"({"@context":"https://schema.org","@graph":[)" + nodes + "]}"));
}

TEST(Markup, ImagesDescribeThemselves) {
  using auditor::kNotEvaluated, auditor::kPasses;
  const auto image = [](const std::string& attributes) { return Body("<img " + attributes + ">"); };
  auditor::ExpectOutcomes(
      "image-alt-missing",
      {{"Absent", image("src=a.png"), "notice"},
       {"Empty", image("src=a.png alt"), kPasses},
       {"Label", image("src=a.png aria-label=Boot"), kPasses},
       {"LabelledBy", image("src=a.png aria-labelledby=b"), kPasses},
       {"Hidden", image("src=a.png aria-hidden=true"), kPasses},
       {"InHidden", Body("<p aria-hidden=true><img src=a.png></p>"), kPasses},
       {"AfterHidden", Body("<p aria-hidden=true></p><img src=a.png>"), "notice"},
       {"Presentation", image("src=a.png role=presentation"), kPasses},
       {"None", image("src=a.png role=none"), kPasses},
       {"Pixel", image("src=a.png width=1 height=1"), kPasses},
       {"Noscript", Body("<noscript><img src=a.png></noscript>"), kPasses},
       {"SetByScript",
        AuditHtml(
            {.head = kScript, .body = "<img src=a.png>", .rendered_body = "<img src=a.png alt=A>"}),
        kPasses}});
  auditor::ExpectOutcomes(
      "image-dimensions-missing",
      {{"OnlyWidth", image("src=a.png width=9 style='max-height:9px'"), "notice"},
       {"Both", image("src=a.png width=9 height=9"), kPasses},
       {"Styled", image("src=a.png style='WIDTH:9px; height : 9px'"), kPasses},
       {"Ratio", image("src=a.png style='aspect-ratio:4/3'"), kPasses},
       {"Absolute", image("src=a.png style='position: absolute'"), kPasses},
       {"Svg", image("src=a.svg?v=2"), kPasses},
       {"Data", image("src=data:,"), kPasses},
       {"Noscript", Body("<noscript><img src=a.png></noscript>"), kPasses}});
  const std::string lazy = "<img data-src=a.png>";
  auditor::ExpectOutcomes(
      "image-lazy-without-src",
      {{"NoSource", Body(lazy), "notice"},
       {"Placeholder", image("src=data:, data-srcset='a.png 2x'"), "notice"},
       {"Native", image("src=a.png data-src=a.png loading=lazy"), kPasses},
       {"Copy", Body(lazy + "<noscript><img src=a.png></noscript>"), kPasses},
       {"Filled",
        AuditHtml(
            {.head = kScript, .body = lazy, .rendered_body = "<img src=a.png data-src=a.png>"}),
        kPasses},
       {"FailedRender", AuditHtml({.head = kScript, .body = lazy, .render_fails = true}),
        kNotEvaluated}});
  auditor::ExpectOutcomes(
      "image-srcset-invalid",
      {{"Mixed", image("srcset='a.png 400w, b.png 2x'"), "warning"},
       {"InAPicture", Body("<picture><source srcset='a.png 400px'><img></picture>"), "warning"},
       {"Sound", image("srcset='/w_1,q_2/a.png, b.png 1.5x,'"), kPasses},
       {"Empty", image("srcset"), kPasses}});
  auditor::ExpectOutcomes(
      "resource-non-production",
      {{"Image", image("src=http://localhost:3000/a.png"), "error"},
       {"InlineCss", Body("<div style='background:url(http://10.0.0.5/a.png)'></div>"), "error"},
       {"Preview", Head(Meta("og:image", "http://localhost/a.png")), "error"},
       {"InText", Body("<code>&lt;img src=http://localhost/a.png></code>"), kPasses},
       {"OnLocalhost", AuditHtml({.body = "<img src=a.png>", .url = "http://localhost/"}),
        kNotEvaluated}});
}

TEST(Markup, ASoundPageHasNoFindingAndNothingUnjudged) {
  const auditor::Verdicts verdicts = AuditHtml(
      {.head = TitleTag("Boots") + Meta("description", "Boots") + CanonicalTag(kSelf) +
               Meta("og:title", "Boots") + Meta("og:image", kHome) + Alternate("en", kSelf) +
               Meta("viewport", "width=device-width") + "<meta charset=utf-8>",
       .body = "<h1>Boots</h1><a href=/>Home</a>" + Prose(50)});
  for (const auto& found : verdicts.found) ADD_FAILURE() << found.finding.check_id();
  EXPECT_TRUE(verdicts.not_evaluated.empty());
}

TEST(Markup, NoindexCountsWhereGooglebotReadsIt) {
  auditor::ExpectOutcomes(
      "noindex-page",
      {{"tag", Head("<meta NAME=ROBOTS content=NONE>"), "notice"},
       {"in the body", Body("<p>a</p>" + Meta("googlebot", "noindex")), "notice"},
       {"header", Header("x-robots-tag", "googlebot: noindex"), "notice"},
       {"by script", HeadBecomes("", kNoindex), "notice"},
       {"home page", AuditHtml({.head = kNoindex, .url = kHome}), "error"},
       {"taken back by script", HeadBecomes(kNoindex, ""), auditor::kPasses},
       {"image preview", Head(Meta("robots", "max-image-preview:none")), auditor::kPasses},
       {"other bot", Header("x-robots-tag", "otherbot: noindex"), auditor::kPasses},
       {"comment", Head(absl::StrCat("<!--", kNoindex, "-->")), auditor::kPasses},
       {"template", Head(Inert(kNoindex)), auditor::kPasses},
       {"error page", AuditHtml({.head = kNoindex, .status = 404}), auditor::kPasses},
       {"preview", AuditHtml({.head = kNoindex, .settings = "ignore_noindex: true"}),
        auditor::kPasses}});
  auditor::ExpectOutcomes(
      "ai-snippet-suppressed",
      {{"nosnippet", Head(Meta("robots", "nosnippet")), "notice"},
       {"no characters", Header("x-robots-tag", "max-snippet:0"), "notice"},
       {"no limit", Head(Meta("robots", "max-snippet:-1")), auditor::kPasses},
       {"a passage", Body("<span data-nosnippet>a</span>"), auditor::kPasses},
       {"not indexable", Head(Meta("robots", "noindex, nosnippet")), auditor::kPasses}});
}

TEST(Markup, CanonicalsMustAgreeAndCount) {
  const std::string self = CanonicalTag(kSelf);
  const std::string both = self + CanonicalTag(kHome);
  auditor::ExpectOutcomes(
      "canonical-conflict",
      {{"two tags", Head(both), "error"},
       {"tag and header", Header("link", CanonicalLink(kHome), self), "error"},
       {"both by script", HeadBecomes("", both), "error"},
       {"repeats", Header("link", CanonicalLink(kSelf), self + CanonicalTag("page")),
        auditor::kPasses},
       {"one in the body", AuditHtml({.head = self, .body = CanonicalTag(kHome)}),
        auditor::kPasses},
       {"a change by script", HeadBecomes(self, both), auditor::kPasses}});
  auditor::ExpectOutcomes(
      "canonical-ignored",
      {{"body", Body(self), "error"},
       {"hreflang", Head(CanonicalTag(kSelf, "hreflang=en")), "error"},
       {"media", Head(CanonicalTag(kSelf, "media=print")), "error"},
       {"streamed", Body("<div hidden id=S:0>" + self + "</div>"), "warning"},
       {"also in the head", AuditHtml({.head = self, .body = self}), auditor::kPasses},
       {"also in a header", AuditHtml({.body = self, .headers = {{"link", CanonicalLink(kSelf)}}}),
        auditor::kPasses},
       {"hoisted", AuditHtml({.body = self, .rendered_head = self}), auditor::kPasses},
       {"head closed early", Head("<div></div>" + self), auditor::kPasses},
       {"failed render", AuditHtml({.body = self, .render_fails = true}), auditor::kNotEvaluated}});
}

TEST(Markup, ACanonicalIsAFullUrl) {
  auditor::ExpectOutcomes(
      "canonical-malformed",
      {{"empty", Head(CanonicalTag(" ")), "warning"},
       {"unparsable", Head(CanonicalTag("https://[")), "warning"},
       {"other scheme", Head(CanonicalTag("ftp://shop.example/")), "warning"},
       {"fragment", Head(CanonicalTag("https://shop.example/page#top")), "warning"},
       {"relative", Head(CanonicalTag("/page")), "notice"},
       {"relative header", Header("link", CanonicalLink("/page")), "notice"},
       {"other domain", Head(CanonicalTag("https://other.example/")), auditor::kPasses},
       {"AMP", AuditHtml({.head = CanonicalTag(kHome), .url = "https://shop.example/amp"}),
        auditor::kPasses}});
  auditor::ExpectOutcomes("canonical-missing",
                          {{"none", Head(""), "notice"},
                           {"header", Header("link", CanonicalLink(kSelf)), auditor::kPasses},
                           {"by script", HeadBecomes("", CanonicalTag(kSelf)), auditor::kPasses},
                           {"ignored", Body(CanonicalTag(kSelf)), auditor::kPasses},
                           {"noindex", Head(kNoindex), auditor::kPasses},
                           {"PDF", AuditHtml({.type = "application/pdf"}), auditor::kPasses},
                           {"shell", Head(kScript), auditor::kNotEvaluated}});
}

TEST(Markup, TheHeadMustNotEndBeforeItsSignals) {
  const std::string title = TitleTag("A");
  auditor::ExpectOutcomes(
      "head-closed-early",
      {{"element", Head("<img src=/p>" + title), "warning"},
       {"text", Head("Warning: " + Alternate("en")), "warning"},
       {"by script", HeadBecomes(title, "<div></div>" + title), "warning"},
       {"nothing of value after", Head(title + "<div></div>" + kScript), auditor::kPasses},
       {"template", Head(Inert("<div></div>") + title), auditor::kPasses},
       {"noscript", Head("<noscript><img src=/p></noscript>" + title), auditor::kPasses}});
}

TEST(Markup, ANotFoundPageMustNotAnswer200) {
  const std::string title = TitleTag("Page not found");
  auditor::ExpectOutcomes(
      "soft-404", {{"title", Head(title), "warning"},
                   {"H1 under a large menu",
                    Body("<nav><a href=/>" + Prose(80) + "</a></nav><h1>404</h1>"), "warning"},
                   {"by script", HeadBecomes(TitleTag("Shop"), title), "warning"},
                   {"article", AuditHtml({.head = title, .body = Prose(50)}), auditor::kPasses},
                   {"noindex", Head(title + kNoindex), auditor::kPasses},
                   {"renders well", HeadBecomes(title, TitleTag("Boots")), auditor::kPasses},
                   {"home page", AuditHtml({.head = title, .url = kHome}), auditor::kPasses},
                   {"real 404", AuditHtml({.head = title, .status = 404}), auditor::kPasses},
                   {"shell", Head(title + kScript), auditor::kNotEvaluated}});
}

TEST(Markup, NavigationNeedsARealHref) {
  const std::string click = "<span onclick=\"location.href='/a'\">a</span>";
  const std::string route = "<a routerLink=/a>a</a>";
  auditor::ExpectOutcomes(
      "link-not-crawlable",
      {{"routerLink", Body(route), "warning"},
       {"onclick", Body(click + "<a href=/b>b</a>"), "warning"},
       {"javascript:", Body("<a href=\"javascript:goTo('/a')\">a</a>"), "warning"},
       {"#/", Body("<a href='#/a'>a</a><a href=/a>a</a>"), "warning"},
       {"#!", Body("<a href='#!a'>a</a>"), "warning"},
       {"href on a span", Body("<span href=/a>a</span>"), "warning"},
       {"href on the element", Body("<a routerLink=/a href=/a>a</a>"), auditor::kPasses},
       {"link next to it", Body(click + "<a href=/a>a</a>"), auditor::kPasses},
       {"href after rendering", AuditHtml({.body = route, .rendered_body = "<a href=/a>a</a>"}),
        auditor::kPasses},
       {"share button", Body("<b onclick='window.open(\"https://social.example/\")'>a</b>"),
        auditor::kPasses},
       {"mail and phone", Body("<a href=mailto:a@b.example>a</a><a href=tel:1>b</a>"),
        auditor::kPasses},
       {"in-page anchor", Body("<a href='#top'>a</a>"), auditor::kPasses},
       {"menu toggle", Body("<a href='javascript:void(0)' onclick=\"toggle('menu')\">a</a>"),
        auditor::kPasses}});
}

TEST(Markup, ProductionPagesNameNoOtherEnvironment) {
  const auto link = [](const std::string& href) { return "<a href='" + href + "'>a</a>"; };
  const std::string local = link("http://localhost:3000/");
  const std::string staging = link("https://pr-1.preview.example/");
  auditor::ExpectOutcomes(
      "link-to-non-production",
      {{"localhost", Body(local + link("http://localhost:3000/a")), "error"},
       {"two hosts", Body(link("http://10.0.0.1/") + link("http://[::1]/")), "error error"},
       {"canonical", Head(CanonicalTag("http://192.168.0.2/")), "error"},
       {"hreflang", Head(Alternate("de", "http://shop.localhost/")), "error"},
       {"staging host",
        AuditHtml({.body = staging, .settings = "staging_hosts: 'PR-1.preview.example'"}), "error"},
       {"staging domain",
        AuditHtml({.body = staging, .settings = "staging_hosts: '*.preview.example'"}), "error"},
       {"public hosts", Body(staging + link("http://8.8.8.8/") + link("//localhost.example")),
        auditor::kPasses},
       {"that very host", AuditHtml({.body = local, .url = "http://localhost:8080/"}),
        auditor::kPasses},
       {"plain text", Body("<code>http://localhost:3000/</code>"), auditor::kPasses}});
}

TEST(Markup, RefreshesToAnotherUrlAreRedirects) {
  const auto refresh = [](const std::string& content) {
    return "<meta http-equiv=refresh content='" + content + "'>";
  };
  auditor::ExpectOutcomes(
      "redirect-client-side",
      {{"tag", Head(refresh("0; url=/new")), "warning"},
       {"header", Header("refresh", "5; url=/new"), "warning"},
       {"script, left to the site's analysis", AuditHtml({.navigates_to = kHome}),
        auditor::kPasses},
       {"reload", Head(refresh("30")), auditor::kPasses},
       {"to itself", Head(refresh("30; url=/page")), auditor::kPasses},
       {"noscript", Head("<noscript>" + refresh("0; url=/a") + "</noscript>"), auditor::kPasses}});
  EXPECT_EQ(Head(refresh("0; url=/new")).found.size(), 1);
}

TEST(Markup, APageHasOneShortTitle) {
  const std::string svg = "<svg>" + TitleTag("Icon") + "</svg>";
  const std::string title = TitleTag("A");
  auditor::ExpectOutcomes(
      "title-missing",
      {{"none", Head(""), "error"},
       {"blank", Head(TitleTag(" &nbsp;")), "error"},
       {"only SVG", Body(svg), "error"},
       {"by script", HeadBecomes("", title), auditor::kPasses},
       {"in the body", Body("<p>a</p>" + title), auditor::kPasses},
       {"text file", AuditHtml({.type = "text/plain"}), auditor::kPasses},
       {"canonicalised", Head(CanonicalTag(kHome)), auditor::kPasses},
       {"scripts not run", Body(Prose(99) + kScript), auditor::kNotEvaluated},
       {"failed render", AuditHtml({.render_fails = true}), auditor::kNotEvaluated},
       {"rate limit", AuditHtml({.status = 429}), auditor::kNotEvaluated}});
  auditor::ExpectOutcomes(
      "title-multiple",
      {{"two", Head(title + TitleTag("B")), "warning"},
       {"equal or empty", Head(title + TitleTag(" A ") + TitleTag("")), auditor::kPasses},
       {"SVG", Body(title + svg), auditor::kPasses},
       {"template", Head(title + Inert(TitleTag("B"))), auditor::kPasses},
       {"iframe", Body(title + "<iframe srcdoc='<title>B</title>'><title>C</title></iframe>"),
        auditor::kPasses}});
  auditor::ExpectOutcomes(
      "title-long",
      {{"61", Head(TitleTag(Repeated("a", 61))), "notice"},
       {"60 of 3 bytes", Head(TitleTag(Repeated("語", 60))), auditor::kPasses},
       {"60 entities", Head(TitleTag(Repeated("&amp;", 60))), auditor::kPasses},
       {"60 with accents", Head(TitleTag(Repeated("e\u0301", 60))), auditor::kPasses},
       {"shortened by script", HeadBecomes(TitleTag(Repeated("a", 61)), title), auditor::kPasses}});
}

TEST(Markup, APageHasADescriptionAHeadingAndText) {
  auditor::ExpectOutcomes(
      "description-missing",
      {{"none", Head(""), "notice"},
       {"empty", Head(Meta("description", " ")), "notice"},
       {"full page with scripts", Body(Prose(99) + kScript), "notice"},
       {"attribute case", Head("<META NAME=Description CONTENT=A>"), auditor::kPasses},
       {"by script", HeadBecomes("", Meta("description", "A")), auditor::kPasses},
       {"shell", Head(kScript), auditor::kNotEvaluated}});
  auditor::ExpectOutcomes(
      "h1-missing",
      {{"none", Body("<h2>A</h2>"), "notice"},
       {"empty", Body("<h1><img src=/a></h1>"), "notice"},
       {"image alt", Body("<h1><img src=/a alt=A></h1>"), auditor::kPasses},
       {"after an empty one", Body("<h1></h1><h1>A</h1>"), auditor::kPasses},
       {"shadow DOM", Body("<x-a><template shadowrootmode=open><h1>A</h1></template></x-a>"),
        auditor::kPasses},
       {"by script", AuditHtml({.rendered_body = "<h1>A</h1>"}), auditor::kPasses}});
  auditor::ExpectOutcomes(
      "content-near-empty",
      {{"49 words", Body(Prose(49)), "notice"},
       {"with an icon", Body("<img src=/a width=16>"), "notice"},
       {"still empty", AuditHtml({.head = kScript, .rendered_body = Prose(3)}), "notice"},
       {"50 words", Body(Prose(50)), auditor::kPasses},
       {"filled by script", AuditHtml({.rendered_body = Prose(50)}), auditor::kPasses},
       {"video", Body("<video src=/a></video>"), auditor::kPasses},
       {"picture", Body("<img src=/a>"), auditor::kPasses},
       {"form", Body("<form><input></form>"), auditor::kPasses},
       {"soft 404", Head(TitleTag("Not found")), auditor::kPasses},
       {"scripts not run", Head(kScript), auditor::kNotEvaluated}});
}

TEST(Markup, HreflangCodesFollowTheIsoLists) {
  std::vector<auditor::CheckCase> cases = {
      {"header", Header("link", "<https://a.example/>; rel=alternate; hreflang=jp"), "error"},
      {"each code once", Head(Alternate("jp") + Alternate("JP") + Alternate("cn")), "error error"}};
  for (const char* code : {"en_US", "en-UK", "es-419", "en-EU", "eng", "us", "", "en-", "zh-Abcd",
                           "zh-TW-Hant", "default"}) {
    cases.push_back({code, Head(Alternate(code)), "error"});
  }
  for (const char* code :
       {"EN-gb", "zh-Hant", "zh-hans-CN", "sr-Latn-RS", "uk", "no", "he", "X-Default"}) {
    cases.push_back({code, Head(Alternate(code)), auditor::kPasses});
  }
  auditor::ExpectOutcomes("hreflang-invalid-code", cases);
}

TEST(Markup, HreflangNeedsAFullUrlInTheHead) {
  const std::string tag = Alternate("de");
  auditor::ExpectOutcomes(
      "hreflang-unusable-annotation",
      {{"relative", Head(Alternate("de", "/de")), "error"},
       {"no scheme", Head(Alternate("de", "//shop.example/de")), "error"},
       {"body", Body(tag), "error"},
       {"hoisted", AuditHtml({.body = tag, .rendered_head = tag}), auditor::kPasses},
       {"head closed early", Head("<div></div>" + tag), auditor::kPasses},
       {"anchor", Body("<a rel=alternate hreflang=de href=/de>de</a>"), auditor::kPasses},
       {"feed", Head("<link rel=alternate hreflang=de type=application/rss+xml href=/f>"),
        auditor::kPasses},
       {"other domain", Head(Alternate("de", "https://laden.example/")), auditor::kPasses}});
}

TEST(Markup, JsonLdParsesAndSaysWhatItIs) {
  const std::string node = R"({"@context":"https://schema.org","@type":"Article"})";
  auditor::ExpectOutcomes(
      "jsonld-parse-error",
      {{"trailing comma", Head(Block(R"({"a":1,})")), "error"},
       {"two blocks", Head(Block("{") + Block(node) + Block("{")), "error error"},
       {"array", Head(Block("[" + node + "]")), auditor::kPasses},
       {"other type", Head("<script type=application/json>{</script>"), auditor::kPasses},
       {"placeholder", Head(Block(" ")), auditor::kPasses}});
  auditor::ExpectOutcomes(
      "jsonld-missing-context-or-type",
      {{"no context", Head(Block(R"({"@type":"Article"})")), "warning"},
       {"no type", Head(Block(R"({"@context":"https://schema.org","name":"A"})")), "warning"},
       {"in an array", Head(Block("[" + node + R"(,{"@type":"Person"}])")), "warning"},
       {"in a graph", Graph(R"({"name":"A"})"), "warning"},
       {"array", Head(Block("[" + node + "]")), auditor::kPasses},
       {"inherited", Graph(R"({"@type":"Article","author":{"name":"A"}})"), auditor::kPasses},
       {"reference", Graph(R"({"@id":"#a"})"), auditor::kPasses},
       {"typed elsewhere", Graph(R"({"@id":"#a","name":"A"},{"@id":"#a","@type":"Thing"})"),
        auditor::kPasses},
       {"type list", Graph(R"({"@type":["Person","Patient"]})"), auditor::kPasses},
       {"empty or broken", Head(Block("{}") + Block("[]") + Block("") + Block("{")),
        auditor::kPasses}});
}

TEST(Markup, ProductsAndBreadcrumbsAreComplete) {
  const std::string boots = R"({"@type":"Product","@id":"#b","name":"Boots"})";
  auditor::ExpectOutcomes(
      "jsonld-required-property-missing",
      {{"no name", Graph(R"({"@type":["Product"],"name":" ","offers":{"price":1}})"), "warning"},
       {"no offer", Graph(boots), "warning"},
       {"no items", Graph(R"({"@type":"BreadcrumbList","itemListElement":[]})"), "warning"},
       {"rating", Graph(R"({"@type":"Product","name":"A","aggregateRating":{"a":1}})"),
        auditor::kPasses},
       {"items", Graph(R"({"@type":"BreadcrumbList","itemListElement":[{"a":1}]})"),
        auditor::kPasses},
       {"article", Graph(R"({"@type":"Article"})"), auditor::kPasses},
       {"through its id", Graph(boots + R"(,{"@id":"#b","offers":{"@id":"#o"}})"),
        auditor::kPasses},
       {"named by an offer", Graph(boots + R"(,{"@type":"Offer","itemOffered":{"@id":"#b"}})"),
        auditor::kPasses},
       {"only mentioned", Graph(R"({"@type":"Article","about":)" + boots + "}"), auditor::kPasses},
       {"odd values", Graph(R"(1,null,[[]],{"@type":{"a":1},"@id":2,"@graph":3})"),
        auditor::kPasses}});
}

TEST(Markup, OpenGraphTagsAreInTheHtml) {
  const std::string title = "<meta property=og:title content=A>";
  const std::string image = "<meta property=og:image content=/a.png>";
  auditor::ExpectOutcomes(
      "og-missing",
      {{"no image", Head(title), "notice"},
       {"no title", Head(image), "notice"},
       {"no Twitter tags", Head(title + image), auditor::kPasses},
       {"name=", Head(Meta("og:title", "A") + Meta("og:image", "/a.png")), auditor::kPasses},
       {"by script", HeadBecomes("", title + image), auditor::kPasses},
       {"noindex", Head(kNoindex), auditor::kPasses}});
  auditor::ExpectOutcomes(
      "og-js-only",
      {{"added", HeadBecomes(title, title + image), "warning"},
       {"changed", HeadBecomes(title, Meta("og:title", "B")), "warning"},
       {"description", HeadBecomes("", Meta("og:description", "B")), "warning"},
       {"equal", HeadBecomes(image, Meta("og:image", "https://shop.example/a.png")),
        auditor::kPasses},
       {"moved", AuditHtml({.body = title, .rendered_head = title, .rendered_body = ""}),
        auditor::kPasses},
       {"removed", HeadBecomes(title, ""), auditor::kPasses},
       {"scripts not run", Head(kScript), auditor::kNotEvaluated}});
}

TEST(Markup, HttpsPagesLoadNothingOverHttp) {
  const std::string script = "<script src=http://cdn.example/a.js></script>";
  const std::string image = "<img src=http://cdn.example/a.png>";
  const std::string upgrade = "upgrade-insecure-requests";
  auditor::ExpectOutcomes(
      "mixed-content",
      {{"script", Body(image + script), "error"},
       {"stylesheet", Head("<link rel=stylesheet href=http://cdn.example/a.css>"), "error"},
       {"frame", Body("<iframe src=http://cdn.example/></iframe>"), "error"},
       {"by script", HeadBecomes("", script), "error"},
       {"image", Body(image), "warning"},
       {"link", Body("<a href=http://other.example/>a</a>"), auditor::kPasses},
       {"namespace", Body("<svg xmlns=http://www.w3.org/2000/svg></svg>"), auditor::kPasses},
       {"http page", AuditHtml({.head = script, .url = "http://shop.example/"}), auditor::kPasses},
       {"upgraded by header", Header("content-security-policy", "img-src *; " + upgrade, script),
        auditor::kPasses},
       {"upgraded by tag",
        Head("<meta http-equiv=Content-Security-Policy content=" + upgrade + ">" + script),
        auditor::kPasses}});
}

}  // namespace
}  // namespace parallax
