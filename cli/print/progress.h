#ifndef PARALLAX_CLI_PRINT_PROGRESS_H_
#define PARALLAX_CLI_PRINT_PROGRESS_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::cli {

// Describes a running crawl in one printable line.
class Progress {
 public:
  // Call it often, with times that do not go back: the rate comes from the recent calls.
  std::string Line(const v1::Crawl& crawl, absl::Time now);

 private:
  struct Sample {
    absl::Time at;
    uint64_t done;
  };

  std::deque<Sample> recent_;
  absl::Time advanced_at_;
};

// Shows progress on standard error: on a terminal as one line that is redrawn and finally erased,
// elsewhere as an occasional plain line.
class ProgressDisplay {
 public:
  ProgressDisplay() = default;
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  void Show(const std::string& line, absl::Time now);

 private:
  std::optional<absl::Time> shown_at_;
  absl::Duration interval_ = absl::Seconds(5);
  bool is_drawn_ = false;
};

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_PRINT_PROGRESS_H_
