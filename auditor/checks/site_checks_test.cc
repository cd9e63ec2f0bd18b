#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "auditor/checks/all_checks.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

struct Case {
  std::string check;
  std::string name;
  TestSite site;
  // The paths of its findings, each with its severity if that is not the check's own, and then "?"
  // if anything was not evaluated.
  std::string verdicts;
};

// Collects cases under the check that was named last.
struct Cases {
  void Of(const char* id) { check = id; }
  void Add(const char* name, const TestSite& site, const char* verdicts = "") {
    all.push_back({check, name, site, verdicts});
  }

  std::string check;
  std::vector<Case> all;
};

constexpr v1::RenderStatus kFailed = v1::RENDER_STATUS_FAILED;

std::string Probe(absl::string_view url, absl::string_view fields) {
  return absl::StrCat("probes { url: '", url, "' ", fields, "}");
}

void AddLinkCases(Cases& c) {
  const auto link = [] { return S().Page("/", "/a"); };
  c.Of("link-internal-broken");
  c.Add("OncePerTarget", S().Page("/", "/a /x").Page("/a", "/x").Status("/x", 404), "/x");
  c.Add("FromAScript", S().Page("/", "js:/x").Status("/x", 410), "/x");
  c.Add("KnownAsTheEndOfARedirect", link().Status("/a", 404).From("/old"), "/a");
  c.Add("RedirectToAnError", link().Status("/x", 404).From("/a"));
  c.Add("Cloudflare", S().Page("/", "/cdn-cgi/l/e").Status("/cdn-cgi/l/e", 404));
  c.Add("Login", link().Status("/a", 401));
  c.Add("RateLimit", link().Status("/a", 429), "?");
  c.Add("Challenge", link().Status("/a", 403).With("bot_challenge: true"), "?");
  c.Add("Unfetched", link(), "?");
  c.Add("Unlinked", S().Page("/").Status("/x", 404));
  c.Add("Off", link().Status("/a", 404).Options(
                   "audit { checks { key: 'link-internal-broken' value { off: true } } }"));

  c.Of("link-external-broken");
  const auto probed = [](const char* fields) {
    return S()
        .Page("/", "https://b.example/")
        .Options("check_external: true")
        .Records(Probe("https://b.example/", fields));
  };
  c.Add("NotFound", probed("status_code: 404"), "https://b.example/");
  c.Add("Gone", probed("status_code: 410"), "https://b.example/");
  c.Add("NoSuchHost",
        probed("fetch_error: 'dns' "
               "fetch_error_kind: FETCH_ERROR_KIND_DNS no_such_host: true"),
        "https://b.example/");
  c.Add("Alive", probed("status_code: 200"));
  for (const char* status : {"401", "403", "405", "429", "999"}) {
    c.Add(status, probed(absl::StrCat("status_code: ", status).c_str()), "?");
  }
  c.Add("Timeout",
        probed("fetch_error: 'timeout' "
               "fetch_error_kind: FETCH_ERROR_KIND_TIMEOUT"),
        "?");
  c.Add("NotAskedFor", S().Page("/", "https://b.example/"), "?");

  c.Of("link-to-redirect");
  c.Add("Permanent", link().Page("/b").From("/a", 308), "/a");
  c.Add("Temporary", link().Page("/b").From("/a", 302));
  c.Add("Login", link().Page("/account/login?next=a").From("/a"));
  c.Add("Outbound", link().Page("https://b.example/").From("/a"));
  c.Add("CookieBounce", link().Page("/a").From("/a"));
  c.Add("Broken", link().Status("/b", 404).From("/a"));

  c.Of("page-reachable-only-via-js");
  const auto menu = [] {
    return S().Page("/", "/a js:/js").Page("/js", "/behind").Page("/behind");
  };
  c.Add("AndWhatLiesBehind", menu().Page("/a"), "/behind /js");
  c.Add("ThroughARedirect", S().Page("/", "js:/old").Page("/new").From("/old"), "/new");
  c.Add("RawPath", menu().Page("/a", "/js"));
  c.Add("RawPathThroughARedirect", menu().Page("/js", "/behind").From("/a"));
  c.Add("RawPathThroughARefresh", menu().Page("/a").With("client_redirect: '@/js'"));
  c.Add("Noindex", S().Page("/", "js:/js").Page("/js").Noindex());
  c.Add("Incomplete", menu().Page("/a").Incomplete(), "?");
  c.Add("Excludes", menu().Options("exclude: 'a'"), "?");
  c.Add("UnreadPage", menu().Status("/a", 429), "?");
  c.Add("CutLinks", menu().Page("/a").With("omitted: 'internalLinks'"), "?");

  c.Of("page-too-deep");
  const auto chain = [] {
    return S().Page("/", "/1").Page("/1", "/2").Page("/2", "/3").Page("/3", "/4");
  };
  const auto deep = [&] { return chain().Page("/4", "/5").Page("/5"); };
  c.Add("Five", deep(), "/5");
  c.Add("RedirectHops", chain().Page("/moved").From("/4"));
  c.Add("ShortcutFoundLate", deep().With("depth: 5").Page("/1", "/2 js:/5"));
  c.Add("List", deep().Options("list: true"), "?");
  c.Add("Incomplete", deep().Incomplete(), "?");
  c.Add("NoHome", S().Page("/a").With("discovery: DISCOVERY_SEED"), "?");
  c.Add("OwnLimit", deep().Options(R"(audit { checks { key: 'page-too-deep' value {
                                        thresholds { key: 'max_depth' value: 3 } } } })"),
        "/4 /5");
}

