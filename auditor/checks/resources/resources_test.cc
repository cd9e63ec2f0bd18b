#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"
#include "runtime/facts/facts_version.h"

namespace parallax::auditor {
namespace {

constexpr char kGone[] = "status_code: 404";
constexpr char kGood[] = "status_code: 200 ";

// The fields of a NamedResource.
std::string Named(const char* url, const char* kind, const char* by = "UNSPECIFIED",
                  int choice = 0) {
  return absl::StrCat("{ url: '", url, "' kind: RESOURCE_KIND_", kind, " named_by: NAMED_BY_", by,
                      " choice: ", choice, " } ");
}

std::string Answer(const char* url, const std::string& fields) {
  return Probe(url, "request { purpose: PROBE_PURPOSE_RESOURCE } " + fields + " ");
}

std::string Sized(int bytes) { return absl::StrCat(kGood, "length { bytes: ", bytes, " } "); }

std::string HeaderField(const char* name, const char* value) {
  return absl::StrCat("headers { name: '", name, "' value: '", value, "' } ");
}

TestSite Home() {
  return TestSite().Page("/").With(
      absl::StrCat("sent_bytes: 100 facts_version: ", runtime::kCurrentFacts));
}

TestSite Naming(const std::string& named) { return Home().Both("resources " + named); }

// The home page names /f, which answers so.
TestSite File(const char* kind, const std::string& answer, const char* by = "UNSPECIFIED") {
  return Naming(Named("@/f", kind, by)).Records(Answer("@/f", answer));
}

TestSite Stylesheet(const std::string& named) { return File("STYLESHEET", kGood + named); }

// An image with the files /a and /b.
TestSite Responsive(const std::string& a, const std::string& b) {
  return Naming(Named("@/a", "IMAGE", "IMG", 1))
      .Both("resources " + Named("@/b", "IMAGE", "IMG", 1))
      .Records(Answer("@/a", a) + Answer("@/b", b));
}

void BrokenCases(SiteCases& c) {
  c.Of("image-broken");
  c.Expect("Gone", File("IMAGE", kGone), "/f");
  c.Expect("ServerError", File("IMAGE", "status_code: 503"), "/f");
  c.Expect("Forbidden", File("IMAGE", "status_code: 403"), "/f");
  c.Expect("Loop", File("IMAGE", "fetch_error_kind: FETCH_ERROR_KIND_REDIRECT_LOOP"), "/f");
  c.Expect("NoHost", File("IMAGE", "no_such_host: true is_external: true"), "/f");
  c.Expect("EachCandidate", Responsive(kGood, kGone), "/b");
  const TestSite in_css =
      Stylesheet("named " + Named("@/i", "IMAGE", "CSS")).Records(Answer("@/i", kGone));
  c.Expect("OnlyInCss", in_css, "/i:notice");
  c.Expect("AlsoInCss", TestSite(in_css).Both("resources " + Named("@/i", "IMAGE", "IMG")), "/i");
  c.Expect("Redirected", File("IMAGE", "status_code: 200 final_url: '@/new'"));
  c.Expect("Login", File("IMAGE", "status_code: 401"), "?");
  c.Expect("RateLimit", File("IMAGE", "status_code: 429"), "?");
  c.Expect("Challenge", File("IMAGE", "status_code: 403 bot_challenge: true"), "?");
  c.Expect("Timeout", File("IMAGE", "fetch_error_kind: FETCH_ERROR_KIND_TIMEOUT"), "?");
  c.Expect("NotRequested", Naming(Named("@/f", "IMAGE")), "?");
  c.Expect("UnreadStylesheet", File("STYLESHEET", "status_code: 429"), "?");
  c.Expect("CutList", Home().With("omitted: 'resources'"), "?");
  c.Expect("FailedRender", Home().Unrendered(v1::RENDER_STATUS_FAILED), "?");
  c.Expect("NoResources", Home().Options("no_resources: true"), "?");
  c.Expect("OlderCrawl", TestSite().Page("/"), "?");

  c.Of("script-broken");
  c.Expect("Gone", File("SCRIPT", kGone), "/f");
  c.Expect("Imported",
           Home()
               .Rendered()
               .With("render_facts { resources { url: '@/f' kind: RESOURCE_KIND_SCRIPT "
                     "status_code: 404 } }")
               .Records(Answer("@/f", kGone))
               .Options("no_resources: true"),
           "/f");
  c.Expect("NoModule", File("SCRIPT", kGone, "NOMODULE"));
  for (const char* url : {"@/gtag/js", "@/cdn-cgi/a.js"}) {
    c.Expect(url, Naming(Named(url, "SCRIPT")).Records(Answer(url, kGone)));
  }

  c.Of("stylesheet-broken");
  c.Expect("Linked", File("STYLESHEET", kGone), "/f");
  c.Expect("ImportedInACycle",
           Stylesheet("named " + Named("@/a", "STYLESHEET", "CSS"))
               .Records(Answer("@/a", kGood + ("named " + Named("@/f", "STYLESHEET", "CSS")) +
                                          "named " + Named("@/b", "STYLESHEET", "CSS")))
               .Records(Answer("@/b", kGone)),
           "/b");

  c.Of("font-broken");
  const auto face = [](const char* a, const char* b) {
    return Stylesheet("named " + Named("@/a", "FONT", "CSS", 1) + "named " +
                      Named("@/b", "FONT", "CSS", 1))
        .Records(Answer("@/a", a) + Answer("@/b", b));
  };
  c.Expect("Preloaded", File("FONT", kGone, "PRELOAD"), "/f");
  c.Expect("EverySource", face(kGone, kGone), "/a");
  c.Expect("BesideAGoodOne", face(kGone, kGood));
  c.Expect("BesideAnUnreadOne", face(kGone, "status_code: 429"), "?");

  c.Of("media-broken");
  c.Expect("Gone", File("MEDIA", kGone), "/f");
  c.Expect("Partial", File("MEDIA", "status_code: 206"));
  c.Expect("RefusedElsewhere", File("MEDIA", "status_code: 403 is_external: true"), "?");

  c.Of("favicon-broken");
  c.Expect("Declared", File("ICON", kGone), "/f");
  c.Expect("Undeclared", Home().Records(Answer("@/favicon.ico", kGone)));
}

void TypeCases(SiteCases& c) {
  c.Of("resource-wrong-type");
  const auto typed = [](const char* kind, const char* type, const char* form = "UNSPECIFIED",
                        const char* by = "UNSPECIFIED") {
    return File(kind, absl::StrCat(kGood, "content_type: '", type, "' form: BODY_FORM_", form), by);
  };
  for (const char* kind : {"IMAGE", "SCRIPT", "STYLESHEET"}) {
    c.Expect(kind, typed(kind, "text/html", "HTML"), "/f");
    c.Expect("Empty", typed(kind, "text/html", "EMPTY"));
  }
  c.Expect("Stylesheet", typed("STYLESHEET", "text/plain"), "/f");
  c.Expect("Module", typed("SCRIPT", "text/plain", "UNSPECIFIED", "MODULE"), "/f");
  c.Expect("Svg", typed("IMAGE", "text/xml", "SVG"), "/f");
  c.Expect("ClassicScript", typed("SCRIPT", "text/html"));
  c.Expect("Raster", typed("IMAGE", "text/html", "RASTER_IMAGE"));
  c.Expect("OldType", typed("SCRIPT", "application/x-javascript", "UNSPECIFIED", "MODULE"));
  c.Expect("Parameters", typed("STYLESHEET", "Text/CSS; charset=utf-8"));
}

void AccessCases(SiteCases& c) {
  const auto closed = [](const char* url, const char* kind, const char* by,
                         const char* rules = R"(User-agent: *\nDisallow: /)") {
    return Naming(Named(url, kind, by))
        .Records(absl::StrCat("origin_files { origin: 'https://shop.example' robots_txt { ", kGood,
                              "body: '", rules, "' } }"));
  };
  c.Of("resource-blocked");
  c.Expect("Script", closed("@/f", "SCRIPT", "MODULE").Options("no_resources: true"), "/f");
  c.Expect("Stylesheet", closed("@/f", "STYLESHEET", "CSS"), "/f");
  c.Expect("Elsewhere", File("SCRIPT", "is_external: true blocked_for_googlebot: true"), "/f");
  c.Expect("Noindex", closed("@/f", "SCRIPT", "MODULE").Noindex());
  c.Expect("MetInTheRender",
           closed("@/f", "SCRIPT", "MODULE")
               .With("render_facts { resources { url: '@/f' blocked_for_googlebot: true } }"));
  for (const char* url : {"@/gtag/js", "@/cdn-cgi/a.js", "@/wp-admin/a.js"}) {
    c.Expect(url, closed(url, "SCRIPT", "MODULE"));
  }
  c.Expect("UnknownRules", Naming(Named("@/f", "SCRIPT")), "?");

  c.Of("image-blocked");
  c.Expect("ForAll", closed("@/f", "IMAGE", "IMG"), "/f");
  c.Expect("ForGooglebot", closed("@/f", "IMAGE", "IMG", R"(User-agent: Googlebot\nDisallow: /f)"),
           "/f");
  c.Expect("OwnGroup",
           closed("@/f", "IMAGE", "IMG",
                  R"(User-agent: *\nDisallow: /\nUser-agent: Googlebot-Image\nAllow: /)"));
  c.Expect("Decorative", closed("@/f", "IMAGE", "DECORATIVE_IMG"));
  c.Expect("InCss", closed("@/f", "IMAGE", "CSS"));
  c.Expect("Elsewhere", File("IMAGE",
                             "is_external: true blocked_for_googlebot: true "
                             "blocked_for_googlebot_image: true",
                             "IMG"));

  c.Of("resource-non-production");
  c.Expect("InAStylesheet", Stylesheet("named " + Named("http://localhost:3000/a", "FONT", "CSS")),
           "/");
  c.Expect("Public", Stylesheet("named " + Named("https://cdn.example/a", "FONT", "CSS")));
}

void DeliveryCases(SiteCases& c) {
  c.Of("image-oversized");
  c.Expect("Over", File("IMAGE", Sized(500'001)), "/f");
  c.Expect("NoSmallFile", Responsive(Sized(600'000), Sized(900'000)), "/a /b");
  c.Expect("AtTheLimit", File("IMAGE", Sized(500'000)));
  c.Expect("OffersASmallFile", Responsive(Sized(900'000), Sized(9000)));
  c.Expect("OnlyLinked", Home().Records(Answer("@/f", Sized(900'000))));
  c.Expect("UnknownSize", File("IMAGE", "status_code: 200 length { is_lower_bound: true }"), "?");

  c.Of("text-uncompressed");
  const std::string large = Sized(20'000);
  c.Expect("OnceForAll", File("SCRIPT", large).With("sent_bytes: 20000"), "/");
  c.Expect("Stylesheet", File("STYLESHEET", large), "/");
  c.Expect("Page", Home().With("sent_bytes: 20000"), "/");
  c.Expect("Compressed", File("SCRIPT", large + HeaderField("content-encoding", "br"))
                             .With("sent_bytes: 20000 retrieval: RETRIEVAL_NOT_MODIFIED "
                                   "response_headers { name: 'content-encoding' value: 'gzip' }"));
  for (const char* kind : {"IMAGE", "FONT", "MEDIA"}) c.Expect(kind, File(kind, large));
  c.Expect("Small", File("SCRIPT", Sized(10'000)));
  c.Expect("Folder", File("SCRIPT", large).Options("from_folder: true"), "?");

  c.Of("resource-not-cached");
  const std::string tagged = large + HeaderField("etag", "1");
  c.Expect("NoHeader", File("FONT", large), "/");
  c.Expect("NoStore", File("IMAGE", tagged + HeaderField("cache-control", "No-Store")), "/");
  c.Expect("Validated", File("IMAGE", tagged + HeaderField("cache-control", "no-cache")));
  c.Expect("Lifetime", File("IMAGE", large + HeaderField("cache-control", "max-age=60")));
  c.Expect("Html", Home().With("sent_bytes: 20000"));
  c.Expect("Elsewhere", File("IMAGE", large + "is_external: true"));
  c.Expect("Small", File("IMAGE", Sized(10'000)));
}

TEST(Resources, MustLoadAndBeOpenAndLight) {
  SiteCases c("Images and resources");
  BrokenCases(c);
  TypeCases(c);
  AccessCases(c);
  DeliveryCases(c);
}

}  // namespace
}  // namespace parallax::auditor
