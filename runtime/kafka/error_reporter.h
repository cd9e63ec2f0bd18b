#ifndef PARALLAX_RUNTIME_KAFKA_ERROR_REPORTER_H_
#define PARALLAX_RUNTIME_KAFKA_ERROR_REPORTER_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace parallax::runtime {

// Where the parts of one bus report errors. Thread-safe.
class ErrorReporter {
 public:
  // An error that may pass. It is counted by `kind`, and logged at most every few seconds, as all
  // the clients of a process tend to have the same.
  void Report(absl::string_view kind, absl::string_view cause);
  // The cause of the latest report, or nothing.
  std::string latest() const;

  // An error that the process must exit for. The first is kept.
  void Fatal(const absl::Status& cause);
  absl::Status fatal() const;

 private:
  mutable absl::Mutex mutex_;
  std::string latest_;
  absl::Time quiet_until_ = absl::InfinitePast();
  absl::Status fatal_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_KAFKA_ERROR_REPORTER_H_