void AddTargetCases(Cases& c) {
  c.Of("redirect-client-side");
  const auto leaves = [] {
    return S().Page("/a").With("client_redirect: '@/b' render_facts { navigated_away: true }");
  };
  c.Add("ByScript", leaves().Page("/b"), "/a");
  c.Add("ToAnUnfetchedUrl", leaves(), "/a");
  c.Add("ToARealNotFound", leaves().Status("/b", 404));
  c.Add("OnlyHistoryChanges", S().Page("/a").Rendered());

  c.Of("canonical-target-unusable");
  const auto to_b = [] { return S().Page("/a").Both(Canonical("/b")); };
  c.Add("NotFound", to_b().Status("/b", 404), "/a");
  c.Add("ServerError", to_b().Status("/b", 503), "/a");
  c.Add("Noindex", to_b().Page("/b").Noindex(), "/a");
  c.Add("Disallowed",
        to_b()
            .Status("/b", 0)
            .With("fetch_error: 'blocked-by-robots' "
                  "fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS")
            .Blocked(),
        "/a");
  c.Add("Loop", to_b().Page("/b").Both(Canonical("/a")), "/a /b");
  c.Add("RedirectLoop",
        to_b().Status("/c", 0).From("/b").With("fetch_error: 'redirect-loop' "
                                               "fetch_error_kind: FETCH_ERROR_KIND_REDIRECT_LOOP"),
        "/a");
  c.Add("Redirected", to_b().Page("/c").From("/b"), "/a:warning");
  c.Add("Chain", to_b().Page("/b").Both(Canonical("/c")).Page("/c"), "/a:warning");
  c.Add("Sound", to_b().Page("/b").Both(Canonical("/b")));
  c.Add("Unfetched", to_b(), "?");
  c.Add("RateLimit", to_b().Status("/b", 429), "?");

  c.Of("og-image-unusable");
  const auto image = [] { return S().Page("/").Both("og_image: '@/i' written_og_image: '@/i'"); };
  const auto probed = [&](const char* fields) { return image().Records(Probe("@/i", fields)); };
  c.Add("Relative", image().Both("written_og_image: '/i'"), "/");
  c.Add("NotFound", probed("status_code: 404"), "/");
  c.Add("NotAnImage", probed("status_code: 200 content_type: 'text/html'"), "/");
  c.Add("NoExtension", probed("status_code: 200 content_type: 'Image/PNG; q=1'"));
  c.Add("Refusal", probed("status_code: 403 content_type: 'text/html'"), "?");
  c.Add("Unfetched", image(), "?");
  c.Add("Noindex", probed("status_code: 404").Noindex());
}

