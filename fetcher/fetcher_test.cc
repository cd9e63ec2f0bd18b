#include "fetcher/fetcher.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "base/ids.h"
#include "fetcher/http/headers.h"
#include "fetcher/testing/fetcher_rig.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/http_fixture.h"
#include "web/url/site_host.h"

namespace parallax::fetcher {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;
using Reply = HttpFixture::Reply;
using Request = HttpFixture::Request;

// A label this long fails in the resolver library, before any query is sent.
std::string UnresolvableUrl() { return absl::StrCat("http://", std::string(70, 'x'), ".invalid/"); }

Reply Redirect(std::string location, int status = 302) {
  return {.status = status, .headers = {{"Location", std::move(location)}}};
}

class Fetching : public ::testing::Test, public FetcherRig {
 protected:
  internal::HttpResponse Get(absl::string_view path) { return Page(site_.Url(path)).response(); }

  HttpFixture site_;
};

TEST_F(Fetching, PageCarriesItsResponseVerdictsAndLlmsTxt) {
  site_.Serve("/robots.txt", {.body = "User-agent: GPTBot\nDisallow: /\n"});
  site_.Serve("/llms.txt", {.body = "# Shop"});
  site_.Serve("/", {.headers = {{"X-Odd", "caf\xe9"}}, .body = "home"});
  const internal::RawResponse raw = Page(site_.Url("/"));
  EXPECT_EQ(raw.response().status_code(), 200);
  EXPECT_EQ(raw.response().body(), "home");
  EXPECT_EQ(raw.response().content_hash(), base::Sha256Hex("home"));
  EXPECT_EQ(raw.response().http_version(), "HTTP/1.1");
  EXPECT_EQ(HeaderValue(raw.response().headers(), "x-odd"), "caf\xe9");
  EXPECT_EQ(raw.access_by_agent().at("GPTBot"), v1::ACCESS_BLOCKED);
  EXPECT_EQ(raw.access_by_agent().at("Googlebot"), v1::ACCESS_ALLOWED);
  EXPECT_EQ(raw.rule_by_agent().at("GPTBot"), "Disallow: /");
  EXPECT_TRUE(raw.llms_txt_present());
  EXPECT_TRUE(raw.pacing().has_delay());
  EXPECT_EQ(site_.Asked("/").at(0).Header("user-agent"), "Tester");
  EXPECT_EQ(site_.connections(), 1);
}

TEST_F(Fetching, ManyPagesShareSiteFilesAndKeepToTheConcurrency) {
  policy_.mutable_options()->set_concurrency(3);
  site_.Serve("/", {.wait = absl::Milliseconds(50)});
  for (const auto& raw : Pages(site_.Url("/"), 12)) EXPECT_EQ(raw.response().status_code(), 200);
  const internal::OriginFiles files = Direct(Task(site_.Url("/"), kOrigin)).origin_files();
  EXPECT_EQ(files.robots_txt().status_code(), 404);
  EXPECT_EQ(files.llms_txt().url(), site_.Url("/llms.txt"));
  EXPECT_EQ(site_.peak_concurrency(), 3);
  EXPECT_THAT(site_.Asked("/robots.txt"), SizeIs(1));
  EXPECT_THAT(site_.Asked("/llms.txt"), SizeIs(1));
}

TEST_F(Fetching, CrawlDelaySpacesDocuments) {
  site_.Serve("/robots.txt", {.body = "User-agent: *\nCrawl-delay: 0.2\n"});
  const absl::Time start = absl::Now();
  EXPECT_EQ(base::FromProto(Pages(site_.Url("/"), 3)[0].pacing().delay()), absl::Milliseconds(200));
  EXPECT_GE(site_.Asked("/").at(2).at - start, absl::Milliseconds(400));
}

TEST_F(Fetching, RetryAfterHoldsTheHostForEveryCrawl) {
  site_.Serve("/", {.status = 429, .headers = {{"Retry-After", "86400"}}});
  const absl::Time until = base::FromProto(Page(site_.Url("/")).pacing().not_before());
  EXPECT_GT(until, absl::Now() + absl::Minutes(59));
  EXPECT_LE(until, absl::Now() + absl::Hours(1));
  policy_.set_crawl_id("another");
  const internal::Pacing pacing = Direct(Task(site_.Url("/next"))).pacing();
  EXPECT_TRUE(pacing.deferred());
  EXPECT_GE(base::FromProto(pacing.not_before()), until);
  EXPECT_TRUE(Resource(site_.Url("/app.js")).lost_to_us());
  EXPECT_THAT(site_.Asked("/next"), IsEmpty());
}

TEST_F(Fetching, AHeldHostDoesNotHoldOneThatRedirectsToIt) {
  HttpFixture other;
  other.Serve("/", {.status = 503, .headers = {{"Retry-After", "600"}}});
  site_.Serve("/out", Redirect(other.Url("/")));
  EXPECT_FALSE(Page(site_.Url("/out")).pacing().has_not_before());
  EXPECT_EQ(Get("/out").fetch_error_kind(), v1::FETCH_ERROR_KIND_INTERNAL);
}

TEST_F(Fetching, RobotsTxtGatesEveryHop) {
  site_.Serve("/robots.txt", {.body = "User-agent: *\nDisallow: /cart\n"});
  site_.Serve("/go", Redirect("/cart/1"));
  const internal::RawResponse raw = Page(site_.Url("/go"));
  EXPECT_EQ(raw.response().fetch_error(), "blocked-by-robots: Disallow: /cart");
  EXPECT_EQ(raw.response().url(), site_.Url("/cart/1"));
  EXPECT_THAT(raw.response().redirect_chain(), SizeIs(1));
  EXPECT_EQ(raw.access_by_agent().at("Googlebot"), v1::ACCESS_BLOCKED);
  EXPECT_THAT(site_.Asked("/cart/1"), IsEmpty());
  policy_.mutable_options()->set_ignore_robots(true);
  EXPECT_EQ(Get("/go").status_code(), 404);
}

TEST_F(Fetching, UnreachableRobotsTxtIsAskedAgainByTheNextAttempt) {
  site_.Serve("/robots.txt", {.status = 500});
  EXPECT_EQ(Get("/").fetch_error(),
            "robots-unreachable: HTTP 500 (for " + site_.Url("/robots.txt") + ")");
  site_.Serve("/robots.txt", {.status = 403});
  EXPECT_EQ(Page(site_.Url("/")).unreachable_robots_txt().status_code(), 500);
  internal::FetchRequest retry = Task(site_.Url("/"));
  retry.mutable_lease()->set_attempt(1);
  EXPECT_EQ(Page(retry).response().status_code(), 404);
}

TEST_F(Fetching, RobotsTxtPastFiveRedirectsAllowsEverything) {
  site_.Serve("/robots.txt", Redirect("/robots.txt"));
  EXPECT_TRUE(
      Direct(Task(site_.Url("/"), kOrigin)).origin_files().robots_txt().too_many_redirects());
  EXPECT_EQ(Get("/").status_code(), 404);
  EXPECT_THAT(site_.Asked("/robots.txt"), SizeIs(6));
}

TEST_F(Fetching, RedirectsEndInALoopErrorOrAtABadLocation) {
  site_.Serve("/loop", Redirect("/loop"));
  site_.Serve("/mail", Redirect("mailto:a@shop.example"));
  site_.Serve("/latin", Redirect("/caf\xe9"));
  EXPECT_EQ(Get("/loop").fetch_error_kind(), v1::FETCH_ERROR_KIND_REDIRECT_LOOP);
  EXPECT_THAT(site_.Asked("/loop"), SizeIs(11));
  EXPECT_EQ(Get("/mail").status_code(), 302);
  EXPECT_EQ(Get("/latin").url(), site_.Url("/caf%E9"));
}

TEST_F(Fetching, CookiesLastForOneChain) {
  site_.Handle("/", [](const Request& request) -> Reply {
    if (request.Header("cookie") == "s=1") return {.body = "in"};
    return {.status = 302, .headers = {{"Location", "/"}, {"Set-Cookie", "s=1"}}};
  });
  EXPECT_EQ(Get("/").body(), "in");
  EXPECT_THAT(Get("/").redirect_chain(), SizeIs(1));
}

TEST_F(Fetching, BrokenTransfersEndAsErrorsOrTruncation) {
  const std::string ok = "HTTP/1.0 200 OK\r\n";
  site_.Serve("/cut", {.raw = ok + "Content-Length: 99\r\n\r\nshort"});
  site_.Serve("/noise", {.raw = "hello\r\n\r\n"});
  site_.Serve("/headers", {.raw = ok, .endless = "X: " + std::string(999, 'x') + "\r\n"});
  site_.Serve("/endless", {.raw = ok + "\r\n", .endless = std::string(1 << 20, 'x')});
  site_.Serve("/trickle", {.wait = absl::Milliseconds(20), .raw = ok + "\r\n", .endless = "x"});
  for (const char* path : {"/cut", "/noise", "/headers"}) {
    EXPECT_EQ(Get(path).fetch_error_kind(), v1::FETCH_ERROR_KIND_PROTOCOL) << path;
  }
  const internal::HttpResponse endless = Get("/endless");
  EXPECT_TRUE(endless.truncated() && endless.body_is_stored());
  EXPECT_EQ(endless.http_version(), "HTTP/1.0");
  EXPECT_EQ(bodies_->Get(runtime::BodyKey("project", "site", endless.content_hash()))->size(),
            16 << 20);
  *policy_.mutable_options()->mutable_timeout() = base::ToProto(absl::Milliseconds(200));
  EXPECT_EQ(Get("/trickle").fetch_error_kind(), v1::FETCH_ERROR_KIND_TIMEOUT);
}

TEST_F(Fetching, EarlyHintsAndTrailersAreNotHeaders) {
  site_.Serve("/", {.raw = "HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n"
                           "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nX: a\r\n b\r\n\r\n"
                           "2\r\nhi\r\n0\r\nLink: </b.css>\r\n\r\n"});
  const internal::HttpResponse response = Get("/");
  EXPECT_EQ(response.body(), "hi");
  EXPECT_EQ(HeaderValue(response.headers(), "link"), "");
  EXPECT_EQ(HeaderValue(response.headers(), "x"), "a b");
}

TEST_F(Fetching, AFailedHandshakeIsATlsError) {
  policy_.mutable_options()->set_ignore_robots(true);
  EXPECT_EQ(Page("https" + site_.Url("/").substr(4)).response().fetch_error_kind(),
            v1::FETCH_ERROR_KIND_TLS);
}

TEST_F(Fetching, ABodyThatCannotBeStoredGoesBackToTheCoordinator) {
  std::ofstream(folder_ / "bodies" / "project") << "in the way";
  site_.Serve("/", {.body = std::string(600 << 10, 'x')});
  EXPECT_TRUE(Direct(Task(site_.Url("/"))).has_storage_error());
}

TEST_F(Fetching, NotModifiedAndReuseAnswerFromTheStoredResponse) {
  site_.Serve("/", {.status = 304, .headers = {{"ETag", "new"}, {"Content-Type", "text/plain"}}});
  internal::FetchRequest task = Task(site_.Url("/"));
  internal::StoredResponse& stored = *task.mutable_stored();
  stored.set_status_code(200);
  stored.set_content_hash("hash");
  AddHeader(*stored.mutable_headers(), "etag", "W/\"\xff\"");
  AddHeader(*stored.mutable_headers(), "last-modified", "yesterday");
  AddHeader(*stored.mutable_headers(), "content-type", "text/html");
  const internal::RawResponse raw = Page(task);
  EXPECT_EQ(raw.retrieval(), v1::RETRIEVAL_NOT_MODIFIED);
  EXPECT_EQ(raw.response().status_code(), 200);
  EXPECT_EQ(raw.response().content_hash(), "hash");
  EXPECT_EQ(HeaderList(raw.response().headers(), "etag"), "new");
  EXPECT_EQ(HeaderList(raw.response().headers(), "content-type"), "text/html");
  EXPECT_EQ(site_.Asked("/").at(0).Header("if-none-match"), "W/\"\xff\"");
  EXPECT_EQ(site_.Asked("/").at(0).Header("if-modified-since"), "yesterday");
  task.set_reuse(true);
  EXPECT_EQ(Page(task).retrieval(), v1::RETRIEVAL_REUSED);
  EXPECT_THAT(site_.Asked("/"), SizeIs(1));
}

TEST_F(Fetching, ProbeConfirmsAFailureWithoutDownloading) {
  site_.Handle("/a.png", [](const Request& request) -> Reply {
    if (request.method == "HEAD") return {.status = 405};
    return {.wait = absl::Milliseconds(10),
            .raw = "HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n\r\n",
            .endless = "x"};
  });
  site_.Serve("/fine", {});
  const internal::Probe probe = Direct(Task(site_.Url("/a.png"), kProbe)).probe();
  EXPECT_EQ(probe.status_code(), 200);
  EXPECT_EQ(probe.content_type(), "image/png");
  EXPECT_EQ(Direct(Task(site_.Url("/fine"), kProbe)).probe().status_code(), 200);
  EXPECT_THAT(site_.Asked("/fine"), SizeIs(1));
  const internal::Probe lost = Direct(Task(UnresolvableUrl(), kProbe)).probe();
  EXPECT_TRUE(lost.no_such_host());
  EXPECT_EQ(lost.fetch_error_kind(), v1::FETCH_ERROR_KIND_DNS);
}

TEST_F(Fetching, OnlyTheSeedsAddressesAreOpen) {
  HttpFixture inner("127.0.0.2");
  site_.Serve("/hop", Redirect(inner.Url("/")));
  options_.seed_hosts = {"localhost"};
  EXPECT_EQ(Get("/hop").fetch_error_kind(), v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS);
  EXPECT_THAT(site_.Asked("/hop"), SizeIs(1));
  const std::string port = absl::StrCat(":", inner.port(), "/");
  for (const char* host : {"http://[::ffff:127.0.0.2]", "http://2130706434"}) {
    EXPECT_EQ(Resource(host + port).response().fetch_error_kind(),
              v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS);
  }
  EXPECT_EQ(inner.connections(), 0);
  EXPECT_EQ(Page(absl::StrCat("http://localhost:", site_.port(), "/")).response().status_code(),
            404);
}

TEST_F(Fetching, AProxyIsUsedAndTheGuardStillJudgesTheTarget) {
  HttpFixture proxy("127.0.0.2");
  HttpFixture inner("127.0.0.2");
  proxy.Serve(site_.Url("/"), {.body = "by proxy"});
  setenv("http_proxy", proxy.Url().c_str(), 1);
  EXPECT_EQ(Get("/").body(), "by proxy");
  EXPECT_EQ(Page(inner.Url("/")).response().fetch_error_kind(),
            v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS);
  EXPECT_THAT(proxy.Asked(inner.Url("/robots.txt")), IsEmpty());
  unsetenv("http_proxy");
}

TEST_F(Fetching, UserHeadersStayOnTheirHost) {
  HttpFixture other;
  site_.Serve("/", Redirect(other.Url("/")));
  policy_.set_sealed_headers(secret_.Seal("X-Key: open: sesame"));
  policy_.add_header_hosts()->set_host(std::string(web::SiteHost(site_.Url("/"))));
  Get("/");
  EXPECT_EQ(site_.Asked("/").at(0).Header("x-key"), "open: sesame");
  EXPECT_EQ(other.Asked("/").at(0).Header("x-key"), "");
  policy_.mutable_header_hosts(0)->set_https_only(true);
  Get("/");
  EXPECT_EQ(site_.Asked("/").at(1).Header("x-key"), "");
}

TEST_F(Fetching, AMappedOriginIsFetchedFromItsPreview) {
  const HttpFixture production;
  v1::OriginMapping& mapping = *policy_.mutable_options()->add_map_origins();
  mapping.set_production(production.Url());
  mapping.set_preview(site_.Url());
  policy_.set_sealed_headers(secret_.Seal("X-Key: 1"));
  policy_.add_header_hosts()->set_host(std::string(web::SiteHost(production.Url("/"))));
  site_.Serve("/a", Redirect(site_.Url("/b?x")));
  EXPECT_EQ(Page(production.Url("/a")).response().url(), production.Url("/b?x"));
  EXPECT_EQ(site_.Asked("/robots.txt").at(0).Header("x-key"), "1");
  EXPECT_EQ(production.connections(), 0);
}

TEST_F(Fetching, ARedirectToAnotherDomainIsHandedOverWithItsChain) {
  HttpFixture other;
  options_.address = "fetcher-0";
  site_.Serve("/",
              {.status = 301, .headers = {{"Location", other.Url("/")}, {"Set-Cookie", "s=1"}}});
  const runtime::Record record = Submit(Task(site_.Url("/"))).get().at(0);
  EXPECT_EQ(record.topic, runtime::Topic::kFetchRequests);
  EXPECT_EQ(record.route, base::RouteOf(web::RegistrableDomain(other.Url("/"))));
  EXPECT_EQ(other.connections(), 0);
  internal::FetchRequest handed;
  ASSERT_TRUE(handed.ParseFromString(record.value));
  const internal::RawResponse raw = Page(handed);
  EXPECT_THAT(raw.response().redirect_chain(), SizeIs(1));
  EXPECT_EQ(raw.fetcher_address(), "fetcher-0");
  EXPECT_EQ(other.Asked("/").at(0).Header("cookie"), "s=1");
}

TEST_F(Fetching, ExpiredLeasesAreDroppedAndMalformedRecordsRefused) {
  internal::FetchRequest task = Task(site_.Url("/"));
  *task.mutable_lease()->mutable_expires_at() = base::ToProto(absl::Now() - absl::Seconds(1));
  EXPECT_THAT(Submit(task).get(), IsEmpty());
  EXPECT_FALSE(fetcher().Process({.value = "\xff"}, {}).ok());
  EXPECT_EQ(site_.connections(), 0);
}

TEST_F(Fetching, AFolderAnswersLikeAStaticHost) {
  const std::filesystem::path root = folder_ / "public";
  std::filesystem::create_directories(root / "a b");
  for (const char* name : {"a b/index.html", "page.html", "404.html", "../secret.html"}) {
    std::ofstream(root / name) << name;
  }
  std::filesystem::create_symlink(folder_ / "secret.html", root / "link.html");
  options_.static_site = {root, site_.Url("/docs/")};
  EXPECT_EQ(Get("/docs/a b?q").url(), site_.Url("/docs/a%20b/?q"));
  EXPECT_EQ(Get("/docs/a b/").body(), "a b/index.html");
  EXPECT_EQ(HeaderValue(Get("/docs/page").headers(), "content-type"), "text/html");
  for (const char* path : {"/docs/..%2fsecret.html", "/docs/%2e%2e/secret.html", "/docs/link.html",
                           "/docs/page.html%00", "/docspage", "/page.html"}) {
    const internal::HttpResponse response = Get(path);
    EXPECT_EQ(response.status_code(), 404) << path;
    EXPECT_EQ(response.body(), "404.html") << path;
  }
  EXPECT_EQ(site_.connections(), 0);
}

TEST_F(Fetching, AFolderAnswersForItsSitesOtherSchemeToo) {
  std::filesystem::create_directories(folder_ / "public");
  std::ofstream(folder_ / "public/page.html") << "built";
  const std::string secure = "https" + site_.Url("/").substr(4);
  options_.static_site = {folder_ / "public", secure};
  const internal::HttpResponse response = Get("/page");
  EXPECT_EQ(response.url(), secure + "page");
  EXPECT_EQ(response.body(), "built");
  EXPECT_EQ(site_.connections(), 0);
}

TEST_F(Fetching, AScriptIsRequestedOncePerCrawlAndItsCookieIsNotShared) {
  site_.Serve("/a.js", {.headers = {{"Content-Type", "text/javascript"}, {"Set-Cookie", "s=1"}},
                        .body = std::string(100'000, ';'),
                        .wait = absl::Milliseconds(50)});
  auto first = Load(ResourceRequest(site_.Url("/a.js")));
  const internal::HttpResponse second = Resource(site_.Url("/a.js")).response();
  EXPECT_EQ(HeaderValue(first.get().response().headers(), "set-cookie"), "s=1");
  EXPECT_EQ(HeaderValue(second.headers(), "set-cookie"), "");
  EXPECT_EQ(second.content_hash(), base::Sha256Hex(second.body()));
  EXPECT_THAT(site_.Asked("/a.js"), SizeIs(1));
  policy_.set_crawl_id("next");
  Resource(site_.Url("/a.js"));
  EXPECT_THAT(site_.Asked("/a.js"), SizeIs(2));
}

TEST_F(Fetching, ResourcesKeepTheirMethodAndObeyRobotsTxt) {
  site_.Serve("/robots.txt", {.body = "User-agent: Googlebot\nDisallow: /api\n"
                                      "User-agent: *\nDisallow: /private\n"});
  site_.Serve("/api", Redirect("/elsewhere"));
  internal::ResourceRequest request = ResourceRequest(site_.Url("/api"));
  request.set_method("POST");
  request.set_body("{}");
  AddHeader(*request.mutable_headers(), "X-Split", "a\r\nX-Injected: b");
  const internal::ResourceResponse answer = Load(request).get();
  EXPECT_EQ(answer.response().status_code(), 302);
  EXPECT_TRUE(answer.blocked_for_googlebot());
  const Request seen = site_.Asked("/api").at(0);
  EXPECT_EQ(seen.method + seen.body + seen.Header("x-injected"), "POST{}");
  EXPECT_EQ(Resource(site_.Url("/private")).response().fetch_error_kind(),
            v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS);
}

TEST_F(Fetching, APasswordInARedirectIsNeitherSentNorReported) {
  site_.Serve("/", Redirect(site_.Url("/next").insert(sizeof "http://" - 1, "me:pw@")));
  EXPECT_EQ(Get("/").url(), site_.Url("/next"));
  EXPECT_EQ(site_.Asked("/next").at(0).Header("authorization"), "");
}

TEST_F(Fetching, APageCannotDelete) {
  internal::ResourceRequest request = ResourceRequest(site_.Url("/item"));
  request.set_method("DELETE");
  EXPECT_TRUE(Load(request).get().response().has_fetch_error());
  EXPECT_THAT(site_.Asked("/item"), IsEmpty());
}

TEST_F(Fetching, AForeignFrameGetsNeitherTheHeadersNorAnAnswerCachedWithThem) {
  site_.Serve("/me", {.headers = {{"Cache-Control", "max-age=600"}}});
  policy_.set_sealed_headers(secret_.Seal("X-Key: 1"));
  policy_.add_header_hosts()->set_host(std::string(web::SiteHost(site_.Url("/"))));
  internal::ResourceRequest request = ResourceRequest(site_.Url("/me"));
  EXPECT_FALSE(Load(request).get().headers_withheld());
  request.set_from_foreign_frame(true);
  EXPECT_TRUE(Load(request).get().headers_withheld());
  EXPECT_EQ(site_.Asked("/me").at(0).Header("x-key"), "1");
  EXPECT_EQ(site_.Asked("/me").at(1).Header("x-key"), "");
}

TEST_F(Fetching, AResourceThatStaysOpenReportsEachByteOnce) {
  site_.Serve(
      "/rows",
      {.wait = absl::Milliseconds(20), .raw = "HTTP/1.1 200 OK\r\n\r\nfirst", .endless = "."});
  std::string body;
  std::promise<void> enough;
  const auto progressed = [&](const internal::ResourceResponse& part) {
    if (body.size() >= 30) return;
    body += part.response().body();
    if (body.size() >= 30) enough.set_value();
  };
  fetcher().Load("", ResourceRequest(site_.Url("/rows")),
                 {.finished = [](const auto&) {}, .progressed = progressed});
  enough.get_future().wait();
  fetcher_.reset();
  EXPECT_THAT(body, testing::MatchesRegex("first[.]+"));
}

TEST_F(Fetching, CancellingAResourceFreesItsSlot) {
  policy_.mutable_options()->set_concurrency(1);
  site_.Serve("/poll", {.wait = absl::Hours(1)});
  std::promise<void> started;
  const runtime::ResourceLoader::Cancel cancel = fetcher().Load(
      "", ResourceRequest(site_.Url("/poll")),
      {.started = [&] { started.set_value(); }, .finished = [](const auto&) { ADD_FAILURE(); }});
  started.get_future().wait();
  auto waiting = Load(ResourceRequest(site_.Url("/next")));
  cancel();
  EXPECT_EQ(waiting.get().response().status_code(), 404);
}

TEST_F(Fetching, StoppingAbandonsWhatIsUnderWay) {
  site_.Serve("/", {.wait = absl::Hours(1)});
  std::vector<std::future<std::vector<runtime::Record>>> results(8);
  for (auto& result : results) result = Submit(Task(site_.Url("/")));
  while (site_.Asked("/").empty()) absl::SleepFor(absl::Milliseconds(1));
  fetcher_.reset();
  for (auto& result : results) EXPECT_THROW(result.get(), std::future_error);
}

}  // namespace
}  // namespace parallax::fetcher
