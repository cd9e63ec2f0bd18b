#include "base/clock.h"

#include <algorithm>
#include <cstdint>

namespace parallax::base {
namespace {

// Protobuf's ranges. Values beyond them, the infinite ones included, are clamped.
constexpr absl::Time kEarliest = absl::FromUnixSeconds(-62'135'596'800);
constexpr absl::Time kLatest = absl::FromUnixSeconds(253'402'300'799);
constexpr absl::Duration kLongest = absl::Seconds(315'576'000'000);

}  // namespace

google::protobuf::Timestamp ToProto(absl::Time time) {
  const timespec parts = absl::ToTimespec(std::clamp(time, kEarliest, kLatest));
  google::protobuf::Timestamp proto;
  proto.set_seconds(parts.tv_sec);
  proto.set_nanos(static_cast<int32_t>(parts.tv_nsec));
  return proto;
}

google::protobuf::Duration ToProto(absl::Duration duration) {
  absl::Duration rest;
  google::protobuf::Duration proto;
  proto.set_seconds(
      absl::IDivDuration(std::clamp(duration, -kLongest, kLongest), absl::Seconds(1), &rest));
  proto.set_nanos(static_cast<int32_t>(absl::ToInt64Nanoseconds(rest)));
  return proto;
}

absl::Time FromProto(const google::protobuf::Timestamp& time) {
  return absl::FromUnixSeconds(time.seconds()) + absl::Nanoseconds(time.nanos());
}

absl::Duration FromProto(const google::protobuf::Duration& duration) {
  return absl::Seconds(duration.seconds()) + absl::Nanoseconds(duration.nanos());
}

}  // namespace parallax::base