void AddDuplicateCases(Cases& c) {
  const std::string versions = Hreflang("en-us", "/a") + Hreflang("en-gb", "/b");
  for (const bool is_title : {true, false}) {
    c.Of(is_title ? "title-duplicate" : "description-duplicate");
    const auto tag = is_title ? Title : Description;
    const auto one = [&] { return S().Page("/a").Both(tag("Same text")); };
    const auto two = [&] { return one().Page("/b").Both(tag("Same  text")); };
    c.Add("Equal", two().Page("/c").Both(tag("Other")), "/a /b");
    c.Add("Empty", S().Page("/a").Both(tag("")).Page("/b").Both(tag("")));
    c.Add("Noindex", two().Noindex());
    c.Add("Canonicalised", two().Both(Canonical("/a")));
    c.Add("OnePageByTwoWays", one().Page("/a").From("/old").Both(tag("Same text")));
    c.Add("Alternates", two().Both(versions));
    c.Add("AlternatesAndAnother", two().Both(versions).Page("/c").Both(tag("Same text")),
          "/a /b /c");
    c.Add("MarkedPagination", one().Page("/a/2").Both(tag("Same text") + "is_paginated: true"));
    c.Add("ChaptersOfAManual", two().Both("is_paginated: true"), "/a /b");
    c.Add("NumberedPagination", one().Page("/a?page=2").Both(tag("Same text")));
    c.Add("Shell", two().Unrendered(), "?");
    c.Add("SetApartByScripts", two().Rendered(tag("Own")));
  }

  c.Of("content-duplicate");
  const auto with = [] { return S().Page("/a").Text(100).Page("/b"); };
  c.Add("Equal", with().Text(100).Page("/c").Text(100, 1), "/a /b");
  c.Add("Similar", with().Text(100, 0, 12), "/a:notice /b:notice");
  c.Add("EqualAndSimilar", with().Text(100).Page("/c").Text(100, 0, 3), "/a /b /c:notice");
  c.Add("LessSimilar", with().Text(100, 0, 13));
  c.Add("Short", S().Page("/a").Text(49).Page("/b").Text(49));
  c.Add("Shells", with().Text(100).Unrendered(), "?");
  c.Add("RenderedApart", with().Text(100).Rendered().Text(200, 1));
  c.Add("Alternates", with().Text(100).Both(versions));
  c.Add("SimilarAlternates", with().Text(100, 0, 2).Both(versions));
}

void AddHreflangCases(Cases& c) {
  const std::string en = Hreflang("en", "/en");
  const std::string de = Hreflang("de", "/de");
  const auto english = [&] { return S().Page("/en").Both(en + de); };
  const auto listed = [](const char* path, const char* code, const char* target) {
    return absl::StrCat("sitemap_chunks { url: '@/s.xml' pages { url: '@", path,
                        "' alternates { lang: '", code, "' href: '@", target, "' } } }");
  };
  const std::string header = "hreflang_attributes { lang: 'en' href: '@/en' }";

  c.Of("hreflang-missing-self");
  c.Add("Omitted", S().Page("/en").Both(de), "/en");
  c.Add("InHeader", S().Page("/en").Both(de).With(header));
  c.Add("InSitemap", S().Page("/en").Both(de).Records(listed("/en", "en", "/en")));
  c.Add("Canonicalised", S().Page("/en?a").Both(en + de + Canonical("/en")));
  c.Add("Cut", S().Page("/en").Both(de).With("omitted: 'rawPass.hreflangs'"), "?");

  c.Of("hreflang-missing-return");
  c.Add("Omitted", english().Page("/de").Both(de), "/en");
  c.Add("Unfetched", english(), "?");
  c.Add("ByHeader", english().Page("/de").With(header));
  c.Add("BySitemap", english().Page("/de").Records(listed("/de", "en", "/en")));
  c.Add("ByScript", english().Page("/de").Rendered(en));
  c.Add("NonCanonicalSource", english().Both(Canonical("/")).Page("/de"));
  c.Add("DeadTarget", english().Status("/de", 404));
  c.Add("FailedRender", english().Page("/de").Unrendered(kFailed), "?");

  c.Of("hreflang-conflict");
  c.Add("TwoUrls", english().Both(Hreflang("DE", "/at")), "/en");
  c.Add("AgainstSitemap", english().Records(listed("/en", "de", "/at")), "/en");
  c.Add("SeveralCodes", english().Both(Hreflang("de-at", "/de")));
  c.Add("Repeats", english().Both(de).Records(listed("/en", "de", "/de")));

  c.Of("hreflang-target-unusable");
  c.Add("NotFound", english().Status("/de", 404), "/en");
  c.Add("Noindex", english().Page("/de").Noindex(), "/en");
  c.Add("Disallowed", english().Page("/de").Blocked(), "/en");
  c.Add("Canonicalised", english().Page("/de").Both(Canonical("/en")), "/en");
  c.Add("Redirected", english().Page("/de/").From("/de"), "/en:warning");
  c.Add("RedirectingDefault",
        S().Page("/en").Both(en + Hreflang("x-default", "/")).Page("/en").From("/", 302));
  c.Add("Unfetched", english(), "?");

  c.Of("hreflang-missing-x-default");
  c.Add("OncePerCluster", english().Page("/de").Both(en + de), "/de");
  c.Add("OnAnotherMember", english().Page("/de").Both(en + Hreflang("X-Default", "/en")));
  c.Add("OneLocale", S().Page("/en").Both(en));
  c.Add("NoAnnotations", S().Page("/"));
}

