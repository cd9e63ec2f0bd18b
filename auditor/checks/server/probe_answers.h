#ifndef PARALLAX_AUDITOR_CHECKS_SERVER_PROBE_ANSWERS_H_
#define PARALLAX_AUDITOR_CHECKS_SERVER_PROBE_ANSWERS_H_

#include <functional>

#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/index/server_index.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::auditor {

// Visits each probe of one purpose.
IncrementalTask EachProbe(const ServerIndex& servers, internal::SiteProbe::Purpose purpose,
                          std::function<void(const internal::SiteProbe&)> visit);

// A probe's observation as a search engine reads it. A preview's noindex counts, as it is on both
// sides of any comparison.
AuditedPage AsPage(const v1::PageObservation& seen);

// Why there is no answer of the site's, as a reason for "not evaluated"; "" if there is one. A
// redirect loop is an answer.
absl::string_view WhyUnanswered(const v1::PageObservation& seen);

// An estimate of the share of the longer main text that the shorter one holds.
double SharedText(const v1::Pass& a, const v1::Pass& b);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SERVER_PROBE_ANSWERS_H_
