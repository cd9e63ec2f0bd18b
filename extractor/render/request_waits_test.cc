#include "extractor/render/request_waits.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "extractor/testing/test_site.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

class Waiting : public testing::Test {
 protected:
  RequestProgress Ask(const std::string& url) const {
    internal::ResourceRequest request;
    request.set_url(url);
    RequestProgress progress = waits_.Begin(request, request_.kind);
    progress.started = progress.grew_at = start_;
    return progress;
  }
  RequestProgress Begun(const std::string& body, const std::string& type) const {
    RequestProgress progress = Ask("/stream");
    progress.begun = Answer(body, type);
    return progress;
  }
  double Seconds(const RequestProgress& progress) const {
    return absl::ToDoubleSeconds(waits_.DueTime(request_, progress) - start_);
  }

  const absl::Time start_ = absl::UnixEpoch();
  RequestWaits waits_{absl::Seconds(20)};
  PageRequest request_ = {.kind = v1::RESOURCE_KIND_DATA, .first_party = true};
};

TEST_F(Waiting, OnlyAFirstPartyRequestGetsTheWholeTimeout) {
  EXPECT_EQ(Seconds(Ask("/api")), 20);
  EXPECT_EQ(Seconds(Begun("{", "application/json")), 20);
  request_.first_party = false;
  EXPECT_EQ(Seconds(Ask("/api")), 6);
}

TEST_F(Waiting, AResponseThatHasBegunIsDueWhenTheRendersTimeIsUp) {
  waits_.set_used(absl::Seconds(20));
  EXPECT_LE(Seconds(Begun("{", "application/json")), 0);
}

TEST_F(Waiting, StreamsAreWaitedForBriefly) {
  EXPECT_EQ(Seconds(Begun("{}\n", "application/x-ndjson")), 6);
  request_.wants_events = true;
  EXPECT_EQ(Seconds(Ask("/feed")), 2);
  EXPECT_EQ(Seconds(Begun("data: 1\n\n", "text/event-stream")), 0.5);
}

TEST_F(Waiting, RoundsThatRepeatAreAPollButPagesOfAListAreNot) {
  for (int round = 0; round < 2; ++round) {
    const absl::Time end = start_ + absl::Seconds(2);
    waits_.OnAnswered(Ask(absl::StrCat("/list?page=", round)), absl::StrCat(round), end);
    waits_.OnAnswered(Ask(absl::StrCat("/poll?at=", round)), "nothing new", end);
    waits_.OnAnswered(Ask("/clock"), absl::StrCat(round), end);
  }
  EXPECT_EQ(Seconds(Ask("/list?page=2")), 20);
  EXPECT_EQ(Seconds(Ask("/poll?at=2")), 2);
  EXPECT_EQ(Seconds(Ask("/clock")), 2);
}

}  // namespace
}  // namespace parallax::extractor