void AddSitemapCases(Cases& c) {
  const auto listed = [] { return S().Sitemap("/ /a").Page("/"); };
  c.Of("sitemap-url-not-indexable");
  c.Add("NotFound", listed().Status("/a", 404), "/a");
  c.Add("Noindex", listed().Page("/a").Noindex(), "/a");
  c.Add("Disallowed", listed().Page("/a").Blocked(), "/a");
  c.Add("Redirected", listed().Page("/b").From("/a"), "/a:warning");
  c.Add("Canonicalised", listed().Page("/a").Both(Canonical("/")), "/a:warning");
  c.Add("Unfetched", listed(), "?");
  c.Add("RateLimit", listed().Status("/a", 429), "?");

  c.Of("sitemap-orphan");
  c.Add("LinkedOnlyByItself", listed().Page("/a", "/a /"), "/a");
  c.Add("LinkedByScript", listed().Page("/a").Page("/b", "js:/a"));
  c.Add("LinkedThroughARedirect", listed().Page("/a").Page("/b", "/old").Page("/a").From("/old"));
  c.Add("Seed", listed().Page("/a").With("discovery: DISCOVERY_SEED"));
  c.Add("EndOfASeedsRedirect", S().Sitemap("/a").Page("/a").From("/"));
  c.Add("Incomplete", listed().Page("/a").Incomplete(), "?");
  c.Add("Prefix", listed().Page("/a").Options("scope: SCOPE_PREFIX"), "?");
  c.Add("UnrenderedScripts", listed().Unrendered().Page("/a"), "?");

  c.Of("sitemap-page-absent");
  const auto linked = [] { return S().Page("/", "/a").Page("/a"); };
  c.Add("Unlisted", linked().Sitemap("/"), "/a");
  c.Add("NoSitemap", linked());
  c.Add("Noindex", linked().Noindex().Sitemap("/"));
  c.Add("UnreadableSitemap",
        linked().Sitemap("/").Records("sitemap_chunks { outcome { status_code: 500 } }"), "?");
  c.Add("Pagination", S().Page("/", "/page/2/").Page("/page/2/").Sitemap("/"));
  c.Add("ListedByItsOldUrl", linked().Page("/a").From("/old").Sitemap("/ /old"));
}

