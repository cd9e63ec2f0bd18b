#include "extractor/extractor.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <iterator>
#include <string>
#include <vector>

#include "absl/base/config.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "base/ids.h"
#include "base/metrics.h"
#include "base/testing/test_folder.h"
#include "extractor/process/parser_pool.h"
#include "extractor/testing/test_site.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/blobs/disk_body_store.h"
#include "runtime/facts/facts_version.h"

namespace parallax::extractor {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kUrl = absl::StrCat(kTestOrigin, "/");

internal::ParsedDocument Parse(ParserPool& pool, absl::string_view html) {
  internal::ParseRequest request;
  request.set_url(kUrl);
  request.set_encoding("UTF-8");
  return pool.Parse(request, html).value();
}

// The process id of this process's only parser.
pid_t FindParser() {
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::ifstream stat(process.path() / "stat");
    pid_t pid = 0;
    pid_t parent = 0;
    std::string name;
    std::string state;
    stat >> pid >> name >> state >> parent;
    if (parent == getpid() && name == "(parallax-parser)") return pid;
  }
  std::abort();
}

// Each paragraph reopens all the <b> before it, which takes quadratic time and memory.
std::string CostlyPage() {
  std::string html;
  for (int i = 0; i < 20000; ++i) absl::StrAppend(&html, "<p><b id=", i, ">x</p>");
  return html;
}

TEST(ParserPool, StreamsUnlessGumboIsForced) {
  ParserPool usual;
  ParserPool forced({.force_gumbo = true});
  EXPECT_TRUE(Parse(usual, "<p>a").was_streamed());
  EXPECT_FALSE(Parse(forced, "<p>a").was_streamed());
  EXPECT_THAT(base::MetricsText(), HasSubstr(R"(parallax_parses_total{route="stream"})"));
  EXPECT_THAT(base::MetricsText(), HasSubstr(R"(parallax_parses_total{route="gumbo"})"));
}

TEST(ParserPool, ReadsEachDocumentWholeWhetherOrNotItFitsTheSharedMemory) {
  ParserPool pool;
  constexpr size_t kRoom = size_t{4} << 20;
  for (const size_t size : {kRoom, size_t{9}, kRoom + 1, kRoom - 1}) {
    const std::string html = "a" + std::string(size - 2, ' ') + "z";
    EXPECT_EQ(Parse(pool, html).pass().text_sample(), "a z") << size;
  }
  EXPECT_EQ(Parse(pool, "").pass().word_count(), 0);
}

TEST(ParserPool, WorksUnderALimitOnFileSizesThatRulesOutSharedMemory) {
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit low = {size_t{1} << 20, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &low);
  ParserPool pool;
  EXPECT_EQ(Parse(pool, "one two").pass().word_count(), 2);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
}

TEST(ParserPool, AParserThatDiesCostsOnePage) {
  ParserPool pool;
  Parse(pool, "");
  const pid_t parser = FindParser();
  auto parsing = std::async(std::launch::async, [&] { return Parse(pool, CostlyPage()); });
  const auto resident_pages = [&] {
    size_t size = 0;
    size_t resident = 0;
    std::ifstream(absl::StrCat("/proc/", parser, "/statm")) >> size >> resident;
    return resident;
  };
  for (const size_t idle = resident_pages(); resident_pages() < idle + 1000;) {
    absl::SleepFor(absl::Milliseconds(1));
  }
  kill(parser, SIGKILL);
  EXPECT_THAT(parsing.get().error(), HasSubstr("signal 9"));
  EXPECT_EQ(Parse(pool, "one two").pass().word_count(), 2);
  EXPECT_THAT(base::MetricsText(), HasSubstr("parse_failures_total"));
}

TEST(ParserPool, AnOverrunCostsOnePage) {
  ParserPool hasty({.time_limit = absl::Milliseconds(50)});
  EXPECT_THAT(Parse(hasty, CostlyPage()).error(), HasSubstr("took more than 50ms"));
  ParserPool small({.memory_bytes = size_t{100} << 20});
// Under a sanitizer a parser has no memory limit, and this page would take gigabytes.
#if !defined(ABSL_HAVE_ADDRESS_SANITIZER) && !defined(ABSL_HAVE_THREAD_SANITIZER)
  EXPECT_THAT(Parse(small, CostlyPage()).error(), HasSubstr("memory"));
#endif
  EXPECT_EQ(Parse(small, "one two").pass().word_count(), 2);
}

TEST(ParserPool, AParserHasOnlyItsSocketAndOutlastsAnInterrupt) {
  const std::ifstream inheritable("/dev/null");
  ParserPool pool;
  Parse(pool, "");
  const pid_t parser = FindParser();
  const std::filesystem::directory_iterator descriptors(absl::StrCat("/proc/", parser, "/fd"));
  EXPECT_EQ(std::distance(descriptors, {}), 3);
  kill(parser, SIGINT);
  EXPECT_FALSE(Parse(pool, "").has_error());
  EXPECT_EQ(FindParser(), parser);
}

