#include "runtime/kafka/error_reporter.h"

#include "absl/time/clock.h"
#include "base/log.h"
#include "base/metrics.h"

namespace parallax::runtime {
namespace {

void Count(absl::string_view kind) {
  static const base::Counter errors("kafka_errors_total", "Errors in talking to Kafka.", "kind");
  errors.Add(kind);
}

}  // namespace

void ErrorReporter::Report(absl::string_view kind, absl::string_view cause) {
  Count(kind);
  const absl::MutexLock lock(&mutex_);
  latest_ = std::string(cause);
  if (absl::Now() < quiet_until_) return;
  quiet_until_ = absl::Now() + absl::Seconds(5);
  base::Log(base::LogLevel::kWarning, "trouble with Kafka", {{"kind", kind}, {"cause", cause}});
}

std::string ErrorReporter::latest() const {
  const absl::MutexLock lock(&mutex_);
  return latest_;
}

void ErrorReporter::Fatal(const absl::Status& cause) {
  const absl::MutexLock lock(&mutex_);
  if (!fatal_.ok()) return;
  fatal_ = cause;
  Count("fatal");
  base::Log(base::LogLevel::kError, "cannot go on with Kafka", {{"cause", cause.message()}});
}

absl::Status ErrorReporter::fatal() const {
  const absl::MutexLock lock(&mutex_);
  return fatal_;
}

}  // namespace parallax::runtime