void AddOriginCases(Cases& c) {
  const auto sending = [](const char* headers) {
    return S().Page("/").With(absl::StrCat("security_headers {", headers, "}"));
  };
  c.Of("https-missing");
  c.Add("Once", S().Page("http://shop.example/a").Page("http://shop.example/b"),
        "http://shop.example/");
  c.Add("Redirected", S().Page("/").From("http://shop.example/"));
  c.Add("Loopback",
        S().Page("http://localhost:80/").Page("http://127.0.0.9/").Page("http://[::1]/"));

  c.Of("hsts-missing");
  c.Add("Absent", sending(""), "/");
  c.Add("Zero", sending("strict_transport_security: 'max-age=0; preload'"), "/");
  c.Add("NoPreload", sending("strict_transport_security: 'Max-Age=\"600\"'"));
  c.Add("Http", S().Page("http://shop.example/"));
  c.Add("Address", S().Page("https://192.0.2.1/"));
  c.Add("Preview", sending("").Options("map_origins { production: '@/' preview: 'http://a' }"),
        "?");

  c.Of("csp-missing");
  c.Add("Absent", sending(""), "/");
  c.Add("ReportOnly", sending("content_security_policy_report_only: 'img-src *'"), "/");
  c.Add("Header", sending("content_security_policy: 'img-src *'"));
  c.Add("Meta", sending("").Both("meta_policies: 'img-src *'"));
  c.Add("NotHtml", S().Status("/a.pdf", 200));

  c.Of("nosniff-missing");
  c.Add("Other", sending("x_content_type_options: 'sniff'"), "/");
  c.Add("RepeatedInAnyCase", sending("x_content_type_options: 'NoSniff, nosniff'"));
  c.Add("Redirect", sending("x_content_type_options: 'nosniff'").From("/old").Status("/r", 302));

  c.Of("frame-protection-missing");
  c.Add("OnlyInMeta", sending("").Both("meta_policies: 'frame-ancestors *'"), "/");
  c.Add("FrameOptions", sending("x_frame_options: 'DENY'"));
  c.Add("Policy", sending("content_security_policy: 'img-src *; Frame-Ancestors a.example'"));
  c.Add("NotHtml", S().Status("/a.pdf", 200));
}

void AddChangeCases(Cases& c) {
  const auto was = [](const TestSite& earlier) { return S().After(earlier); };
  const auto a = [] { return S().Page("/a"); };
  c.Of("change-became-non-indexable");
  c.Add("Noindex", was(a()).Page("/a").Noindex(), "/a");
  c.Add("Disallowed", was(a()).Page("/a").Blocked(), "/a");
  c.Add("LinkedAndGone", was(a()).Page("/", "/a").Status("/a", 404), "/a");
  c.Add("UnlinkedAndGone", was(a()).Status("/a", 410), "/a:notice");
  c.Add("RepeatedServerError", was(a()).Status("/a", 500).Options("retries: 2"), "/a");
  c.Add("SingleServerError", was(a()).Status("/a", 500).Options("retries: 0"), "?");
  c.Add("Moved", was(a()).Page("/b").From("/a"));
  c.Add("NotRevisited", was(a()).Page("/"));
  c.Add("NeverWas", was(a().Noindex()).Page("/a").Noindex());

  c.Of("change-canonical");
  c.Add("Elsewhere", was(a()).Page("/a").Both(Canonical("/b")), "/a");
  c.Add("SelfAdded", was(a()).Page("/a").Both(Canonical("/a")));
  c.Add("Respelt",
        was(a().Both(Canonical("/b"))).Page("/a").With("link_header: '</b>; rel=canonical'"));

  c.Of("change-content-drop");
  c.Add("Half", was(a().Text(100)).Page("/a").Text(50), "/a");
  c.Add("LessThanHalf", was(a().Text(100)).Page("/a").Text(51));
  c.Add("WasShort", was(a().Text(99)).Page("/a"));
  c.Add("FailedRender", was(a().Rendered().Text(200)).Page("/a").Unrendered(kFailed), "?");
  c.Add("RenderedAgainstRaw", was(a().Rendered().Text(200)).Page("/a").Text(10), "?");

  c.Of("change-became-js-dependent");
  const auto shell = [](TestSite site) { return site.Page("/a").Rendered().Text(200); };
  c.Add("NowAShell",
        shell(was(
            a().Text(200).Rendered().Text(200).With("render_facts { shared_word_count: 200 }"))),
        "/a");
  c.Add("AlwaysWas", shell(was(shell(S()))));
  c.Add("NoEarlierRender", shell(was(a().Text(200))), "?");

  c.Of("change-robots-access");
  c.Add("Training", was(a().Allowed("GPTBot")).Page("/a").Blocked("GPTBot"), "/robots.txt");
  c.Add("Search", was(a().Allowed("Bingbot")).Page("/a").Blocked("Bingbot"), "/robots.txt:error");
  c.Add("SameAccess", was(a().Allowed().Blocked("CCBot")).Page("/a").Allowed().Blocked("CCBot"));
  c.Add("UnknownBefore", was(a()).Page("/a").Blocked());
  c.Add("UnknownNow", was(a().Allowed()).Page("/a"));

  c.Of("change-metadata");
  const auto changed = [&](const std::string& before, const std::string& now) {
    return was(a().Both(before)).Page("/a").Both(now);
  };
  const std::string product = JsonLd(R"({"@type": "Product"})");
  const std::string both = JsonLd(R"({"@graph": [{"@type": "Event"}, {"@type": "Product"}]})");
  const std::string en = Hreflang("en", "/a");
  const std::string de = Hreflang("de", "/de");
  c.Add("Title", changed(Title("A"), Title("B")), "/a");
  c.Add("Description", changed(Description("A"), ""), "/a");
  c.Add("Heading", changed("h1s: 'A'", "h1s: 'B'"), "/a");
  c.Add("TypeLost", changed(both, product), "/a");
  c.Add("AlternateLost", changed(en + de, en), "/a");
  c.Add("Additions", changed(product + en, both + en + de));
  c.Add("WhitespaceAndOrder", changed(Title("A B") + en + de, Title("A  B") + de + en));
  c.Add("BodyAlone", was(a().Text(100)).Page("/a").Text(100, 1));
}

