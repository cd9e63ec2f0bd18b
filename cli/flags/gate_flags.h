#ifndef PARALLAX_CLI_FLAGS_GATE_FLAGS_H_
#define PARALLAX_CLI_FLAGS_GATE_FLAGS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/args/command.h"
#include "cli/exit_code.h"
#include "cli/input/baseline.h"
#include "cli/print/terminal.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/summary.pb.h"

namespace parallax::cli {

// --fail-on and --baseline.
FlagGroup GateFlags();

struct GateVerdict {
  // `kFailed` if nothing fails the gate but part of the crawl was not audited.
  ExitCode exit_code = ExitCode::kDone;
  // Lines for the end of the summary. Empty if there is no gate.
  std::string text;
};

// Decides whether a crawl's findings fail a pipeline.
class FindingGate {
 public:
  // Reads the baseline.
  static absl::StatusOr<FindingGate> Of(const Arguments& arguments);

  FindingGate(std::optional<v1::Severity> fail_on, std::optional<Baseline> baseline);

  // If so, `Add` each of the crawl's findings before `Judge`.
  bool has_baseline() const { return baseline_.has_value(); }
  void Add(const v1::Finding& finding);

  GateVerdict Judge(const v1::Crawl& crawl, const v1::Summary& summary, Style style) const;

 private:
  using Counts = std::map<v1::Severity, uint64_t>;

  std::string NewFindingsText(Style style) const;

  std::optional<v1::Severity> fail_on_;
  std::optional<Baseline> baseline_;
  uint64_t known_ = 0;
  Counts new_;
  // The worst few of the new ones, in order.
  std::vector<v1::Finding> shown_;
};

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_GATE_FLAGS_H_
