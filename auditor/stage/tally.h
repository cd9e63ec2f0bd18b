#ifndef PARALLAX_AUDITOR_STAGE_TALLY_H_
#define PARALLAX_AUDITOR_STAGE_TALLY_H_

#include <string>

#include "parallax/internal/auditor_store.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/summary.pb.h"

namespace parallax::auditor {

// A tally holds the counts behind a summary. It does not depend on the order in which findings and
// other tallies are added to it.
void AddToTally(const internal::StoredFinding& entry, internal::Tally& tally);
void AddToTally(const internal::Tally& part, internal::Tally& tally);
void CountUnevaluated(const std::string& check_id, const std::string& reason,
                      internal::Tally& tally);

// For a tally that lacks causes, as those of release 0.1.0 do: each check is its own.
void UseChecksAsCauses(internal::Tally& tally);

// The worst among a check's findings and their consequences.
v1::Severity WorstOf(const v1::CheckResult& result);

// Sets a summary's counts of findings, and its lists of checks and causes.
void FillSummary(const internal::Tally& tally, v1::Summary& summary);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_TALLY_H_