class ExtractorTest : public testing::Test {
 protected:
  static internal::RawResponse Response(const std::string& body,
                                        v1::RenderMode mode = v1::RENDER_MODE_NEVER) {
    internal::RawResponse raw;
    internal::Lease& lease = *raw.mutable_request()->mutable_lease();
    lease.set_site_id("site");
    lease.set_kind(internal::TASK_KIND_PAGE);
    lease.set_url(kUrl);
    internal::Policy& policy = *raw.mutable_request()->mutable_policy();
    policy.set_project_id("project");
    policy.mutable_options()->set_render(mode);
    *policy.mutable_options()->mutable_render_timeout() = base::ToProto(absl::Seconds(30));
    raw.mutable_response()->set_url(kUrl);
    raw.mutable_response()->set_status_code(200);
    raw.mutable_response()->set_body(body);
    raw.mutable_response()->set_content_hash(base::Sha256Hex(body));
    AddHeader(raw, "content-type", "text/html");
    return raw;
  }

  static void AddHeader(internal::RawResponse& raw, const char* name, const char* value) {
    internal::Header& header = *raw.mutable_response()->add_headers();
    header.set_name(name);
    header.set_value(value);
  }

  // The last output.
  internal::Extracted Extract(const internal::RawResponse& raw) {
    internal::Extracted last;
    absl::Notification done;
    const auto send = [&](const runtime::Record& record) {
      EXPECT_EQ(record.route, base::RouteOf("site"));
      EXPECT_TRUE(last.ParseFromString(record.value));
    };
    const absl::Status status = extractor_->Process({.value = raw.SerializeAsString()},
                                                    {.send = send, .done = [&] { done.Notify(); }});
    EXPECT_TRUE(status.ok()) << status;
    if (status.ok()) done.WaitForNotification();
    return last;
  }

  std::string folder_ = base::FreshTestFolder();
  std::unique_ptr<runtime::BodyStore> bodies_ = runtime::OpenDiskBodyStore(folder_).value();
  TestSite site_;
  std::unique_ptr<runtime::Worker> extractor_ = StartExtractor({}, *bodies_, site_).value();
};

TEST_F(ExtractorTest, ObservesHeadersAndStoresTheBodyButNoCookie) {
  internal::RawResponse raw = Response("<title>Hi</title>");
  AddHeader(raw, "set-cookie", "k=1");
  AddHeader(raw, "x-api-key", "k=1");
  AddHeader(raw, "x-robots-tag", "a");
  AddHeader(raw, "x-robots-tag", "\xff");
  AddHeader(raw, "link", "</de>; rel=alternate; hreflang=de");
  AddHeader(raw, "refresh", "0; url=/next");
  const internal::ExtractedPage page = Extract(raw).page();
  EXPECT_EQ(page.observation().raw_title(), "Hi");
  EXPECT_EQ(page.observation().raw_x_robots_tag(), "a, \ufffd");
  EXPECT_EQ(page.observation().hreflang_attributes(0).href(), kUrl + "de");
  EXPECT_EQ(page.observation().client_redirect(), kUrl + "next");
  EXPECT_EQ(page.stored().headers_size(), raw.response().headers_size() - 2);
  EXPECT_EQ(page.observation().response_headers_size(), page.stored().headers_size());
  EXPECT_THAT(page.DebugString(), testing::Not(HasSubstr("k=1")));
  EXPECT_EQ(bodies_->Get(runtime::BodyKey("project", "site", page.stored().content_hash())).value(),
            raw.response().body());
}

