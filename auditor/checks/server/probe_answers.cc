#include "auditor/checks/server/probe_answers.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "auditor/engine/conditions.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::auditor {

// A coroutine must own its arguments, as it outlives the call.
// NOLINTBEGIN(performance-unnecessary-value-param)
IncrementalTask EachProbe(const ServerIndex& servers, internal::SiteProbe::Purpose purpose,
                          std::function<void(const internal::SiteProbe&)> visit) {
  for (uint64_t number = 0; number < servers.probe_count(); ++number) {
    if (servers.PurposeAt(number) == purpose) visit(servers.ProbeAt(number));
    co_yield kYield;
  }
}
// NOLINTEND(performance-unnecessary-value-param)

AuditedPage AsPage(const v1::PageObservation& seen) {
  return {seen, v1::AuditSettings::default_instance()};
}

absl::string_view WhyUnanswered(const v1::PageObservation& seen) {
  if (!seen.has_fetch_error()) return AsPage(seen).WhyInconclusive();
  const v1::FetchErrorKind kind = seen.fetch_error_kind();
  if (kind == v1::FETCH_ERROR_KIND_REDIRECT_LOOP) return "";
  return runtime::IsNetworkFailure(kind) ? kNoAnswer : WhyNotFetched(kind);
}

double SharedText(const v1::Pass& a, const v1::Pass& b) {
  constexpr size_t kValueBytes = 2;
  if (a.text_hash() == b.text_hash()) return 1;
  const std::string& x = a.text_sketch();
  const std::string& y = b.text_sketch();
  if (x.empty() || x.size() != y.size()) return 0;
  double equal = 0;
  for (size_t i = 0; i < x.size(); i += kValueBytes) {
    equal += x.compare(i, kValueBytes, y, i, kValueBytes) == 0 ? kValueBytes : 0;
  }
  // The sketches estimate the common part over the union.
  const double jaccard = equal / static_cast<double>(x.size());
  const double shorter = std::min(a.main_word_count(), b.main_word_count());
  const double longer = std::max({a.main_word_count(), b.main_word_count(), 1U});
  return std::min(jaccard * (shorter + longer) / (1 + jaccard), shorter) / longer;
}

}  // namespace parallax::auditor
