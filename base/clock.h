#ifndef PARALLAX_BASE_CLOCK_H_
#define PARALLAX_BASE_CLOCK_H_

#include <functional>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/timestamp.pb.h"

namespace parallax::base {

// Tells the time: `absl::Now` outside tests.
using Clock = std::function<absl::Time()>;

google::protobuf::Timestamp ToProto(absl::Time time);
google::protobuf::Duration ToProto(absl::Duration duration);
absl::Time FromProto(const google::protobuf::Timestamp& time);
absl::Duration FromProto(const google::protobuf::Duration& duration);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_CLOCK_H_
