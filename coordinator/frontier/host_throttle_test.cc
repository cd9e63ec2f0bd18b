#include "coordinator/frontier/host_throttle.h"

#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

int WindowAfterManyAnswers(absl::Duration round_trip, absl::Duration time_in_tab) {
  HostThrottle throttle;
  for (int answer = 0; answer < 2000; ++answer) {
    throttle.Observe({}, /*refused=*/false, round_trip, absl::UnixEpoch(), time_in_tab);
  }
  return throttle.Window(/*concurrency=*/4);
}

TEST(HostThrottle, SlowRendersWidenTheWindowWhileTabsAreFree) {
  EXPECT_EQ(WindowAfterManyAnswers(absl::Seconds(9), absl::Seconds(8)), 1024);
}

TEST(HostThrottle, AWaitForATabNarrowsIt) {
  EXPECT_EQ(WindowAfterManyAnswers(absl::Seconds(9), absl::Seconds(1)), 4);
}

TEST(HostThrottle, PagesThatAreNotRenderedNeedLess) {
  EXPECT_EQ(WindowAfterManyAnswers(absl::Seconds(1), absl::ZeroDuration()), 128);
}

}  // namespace
}  // namespace parallax::coordinator
