#ifndef PARALLAX_AUDITOR_TESTING_CHECK_CASES_H_
#define PARALLAX_AUDITOR_TESTING_CHECK_CASES_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "auditor/engine/reporter.h"

namespace parallax::auditor {

// What a check makes of an input, in tables of tests: the severities of its findings, or these.
inline constexpr char kPasses[] = "passes";
inline constexpr char kNotEvaluated[] = "not evaluated";

struct CheckCase {
  std::string name;
  Verdicts verdicts;
  // "error", "warning warning" for two findings, `kPasses` or `kNotEvaluated`.
  std::string outcome;
};

// Expects each case's outcome of one check, distinct ids for its findings, and a case that fires
// it.
void ExpectOutcomes(absl::string_view check_id, const std::vector<CheckCase>& cases);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TESTING_CHECK_CASES_H_