TEST_F(ExtractorTest, StampsTheFactsVersionAndNamesAListThatWasCut) {
  std::string html;
  for (int i = 0; i < 20'000; ++i) html += "<h2>Heading</h2>";
  const v1::PageObservation seen = Extract(Response(html)).page().observation();
  EXPECT_EQ(seen.facts_version(), runtime::kCurrentFacts);
  EXPECT_THAT(seen.omitted(), testing::ElementsAre("headings"));
}

TEST_F(ExtractorTest, AFetchErrorEndsAPageOrASitemap) {
  internal::RawResponse raw = Response("");
  raw.mutable_response()->Clear();
  raw.mutable_response()->set_fetch_error("timeout");
  const internal::ExtractedPage page = Extract(raw).page();
  EXPECT_EQ(page.observation().fetch_error(), "timeout");
  EXPECT_EQ(page.observation().fetch_error_kind(), v1::FETCH_ERROR_KIND_TIMEOUT);
  EXPECT_TRUE(page.observation().has_security_headers() && !page.has_stored());
  raw.mutable_request()->mutable_lease()->set_kind(internal::TASK_KIND_SITEMAP);
  EXPECT_EQ(Extract(raw).sitemap_chunk().outcome().fetch_error(), "timeout");
}

TEST_F(ExtractorTest, TellsALostBodyFromAFailingStore) {
  internal::RawResponse raw = Response("x");
  raw.mutable_response()->set_body_is_stored(true);
  EXPECT_TRUE(Extract(raw).stored_body_lost());
  std::ofstream(folder_ + "/project") << "in the way";
  EXPECT_TRUE(Extract(Response("x")).has_storage_error());
}

TEST_F(ExtractorTest, ComparesBothPassesAndReusesAStoredDom) {
  internal::RawResponse raw = Response(
      "<p>same <a href=/old>old</a><script>document.querySelector('a').outerHTML ="
      "'<a href=/new>new</a>'; missing()</script>",
      v1::RENDER_MODE_AUTO);
  const internal::ExtractedPage page = Extract(raw).page();
  const v1::PageObservation& seen = page.observation();
  ASSERT_EQ(seen.external_links_size(), 2) << seen.DebugString();
  EXPECT_TRUE(seen.external_links(0).is_raw_only() && seen.external_links(1).is_js_only());
  EXPECT_EQ(seen.render_facts().shared_word_count(), 1);
  EXPECT_THAT(seen.render_errors(), ElementsAre(HasSubstr("missing")));

  raw.set_retrieval(v1::RETRIEVAL_REUSED);
  raw.mutable_response()->set_body_is_stored(true);
  *raw.mutable_request()->mutable_stored() = page.stored();
  raw.mutable_request()->mutable_stored()->set_render_time_ms(987654);
  const v1::PageObservation reused = Extract(raw).page().observation();
  EXPECT_EQ(reused.render_time_ms(), 987654);
  EXPECT_EQ(reused.rendered_pass().fingerprint(), seen.rendered_pass().fingerprint());

  ASSERT_TRUE(bodies_->Delete(runtime::BodyKey("project", "site", page.stored().dom_hash())).ok());
  EXPECT_EQ(Extract(raw).page().stored().dom_hash(), page.stored().dom_hash());
}

TEST_F(ExtractorTest, ReadsTheBaselinesBodyAndDomAnewAsFarAsTheyAreStillStored) {
  const internal::ExtractedPage old =
      Extract(Response("<title>Old</title><a href=/a>a</a>")).page();
  EXPECT_EQ(old.observation().facts_version(), runtime::kCurrentFacts);
  EXPECT_FALSE(old.has_baseline());
  const auto key = [](const std::string& hash) {
    return runtime::BodyKey("project", "site", hash);
  };
  const std::string dom_hash = base::Sha256Hex("dom");
  ASSERT_TRUE(bodies_->Put(key(dom_hash), "<title>Scripted</title><a href=/b>b</a>").ok());

  internal::RawResponse raw = Response("<title>New</title>");
  internal::Baseline& baseline = *raw.mutable_request()->add_baselines();
  baseline.set_url(kUrl);
  *baseline.mutable_response() = old.stored();
  baseline.mutable_response()->set_dom_hash(dom_hash);
  const internal::ExtractedPage page = Extract(raw).page();
  EXPECT_EQ(page.observation().raw_title(), "New");
  EXPECT_EQ(page.baseline().facts_version(), runtime::kCurrentFacts);
  EXPECT_EQ(page.baseline().raw_pass().fingerprint(), old.observation().raw_pass().fingerprint());
  EXPECT_EQ(page.baseline().rendered_title(), "Scripted");
  ASSERT_EQ(page.baseline().external_links_size(), 2);
  EXPECT_TRUE(page.baseline().external_links(1).is_js_only());

  ASSERT_TRUE(bodies_->Delete(key(dom_hash)).ok());
  const v1::PageObservation without_dom = Extract(raw).page().baseline();
  EXPECT_TRUE(without_dom.has_raw_pass() && !without_dom.has_rendered_pass());
  ASSERT_TRUE(bodies_->Delete(key(old.stored().content_hash())).ok());
  const v1::PageObservation without_body = Extract(raw).page().baseline();
  EXPECT_EQ(without_body.content_hash(), old.stored().content_hash());
  EXPECT_FALSE(without_body.has_raw_pass());

  baseline.set_url(kUrl + "elsewhere");
  EXPECT_FALSE(Extract(raw).page().has_baseline());
}

TEST_F(ExtractorTest, CutsOnlyWhatExceedsTheSizeLimit) {
  const auto observe = [&](int links, const std::string& title) {
    std::string html = "<title>" + title + "</title>";
    for (int i = 0; i < links; ++i) absl::StrAppend(&html, "<a href=/some/long/path/", i, ">x</a>");
    return Extract(Response(html)).page().observation();
  };
  EXPECT_THAT(observe(60000, "").omitted(), IsEmpty());
  const v1::PageObservation cut = observe(100000, std::string(100000, 't'));
  EXPECT_LE(cut.ByteSizeLong(), size_t{4} << 20);
  EXPECT_GT(cut.external_links_size(), 60000);
  EXPECT_EQ(cut.raw_link_count(), 100000);
  EXPECT_THAT(cut.omitted(), testing::AllOf(Contains("internalLinks"), Contains("rawTitle")));
}

}  // namespace
}  // namespace parallax::extractor

int main(int argc, char** argv) {
  parallax::extractor::RunParserIfChild(argc, argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
