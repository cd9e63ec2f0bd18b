#include "base/text/json_writer.h"

#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "gtest/gtest.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::base {
namespace {

using ::testing::HasSubstr;

std::string Json(const google::protobuf::Message& message) {
  std::string text;
  JsonWriter().Append(message, text);
  return text;
}

TEST(JsonWriter, EveryKeyIsPresentAndAbsentDiffersFromEmpty) {
  v1::PageObservation seen;
  seen.set_raw_title("");
  const std::string json = Json(seen);
  google::protobuf::Struct parsed;
  ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(json, &parsed).ok());
  EXPECT_EQ(parsed.fields_size(), v1::PageObservation::descriptor()->field_count());
  for (const char* part : {R"("rawTitle":"")", R"("rawCanonical":null)", R"("observedAt":null)",
                           R"("statusCode":0)", R"("internalLinks":[])", R"("retrieval":null)",
                           R"("rawXRobotsTag":null)", R"("robotsTxtAccessByAgent":{})"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
}

TEST(JsonWriter, ValuesTakeTheirDocumentedForms) {
  v1::PageObservation seen;
  seen.mutable_observed_at()->set_seconds(86400);
  seen.mutable_observed_at()->set_nanos(50'000'000);
  seen.set_render_status(v1::RENDER_STATUS_NOT_NEEDED);
  seen.set_body_bytes(12345678901234567);
  seen.mutable_raw_pass()->set_text_sketch("\x01\xFE");
  for (const char* agent : {"c", "a", "b"}) {
    (*seen.mutable_robots_txt_access_by_agent())[agent] = v1::ACCESS_ALLOWED;
  }
  for (const char* part : {R"("1970-01-02T00:00:00.050Z")", R"("renderStatus":"not-needed")",
                           R"("bodyBytes":12345678901234567,)", R"("textSketch":"01fe")",
                           R"({"a":"allowed","b":"allowed","c":"allowed"})"}) {
    EXPECT_THAT(Json(seen), HasSubstr(part));
  }
}

TEST(JsonWriter, DurationsAreSeconds) {
  v1::CrawlOptions options;
  options.mutable_timeout()->set_seconds(30);
  options.mutable_delay()->set_nanos(500'000'000);
  options.mutable_render_timeout();
  EXPECT_THAT(Json(options), HasSubstr(R"("delay":"0.5s","timeout":"30s","renderTimeout":"0s")"));
}

TEST(JsonWriter, EmbeddedJsonKeepsItsDigitsAndTakesOneLine) {
  v1::StructuredDataBlock block;
  block.set_raw("{ \"a b\": \"x\\\" \u2028\\\\\",\n  \"n\": 12345678901234567890.10 }");
  EXPECT_THAT(Json(block),
              HasSubstr(R"("raw":{"a b":"x\" \u2028\\","n":12345678901234567890.10},)"));
}

TEST(JsonWriter, WhatCouldControlATerminalOrSplitALineIsEscaped) {
  std::string json;
  AppendJsonString("\"\\\n\x1B\x7F\u0085\u2029 é©—", json);
  EXPECT_EQ(json, R"("\"\\\n\u001b\u007f\u0085\u2029 é©—")");
}

TEST(JsonWriterProperty, AnyTextSurvivesAnotherParser) {
  const std::vector<std::string> pieces = {"a",      "\"",   "\\",     "\r",
                                           "\t",     "\x01", "\u009B", "\u00A0",
                                           "\u2028", "€",    "😀",     std::string(1, '\0')};
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    v1::Link link, parsed;
    for (size_t n = random() % 12; n > 0; --n)
      *link.mutable_href() += pieces[random() % pieces.size()];
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(Json(link), &parsed).ok());
    ASSERT_EQ(parsed.href(), link.href());
  }
}

}  // namespace
}  // namespace parallax::base
