#include "extractor/render/incomplete_render.h"

#include <string>

#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

constexpr v1::RenderFailure kComplete = v1::RENDER_FAILURE_UNSPECIFIED;

PageRequest Own(v1::ResourceKind kind = v1::RESOURCE_KIND_DATA) {
  return {.url = "https://shop.example/a", .kind = kind, .first_party = true};
}

PageRequest ThirdParty(const std::string& url, v1::ResourceKind kind = v1::RESOURCE_KIND_SCRIPT) {
  return {.url = url, .kind = kind};
}

v1::RenderFailure After(const PageRequest& request, const std::string& answer_text) {
  internal::ResourceResponse answer;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(answer_text, &answer));
  return JudgeAnswer(request, answer).value_or(Incomplete()).kind;
}

std::string Error(const std::string& kind) {
  return "response { fetch_error: 'e' fetch_error_kind: FETCH_ERROR_KIND_" + kind + " }";
}

TEST(IncompleteRender, ARefusalOrALimitOfOursCountsForEveryFirstPartyRequest) {
  for (const PageRequest& request : {Own(), Own(v1::RESOURCE_KIND_STYLESHEET)}) {
    EXPECT_EQ(After(request, "response { status_code: 429 }"), v1::RENDER_FAILURE_RATE_LIMITED);
    EXPECT_EQ(After(request, "response { status_code: 503 bot_challenge: true }"),
              v1::RENDER_FAILURE_BOT_CHALLENGE);
    for (const std::string& answer :
         {Error("TIMEOUT"), Error("BLOCKED_ADDRESS"), std::string("lost_to_us: true"),
          std::string("response { status_code: 200 truncated: true }")}) {
      EXPECT_EQ(After(request, answer), v1::RENDER_FAILURE_OWN_LIMITS) << answer;
      EXPECT_EQ(After(ThirdParty("https://cdn.example/a.js"), answer), kComplete) << answer;
    }
  }
}

TEST(IncompleteRender, AnOutageCountsForFirstPartyScriptsAndData) {
  for (const std::string& answer : {std::string("response { status_code: 500 }"), Error("DNS")}) {
    EXPECT_EQ(After(Own(), answer), v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE);
    EXPECT_EQ(After(Own(v1::RESOURCE_KIND_SCRIPT), answer),
              v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE);
    EXPECT_EQ(After(Own(v1::RESOURCE_KIND_STYLESHEET), answer), kComplete);
    EXPECT_EQ(After(ThirdParty("https://cdn.example/a.js"), answer), kComplete);
  }
  EXPECT_EQ(After(Own(), "response { status_code: 404 }"), kComplete);
}

TEST(IncompleteRender, RobotsTxtCountsWhereItClosesToUsAloneWhatThePageMayNeed) {
  const std::string closed = Error("BLOCKED_BY_ROBOTS");
  EXPECT_EQ(After(Own(), closed), v1::RENDER_FAILURE_OWN_LIMITS);
  EXPECT_EQ(After(ThirdParty("https://cdn.example/a.js"), closed), v1::RENDER_FAILURE_OWN_LIMITS);
  EXPECT_EQ(After(Own(), closed + " blocked_for_googlebot: true"), kComplete);
  EXPECT_EQ(After(ThirdParty("https://cdn.example/analytics.js"), closed), kComplete);
  EXPECT_EQ(After(ThirdParty("https://video.example/", v1::RESOURCE_KIND_FRAME), closed),
            kComplete);
}

TEST(IncompleteRender, ARefusedPostCountsOnlyIfWeKeptTheHeadersFromIt) {
  PageRequest post = Own();
  post.is_post = true;
  const std::string refused = "response { status_code: 403 }";
  EXPECT_EQ(After(post, refused + " headers_withheld: true"), v1::RENDER_FAILURE_HEADERS_WITHHELD);
  EXPECT_EQ(After(post, refused), kComplete);
}

TEST(IncompleteRender, EventStreamsAndForeignFramesNeverCount) {
  PageRequest events = Own();
  events.wants_events = true;
  PageRequest framed = Own();
  framed.from_foreign_frame = true;
  for (const PageRequest& request : {events, framed}) {
    EXPECT_EQ(After(request, "response { status_code: 429 }"), kComplete);
    EXPECT_FALSE(JudgeTimeout(request) || JudgeOverLimit(request));
  }
  EXPECT_TRUE(JudgeTimeout(Own()) && JudgeOverLimit(Own()));
}

}  // namespace
}  // namespace parallax::extractor
