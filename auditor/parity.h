#ifndef PARALLAX_AUDITOR_PARITY_H_
#define PARALLAX_AUDITOR_PARITY_H_

#include <functional>

#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::auditor {

// Gives a test that is true of a rendered page unless it passes every parity check. The crawl's
// thresholds count, but a check that it turns off or ignores a URL for still does.
std::function<bool(const v1::PageObservation&)> MakeParityTest(const v1::CrawlOptions& options);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_PARITY_H_