std::vector<Case> AllCases() {
  Cases cases;
  for (const auto add : {AddLinkCases, AddTargetCases, AddDuplicateCases, AddHreflangCases,
                         AddSitemapCases, AddOriginCases, AddChangeCases}) {
    add(cases);
  }
  return cases.all;
}

std::string Describe(const Verdicts& verdicts, const std::string& id) {
  const auto check = std::ranges::find(AllChecks().checks, id, &Check::id);
  if (check == AllChecks().checks.end()) return "no such check";
  std::multiset<std::string> parts;
  for (const Verdicts::Found& found : verdicts.found) {
    const v1::Finding& finding = found.finding;
    if (finding.check_id() != id) continue;
    std::string part(absl::StripPrefix(finding.url(), Observed::kOrigin));
    if (finding.severity() != check->severity) {
      const std::string name = absl::AsciiStrToLower(v1::Severity_Name(finding.severity()));
      absl::StrAppend(&part, ":", absl::StripPrefix(name, "severity_"));
    }
    parts.insert(part);
  }
  const auto is_of_check = [&](const auto& entry) { return entry.first.first == id; };
  if (std::ranges::any_of(verdicts.not_evaluated, is_of_check)) parts.insert("?");
  return absl::StrJoin(parts, " ");
}

TEST(SiteChecks, EachCaseGivesItsVerdictsWithoutAFile) {
  for (const Case& each : AllCases()) {
    const TestSite::Audit audit = each.site.Run("/no/such/folder");
    EXPECT_EQ(audit.status, absl::OkStatus());
    EXPECT_EQ(Describe(audit.verdicts, each.check), each.verdicts)
        << each.check << " " << each.name;
  }
}

TEST(SiteChecks, EveryCheckWithoutARuleOfItsOwnHasACaseThatFiresIt) {
  std::set<std::string> fired;
  for (const Case& each : AllCases()) {
    if (!each.verdicts.empty() && each.verdicts != "?") fired.insert(each.check);
  }
  for (const Check& check : AllChecks().checks) {
    const bool has_rule = check.page || check.request || check.origin_files || check.sitemap;
    EXPECT_TRUE(has_rule || fired.contains(std::string(check.id))) << check.id;
  }
}

}  // namespace
}  // namespace parallax::auditor
