// The checks that read markup, from the HTML to the finding.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "auditor/testing/check_cases.h"
#include "gtest/gtest.h"
#include "tests/html_page.h"

namespace parallax {
namespace {

constexpr char kSelf[] = "https://shop.example/page";
constexpr char kHome[] = "https://shop.example/";
constexpr char kScript[] = "<script src=/app.js></script>";
constexpr char kNoindex[] = "<meta name=robots content=noindex>";

Verdicts Head(const std::string& head) { return AuditHtml({.head = head}); }
Verdicts Body(const std::string& body) { return AuditHtml({.body = body}); }

Verdicts Header(const std::string& name, const std::string& value, const std::string& head = "") {
  return AuditHtml({.head = head, .headers = {{name, value}}});
}

Verdicts HeadBecomes(const std::string& raw, const std::string& rendered) {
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

Verdicts Graph(const std::string& nodes) {
  return Head(Block(R"({"@context":"https://schema.org","@graph":[)" + nodes + "]}"));
}

TEST(Markup, ASoundPageHasNoFindingAndNothingUnjudged) {
  const Verdicts verdicts = AuditHtml({.head = TitleTag("Boots") + Meta("description", "Boots") +
                                               CanonicalTag(kSelf) + Meta("og:title", "Boots") +
                                               Meta("og:image", kHome) + Alternate("en", kSelf),
                                       .body = "<h1>Boots</h1><a href=/>Home</a>" + Prose(50)});
  for (const auto& found : verdicts.found) ADD_FAILURE() << found.finding.check_id();
  EXPECT_TRUE(verdicts.not_evaluated.empty());
}

TEST(Markup, NoindexCountsWhereGooglebotReadsIt) {
  ExpectOutcomes(
      "noindex-page",
      {{"tag", Head("<meta NAME=ROBOTS content=NONE>"), "notice"},
       {"in the body", Body("<p>a</p>" + Meta("googlebot", "noindex")), "notice"},
       {"header", Header("x-robots-tag", "googlebot: noindex"), "notice"},
       {"by script", HeadBecomes("", kNoindex), "notice"},
       {"home page", AuditHtml({.head = kNoindex, .url = kHome}), "error"},
       {"taken back by script", HeadBecomes(kNoindex, ""), kPasses},
       {"image preview", Head(Meta("robots", "max-image-preview:none")), kPasses},
       {"other bot", Header("x-robots-tag", "otherbot: noindex"), kPasses},
       {"comment", Head(absl::StrCat("<!--", kNoindex, "-->")), kPasses},
       {"template", Head(Inert(kNoindex)), kPasses},
       {"error page", AuditHtml({.head = kNoindex, .status = 404}), kPasses},
       {"preview", AuditHtml({.head = kNoindex, .settings = "ignore_noindex: true"}), kPasses}});
  ExpectOutcomes("ai-snippet-suppressed",
                 {{"nosnippet", Head(Meta("robots", "nosnippet")), "notice"},
                  {"no characters", Header("x-robots-tag", "max-snippet:0"), "notice"},
                  {"no limit", Head(Meta("robots", "max-snippet:-1")), kPasses},
                  {"a passage", Body("<span data-nosnippet>a</span>"), kPasses},
                  {"not indexable", Head(Meta("robots", "noindex, nosnippet")), kPasses}});
}

TEST(Markup, CanonicalsMustAgreeAndCount) {
  const std::string self = CanonicalTag(kSelf);
  const std::string both = self + CanonicalTag(kHome);
  ExpectOutcomes(
      "canonical-conflict",
      {{"two tags", Head(both), "error"},
       {"tag and header", Header("link", CanonicalLink(kHome), self), "error"},
       {"both by script", HeadBecomes("", both), "error"},
       {"repeats", Header("link", CanonicalLink(kSelf), self + CanonicalTag("page")), kPasses},
       {"one in the body", AuditHtml({.head = self, .body = CanonicalTag(kHome)}), kPasses},
       {"a change by script", HeadBecomes(self, both), kPasses}});
  ExpectOutcomes("canonical-ignored",
                 {{"body", Body(self), "error"},
                  {"hreflang", Head(CanonicalTag(kSelf, "hreflang=en")), "error"},
                  {"media", Head(CanonicalTag(kSelf, "media=print")), "error"},
                  {"streamed", Body("<div hidden id=S:0>" + self + "</div>"), "warning"},
                  {"also in the head", AuditHtml({.head = self, .body = self}), kPasses},
                  {"also in a header",
                   AuditHtml({.body = self, .headers = {{"link", CanonicalLink(kSelf)}}}), kPasses},
                  {"hoisted", AuditHtml({.body = self, .rendered_head = self}), kPasses},
                  {"head closed early", Head("<div></div>" + self), kPasses},
                  {"failed render", AuditHtml({.body = self, .render_fails = true}), kUnjudged}});
}

TEST(Markup, ACanonicalIsAFullUrl) {
  ExpectOutcomes(
      "canonical-malformed",
      {{"empty", Head(CanonicalTag(" ")), "warning"},
       {"unparsable", Head(CanonicalTag("https://[")), "warning"},
       {"other scheme", Head(CanonicalTag("ftp://shop.example/")), "warning"},
       {"fragment", Head(CanonicalTag("https://shop.example/page#top")), "warning"},
       {"relative", Head(CanonicalTag("/page")), "notice"},
       {"relative header", Header("link", CanonicalLink("/page")), "notice"},
       {"other domain", Head(CanonicalTag("https://other.example/")), kPasses},
       {"AMP", AuditHtml({.head = CanonicalTag(kHome), .url = "https://shop.example/amp"}),
        kPasses}});
  ExpectOutcomes("canonical-missing", {{"none", Head(""), "notice"},
                                       {"header", Header("link", CanonicalLink(kSelf)), kPasses},
                                       {"by script", HeadBecomes("", CanonicalTag(kSelf)), kPasses},
                                       {"ignored", Body(CanonicalTag(kSelf)), kPasses},
                                       {"noindex", Head(kNoindex), kPasses},
                                       {"PDF", AuditHtml({.type = "application/pdf"}), kPasses},
                                       {"shell", Head(kScript), kUnjudged}});
}

TEST(Markup, TheHeadMustNotEndBeforeItsSignals) {
  const std::string title = TitleTag("A");
  ExpectOutcomes("head-closed-early",
                 {{"element", Head("<img src=/p>" + title), "warning"},
                  {"text", Head("Warning: " + Alternate("en")), "warning"},
                  {"by script", HeadBecomes(title, "<div></div>" + title), "warning"},
                  {"nothing of value after", Head(title + "<div></div>" + kScript), kPasses},
                  {"template", Head(Inert("<div></div>") + title), kPasses},
                  {"noscript", Head("<noscript><img src=/p></noscript>" + title), kPasses}});
}

TEST(Markup, ANotFoundPageMustNotAnswer200) {
  const std::string title = TitleTag("Page not found");
  ExpectOutcomes("soft-404", {{"title", Head(title), "warning"},
                              {"H1 under a large menu",
                               Body("<nav>" + Prose(80) + "</nav><h1>404</h1>"), "warning"},
                              {"by script", HeadBecomes(TitleTag("Shop"), title), "warning"},
                              {"article", AuditHtml({.head = title, .body = Prose(50)}), kPasses},
                              {"noindex", Head(title + kNoindex), kPasses},
                              {"renders well", HeadBecomes(title, TitleTag("Boots")), kPasses},
                              {"home page", AuditHtml({.head = title, .url = kHome}), kPasses},
                              {"real 404", AuditHtml({.head = title, .status = 404}), kPasses},
                              {"shell", Head(title + kScript), kUnjudged}});
}

TEST(Markup, NavigationNeedsARealHref) {
  const std::string click = "<span onclick=\"location.href='/a'\">a</span>";
  const std::string route = "<a routerLink=/a>a</a>";
  ExpectOutcomes(
      "link-not-crawlable",
      {{"routerLink", Body(route), "warning"},
       {"onclick", Body(click + "<a href=/b>b</a>"), "warning"},
       {"javascript:", Body("<a href=\"javascript:goTo('/a')\">a</a>"), "warning"},
       {"#/", Body("<a href='#/a'>a</a><a href=/a>a</a>"), "warning"},
       {"#!", Body("<a href='#!a'>a</a>"), "warning"},
       {"href on a span", Body("<span href=/a>a</span>"), "warning"},
       {"href on the element", Body("<a routerLink=/a href=/a>a</a>"), kPasses},
       {"link next to it", Body(click + "<a href=/a>a</a>"), kPasses},
       {"href after rendering", AuditHtml({.body = route, .rendered_body = "<a href=/a>a</a>"}),
        kPasses},
       {"share button", Body("<b onclick='window.open(\"https://social.example/\")'>a</b>"),
        kPasses},
       {"mail and phone", Body("<a href=mailto:a@b.example>a</a><a href=tel:1>b</a>"), kPasses},
       {"in-page anchor", Body("<a href='#top'>a</a>"), kPasses},
       {"menu toggle", Body("<a href='javascript:void(0)' onclick=\"toggle('menu')\">a</a>"),
        kPasses}});
}

TEST(Markup, ProductionPagesNameNoOtherEnvironment) {
  const auto link = [](const std::string& href) { return "<a href='" + href + "'>a</a>"; };
  const std::string local = link("http://localhost:3000/");
  const std::string staging = link("https://pr-1.preview.example/");
  ExpectOutcomes(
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
        kPasses},
       {"that very host", AuditHtml({.body = local, .url = "http://localhost:8080/"}), kPasses},
       {"plain text", Body("<code>http://localhost:3000/</code>"), kPasses}});
}

TEST(Markup, RefreshesToAnotherUrlAreRedirects) {
  const auto refresh = [](const std::string& content) {
    return "<meta http-equiv=refresh content='" + content + "'>";
  };
  ExpectOutcomes(
      "redirect-client-side",
      {{"tag", Head(refresh("0; url=/new")), "warning"},
       {"header", Header("refresh", "5; url=/new"), "warning"},
       {"script, left to the site's analysis", AuditHtml({.navigates_to = kHome}), kPasses},
       {"reload", Head(refresh("30")), kPasses},
       {"to itself", Head(refresh("30; url=/page")), kPasses},
       {"noscript", Head("<noscript>" + refresh("0; url=/a") + "</noscript>"), kPasses}});
  EXPECT_EQ(Head(refresh("0; url=/new")).found.size(), 1);
}

TEST(Markup, APageHasOneShortTitle) {
  const std::string svg = "<svg>" + TitleTag("Icon") + "</svg>";
  const std::string title = TitleTag("A");
  ExpectOutcomes("title-missing", {{"none", Head(""), "error"},
                                   {"blank", Head(TitleTag(" &nbsp;")), "error"},
                                   {"only SVG", Body(svg), "error"},
                                   {"by script", HeadBecomes("", title), kPasses},
                                   {"in the body", Body("<p>a</p>" + title), kPasses},
                                   {"text file", AuditHtml({.type = "text/plain"}), kPasses},
                                   {"canonicalised", Head(CanonicalTag(kHome)), kPasses},
                                   {"scripts not run", Body(Prose(99) + kScript), kUnjudged},
                                   {"failed render", AuditHtml({.render_fails = true}), kUnjudged},
                                   {"rate limit", AuditHtml({.status = 429}), kUnjudged}});
  ExpectOutcomes(
      "title-multiple",
      {{"two", Head(title + TitleTag("B")), "warning"},
       {"equal or empty", Head(title + TitleTag(" A ") + TitleTag("")), kPasses},
       {"SVG", Body(title + svg), kPasses},
       {"template", Head(title + Inert(TitleTag("B"))), kPasses},
       {"iframe", Body(title + "<iframe srcdoc='<title>B</title>'><title>C</title></iframe>"),
        kPasses}});
  ExpectOutcomes(
      "title-long",
      {{"61", Head(TitleTag(Repeated("a", 61))), "notice"},
       {"60 of 3 bytes", Head(TitleTag(Repeated("語", 60))), kPasses},
       {"60 entities", Head(TitleTag(Repeated("&amp;", 60))), kPasses},
       {"60 with accents", Head(TitleTag(Repeated("e\u0301", 60))), kPasses},
       {"shortened by script", HeadBecomes(TitleTag(Repeated("a", 61)), title), kPasses}});
}

TEST(Markup, APageHasADescriptionAHeadingAndText) {
  ExpectOutcomes("description-missing",
                 {{"none", Head(""), "notice"},
                  {"empty", Head(Meta("description", " ")), "notice"},
                  {"full page with scripts", Body(Prose(99) + kScript), "notice"},
                  {"attribute case", Head("<META NAME=Description CONTENT=A>"), kPasses},
                  {"by script", HeadBecomes("", Meta("description", "A")), kPasses},
                  {"shell", Head(kScript), kUnjudged}});
  ExpectOutcomes("h1-missing",
                 {{"none", Body("<h2>A</h2>"), "notice"},
                  {"empty", Body("<h1><img src=/a></h1>"), "notice"},
                  {"image alt", Body("<h1><img src=/a alt=A></h1>"), kPasses},
                  {"after an empty one", Body("<h1></h1><h1>A</h1>"), kPasses},
                  {"shadow DOM",
                   Body("<x-a><template shadowrootmode=open><h1>A</h1></template></x-a>"), kPasses},
                  {"by script", AuditHtml({.rendered_body = "<h1>A</h1>"}), kPasses}});
  ExpectOutcomes(
      "content-near-empty",
      {{"49 words", Body(Prose(49)), "notice"},
       {"with an icon", Body("<img src=/a width=16>"), "notice"},
       {"still empty", AuditHtml({.head = kScript, .rendered_body = Prose(3)}), "notice"},
       {"50 words", Body(Prose(50)), kPasses},
       {"filled by script", AuditHtml({.rendered_body = Prose(50)}), kPasses},
       {"video", Body("<video src=/a></video>"), kPasses},
       {"picture", Body("<img src=/a>"), kPasses},
       {"form", Body("<form><input></form>"), kPasses},
       {"soft 404", Head(TitleTag("Not found")), kPasses},
       {"scripts not run", Head(kScript), kUnjudged}});
}

TEST(Markup, HreflangCodesFollowTheIsoLists) {
  std::vector<CheckCase> cases = {
      {"header", Header("link", "<https://a.example/>; rel=alternate; hreflang=jp"), "error"},
      {"each code once", Head(Alternate("jp") + Alternate("JP") + Alternate("cn")), "error error"}};
  for (const char* code : {"en_US", "en-UK", "es-419", "en-EU", "eng", "us", "", "en-", "zh-Abcd",
                           "zh-TW-Hant", "default"}) {
    cases.push_back({code, Head(Alternate(code)), "error"});
  }
  for (const char* code :
       {"EN-gb", "zh-Hant", "zh-hans-CN", "sr-Latn-RS", "uk", "no", "he", "X-Default"}) {
    cases.push_back({code, Head(Alternate(code)), kPasses});
  }
  ExpectOutcomes("hreflang-invalid-code", cases);
}

TEST(Markup, HreflangNeedsAFullUrlInTheHead) {
  const std::string tag = Alternate("de");
  ExpectOutcomes(
      "hreflang-unusable-annotation",
      {{"relative", Head(Alternate("de", "/de")), "error"},
       {"no scheme", Head(Alternate("de", "//shop.example/de")), "error"},
       {"body", Body(tag), "error"},
       {"hoisted", AuditHtml({.body = tag, .rendered_head = tag}), kPasses},
       {"head closed early", Head("<div></div>" + tag), kPasses},
       {"anchor", Body("<a rel=alternate hreflang=de href=/de>de</a>"), kPasses},
       {"feed", Head("<link rel=alternate hreflang=de type=application/rss+xml href=/f>"), kPasses},
       {"other domain", Head(Alternate("de", "https://laden.example/")), kPasses}});
}

TEST(Markup, JsonLdParsesAndSaysWhatItIs) {
  const std::string node = R"({"@context":"https://schema.org","@type":"Article"})";
  ExpectOutcomes("jsonld-parse-error",
                 {{"trailing comma", Head(Block(R"({"a":1,})")), "error"},
                  {"two blocks", Head(Block("{") + Block(node) + Block("{")), "error error"},
                  {"array", Head(Block("[" + node + "]")), kPasses},
                  {"other type", Head("<script type=application/json>{</script>"), kPasses},
                  {"placeholder", Head(Block(" ")), kPasses}});
  ExpectOutcomes(
      "jsonld-missing-context-or-type",
      {{"no context", Head(Block(R"({"@type":"Article"})")), "warning"},
       {"no type", Head(Block(R"({"@context":"https://schema.org","name":"A"})")), "warning"},
       {"in an array", Head(Block("[" + node + R"(,{"@type":"Person"}])")), "warning"},
       {"in a graph", Graph(R"({"name":"A"})"), "warning"},
       {"array", Head(Block("[" + node + "]")), kPasses},
       {"inherited", Graph(R"({"@type":"Article","author":{"name":"A"}})"), kPasses},
       {"reference", Graph(R"({"@id":"#a"})"), kPasses},
       {"typed elsewhere", Graph(R"({"@id":"#a","name":"A"},{"@id":"#a","@type":"Thing"})"),
        kPasses},
       {"type list", Graph(R"({"@type":["Person","Patient"]})"), kPasses},
       {"empty or broken", Head(Block("{}") + Block("[]") + Block("") + Block("{")), kPasses}});
}

TEST(Markup, ProductsAndBreadcrumbsAreComplete) {
  const std::string boots = R"({"@type":"Product","@id":"#b","name":"Boots"})";
  ExpectOutcomes(
      "jsonld-required-property-missing",
      {{"no name", Graph(R"({"@type":["Product"],"name":" ","offers":{"price":1}})"), "warning"},
       {"no offer", Graph(boots), "warning"},
       {"no items", Graph(R"({"@type":"BreadcrumbList","itemListElement":[]})"), "warning"},
       {"rating", Graph(R"({"@type":"Product","name":"A","aggregateRating":{"a":1}})"), kPasses},
       {"items", Graph(R"({"@type":"BreadcrumbList","itemListElement":[{"a":1}]})"), kPasses},
       {"article", Graph(R"({"@type":"Article"})"), kPasses},
       {"through its id", Graph(boots + R"(,{"@id":"#b","offers":{"@id":"#o"}})"), kPasses},
       {"named by an offer", Graph(boots + R"(,{"@type":"Offer","itemOffered":{"@id":"#b"}})"),
        kPasses},
       {"only mentioned", Graph(R"({"@type":"Article","about":)" + boots + "}"), kPasses},
       {"odd values", Graph(R"(1,null,[[]],{"@type":{"a":1},"@id":2,"@graph":3})"), kPasses}});
}

TEST(Markup, OpenGraphTagsAreInTheHtml) {
  const std::string title = "<meta property=og:title content=A>";
  const std::string image = "<meta property=og:image content=/a.png>";
  ExpectOutcomes("og-missing",
                 {{"no image", Head(title), "notice"},
                  {"no title", Head(image), "notice"},
                  {"no Twitter tags", Head(title + image), kPasses},
                  {"name=", Head(Meta("og:title", "A") + Meta("og:image", "/a.png")), kPasses},
                  {"by script", HeadBecomes("", title + image), kPasses},
                  {"noindex", Head(kNoindex), kPasses}});
  ExpectOutcomes(
      "og-js-only",
      {{"added", HeadBecomes(title, title + image), "warning"},
       {"changed", HeadBecomes(title, Meta("og:title", "B")), "warning"},
       {"description", HeadBecomes("", Meta("og:description", "B")), "warning"},
       {"equal", HeadBecomes(image, Meta("og:image", "https://shop.example/a.png")), kPasses},
       {"moved", AuditHtml({.body = title, .rendered_head = title, .rendered_body = ""}), kPasses},
       {"removed", HeadBecomes(title, ""), kPasses},
       {"scripts not run", Head(kScript), kUnjudged}});
}

TEST(Markup, HttpsPagesLoadNothingOverHttp) {
  const std::string script = "<script src=http://cdn.example/a.js></script>";
  const std::string image = "<img src=http://cdn.example/a.png>";
  const std::string upgrade = "upgrade-insecure-requests";
  ExpectOutcomes(
      "mixed-content",
      {{"script", Body(image + script), "error"},
       {"stylesheet", Head("<link rel=stylesheet href=http://cdn.example/a.css>"), "error"},
       {"frame", Body("<iframe src=http://cdn.example/></iframe>"), "error"},
       {"by script", HeadBecomes("", script), "error"},
       {"image", Body(image), "warning"},
       {"link", Body("<a href=http://other.example/>a</a>"), kPasses},
       {"namespace", Body("<svg xmlns=http://www.w3.org/2000/svg></svg>"), kPasses},
       {"http page", AuditHtml({.head = script, .url = "http://shop.example/"}), kPasses},
       {"upgraded by header", Header("content-security-policy", "img-src *; " + upgrade, script),
        kPasses},
       {"upgraded by tag",
        Head("<meta http-equiv=Content-Security-Policy content=" + upgrade + ">" + script),
        kPasses}});
}

}  // namespace
}  // namespace parallax
