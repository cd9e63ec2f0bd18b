#include "extractor/render/page_requests.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "extractor/testing/rendering.h"
#include "extractor/testing/test_site.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using Callbacks = runtime::ResourceLoader::Callbacks;

TEST_F(Rendering, LosingAFirstPartyScriptFailsAfterOneRetry) {
  site->Serve("/busy.js", Answer("", "text/plain", 429));
  const RenderResult limited = Render(PageWith("", "<script src=/busy.js></script>"));
  EXPECT_THAT(limited.failure, HasSubstr("busy.js answered 429"));
  EXPECT_EQ(limited.facts.failure(), v1::RENDER_FAILURE_RATE_LIMITED);
  EXPECT_THAT(site->Asked("/busy.js"), SizeIs(2));

  internal::ResourceResponse lost;
  lost.set_lost_to_us(true);
  site->Serve("/lost", lost);
  site->Serve("http://other.test/lost", lost);
  EXPECT_EQ(Render(PageWith("fetch('/lost')")).facts.failure(), v1::RENDER_FAILURE_OWN_LIMITS);
  EXPECT_EQ(Title("fetch('http://other.test/lost')"), "Raw");
}

TEST_F(Rendering, AThirdPartyScriptThatHangsIsDoneWithout) {
  site->Handle("http://other.test/hangs.js",
               [](const runtime::ResourceLoader::Callbacks& callbacks) { callbacks.started(); });
  const RenderResult result = Render(Within(
      4, PageWith("document.title = 'Done'", "<script src=//other.test/hangs.js></script>")));
  EXPECT_EQ(TitleOf(result), "Done");
  EXPECT_THAT(result.facts.resources(), IsEmpty());
}

TEST_F(Rendering, AnOutageFailsTheRenderAndListsEachResource) {
  site->Serve("/down.js", Answer("", "text/plain", 502));
  site->Serve("/down", Answer("", "text/plain", 500));
  const RenderResult result = Render(
      PageWith("fetch('/down').then(() => location = '/error')", "<script src=/down.js></script>"));
  EXPECT_EQ(result.facts.failure(), v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE);
  EXPECT_THAT(TitleOf(result), HasSubstr("/down answered 500"));
  EXPECT_THAT(result.facts.resources(), SizeIs(2));
  EXPECT_EQ(result.navigation, std::nullopt);
}

TEST_F(Rendering, ARequestThatNeverAnswersFailsTheRenderOnlyIfItIsFirstParty) {
  for (const char* url : {"/never", "http://other.test/never"}) {
    site->Handle(url, [](const Callbacks& callbacks) { callbacks.started(); });
  }
  const RenderResult result = Render(Within(4, PageWith("fetch('/never')")));
  EXPECT_EQ(result.facts.failure(), v1::RENDER_FAILURE_OWN_LIMITS);
  EXPECT_THAT(site->Asked("/never"), SizeIs(1));

  const std::string later =
      "setTimeout(() => fetch('/api').then(r => r.text()).then(t => document.title += t), 3000);";
  const int cancelled = site->cancelled();
  EXPECT_EQ(TitleOf(Render(Within(8, PageWith(later + "fetch('//other.test/never')")))), "RawData");
  EXPECT_GT(site->cancelled(), cancelled);
  EXPECT_EQ(Title(later + "new EventSource('/never').onerror = () => document.title = 'Lost'"),
            "RawData");
}

TEST_F(Rendering, TheRequestLimitFailsTheRender) {
  const RenderResult result =
      Render(PageWith("for (let i = 0; i <= 1000; i++) fetch('/api?' + i)"));
  EXPECT_THAT(result.failure, HasSubstr("too many requests"));
  EXPECT_EQ(result.facts.failure(), v1::RENDER_FAILURE_OWN_LIMITS);
}

TEST_F(Rendering, TheBytesOfAnOpenResponseReachThePageButNoEnd) {
  const auto stream = [](const std::string& type) {
    return [type](const Callbacks& callbacks) {
      callbacks.started();
      callbacks.progressed(Answer("retry: 1\ndata: Fir", type));
      callbacks.progressed(Answer("st\n\ndata: unfinished", type));
    };
  };
  site->Handle("/events", stream("text/event-stream"));
  EXPECT_EQ(Title("new EventSource('/events').onmessage = e => document.title += e.data"),
            "RawFirst");
  site->Handle("/open", stream("text/plain"));
  const RenderResult result = Render(Within(6, PageWith(R"(
      fetch('/open').then(r => r.json());
      fetch('/open').then(async response => {
        for await (const part of response.body) document.title = part.length;
        document.title = 'Ended';
      }))")));
  EXPECT_EQ(TitleOf(result), "38");
  EXPECT_THAT(result.facts.exceptions(), IsEmpty());
}

TEST_F(Rendering, NoScriptSendsAMethodThatWrites) {
  site->Serve("/writer.js",
              Answer("fetch('/item', {method: 'DELETE'}).catch(() => postMessage(0))"));
  const RenderResult result = Render(PageWith(R"(
      new Worker('/writer.js');
      for (const method of ['put', 'PATCH', 'patch', 'Delete']) {
        fetch('/item', {method});
        const request = new XMLHttpRequest;
        request.open(method, '/item');
        request.send();
      })"));
  EXPECT_EQ(TitleOf(result), "Raw");
  EXPECT_THAT(site->Asked("/item"), IsEmpty());
  EXPECT_THAT(result.facts.exceptions(), IsEmpty());
}

TEST_F(Rendering, TheLoaderIsToldWhatComesFromAForeignFrame) {
  const auto asking = [](const char* path) {
    return absl::StrCat("<script>fetch('", kTestOrigin, path, "', {mode: 'no-cors'})</script>");
  };
  site->Serve("/own-frame", Answer(asking("/own"), "text/html"));
  site->Serve("/nested-frame", Answer(asking("/nested"), "text/html"));
  site->Serve("http://other.test/widget",
              Answer(absl::StrCat(asking("/framed"), "<iframe src=", kTestOrigin,
                                  "/nested-frame></iframe>"),
                     "text/html"));
  Render(PageWith("", absl::StrCat("<iframe src=//other.test/widget></iframe>"
                                   "<iframe src=/own-frame></iframe><iframe src=\"data:text/html,",
                                   asking("/inline"), "\"></iframe>")));
  for (const char* path : {"/own-frame", "/own"}) {
    EXPECT_FALSE(site->Asked(path).at(0).from_foreign_frame()) << path;
  }
  for (const char* path : {"/framed", "/nested-frame", "/nested", "/inline"}) {
    EXPECT_TRUE(site->Asked(path).at(0).from_foreign_frame()) << path;
  }
}

}  // namespace
}  // namespace parallax::extractor
