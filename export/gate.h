#ifndef PARALLAX_EXPORT_GATE_H_
#define PARALLAX_EXPORT_GATE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "export/crawl_records.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::exports {

// What a pipeline asks of a crawl.
struct GateRules {
  // Without it there is no gate.
  std::optional<v1::Severity> fail_on;
  // The ids of findings that do not count.
  std::optional<absl::flat_hash_set<std::string>> baseline;
  uint64_t min_pages = 0;
  // Lets a crawl pass that shrank or held changes.
  bool accept_mass_changes = false;
};

// A way in which the crawl saw too little for the absence of findings to mean anything.
struct Gap {
  std::string cause;
  // The first few that show it.
  std::vector<std::string> urls;
};

struct GateVerdict {
  enum class Outcome : uint8_t { kNoGate, kPassed, kFailed, kUndecided };

  Outcome outcome = Outcome::kNoGate;
  // The findings that the baseline lacks, or without one all, by severity.
  std::map<v1::Severity, uint64_t> counted;
  // With a baseline: the worst few of those in order, and how many others it has.
  std::vector<v1::Finding> worst;
  uint64_t known = 0;
  // Why it is undecided.
  std::vector<Gap> gaps;
};

// A finding that counts fails the gate. Otherwise it passes only if the crawl has no gap. The
// verdict depends on the arguments alone, and takes flat memory.
absl::StatusOr<GateVerdict> DecideGate(const GateRules& rules, const CrawlRecords& records);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_GATE_H_
