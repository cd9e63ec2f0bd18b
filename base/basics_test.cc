// Ids, times, logs and metrics.

#include <string>

#include "absl/time/time.h"
#include "base/clock.h"
#include "base/ids.h"
#include "base/log.h"
#include "base/metrics.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::base {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Ids, FollowTheSha256OfFips180) {
  EXPECT_EQ(Sha256Hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(RouteOf("abc"), 0xba7816bf8f01cfea);
  EXPECT_EQ(MakeId({"ab", "c"}), Sha256Hex("2:ab1:c").substr(0, 32));
}

TEST(Ids, PageIdStartsWithItsSiteId) {
  const std::string site = SiteId("default", "shop.example");
  EXPECT_EQ(site.size(), kSiteIdDigits);
  EXPECT_EQ(PageId(site, "https://shop.example/").size(), kPageIdDigits);
  EXPECT_THAT(PageId(site, "https://shop.example/"), StartsWith(site));
}

TEST(Clock, TimesAndDurationsSurviveProtobuf) {
  for (const absl::Duration duration : {absl::Milliseconds(-1500), absl::Nanoseconds(1234567891)}) {
    EXPECT_EQ(FromProto(ToProto(duration)), duration);
    EXPECT_EQ(FromProto(ToProto(absl::UnixEpoch() + duration)), absl::UnixEpoch() + duration);
  }
}

TEST(Clock, InfinityIsClampedToAValidValue) {
  EXPECT_EQ(absl::ToCivilYear(FromProto(ToProto(absl::InfiniteFuture())), absl::UTCTimeZone()),
            absl::CivilYear(9999));
  EXPECT_EQ(ToProto(absl::InfiniteDuration()).seconds(), 315'576'000'000);
}

std::string Logged(LogFormat format, LogLevel level, const std::string& value) {
  ConfigureLog(format, LogLevel::kWarning);
  testing::internal::CaptureStderr();
  Log(level, "slow", {{"url", value}});
  return testing::internal::GetCapturedStderr();
}

TEST(Log, WritesOneLineOfPlainText) {
  EXPECT_EQ(Logged(LogFormat::kText, LogLevel::kInfo, "a"), "");
  EXPECT_EQ(Logged(LogFormat::kText, LogLevel::kWarning, "a\x1b\n"),
            "warning: slow url=a\uFFFD\uFFFD\n");
  EXPECT_THAT(
      Logged(LogFormat::kJson, LogLevel::kError, "\"\\\xff"),
      EndsWith("Z\",\"level\":\"error\",\"message\":\"slow\",\"url\":\"\\\"\\\\\uFFFD\"}\n"));
}

TEST(Metrics, AppearInPrometheusFormat) {
  const Counter pages("test_pages_total", "Pages.", "kind");
  pages.Add("html");
  pages.Add("html", 2);
  Gauge("test_depth", "Depth.").Set("", 7);
  Latency("test_seconds", "Time.", "stage").Observe("parse", absl::Milliseconds(50));
  EXPECT_THAT(MetricsText(), HasSubstr("parallax_test_pages_total{kind=\"html\"} 3\n"));
  EXPECT_THAT(MetricsText(), HasSubstr("parallax_test_depth 7\n"));
  EXPECT_THAT(MetricsText(), HasSubstr("parallax_test_seconds_count{stage=\"parse\"} 1\n"));
}

}  // namespace
}  // namespace parallax::base
