#ifndef PARALLAX_COORDINATOR_PARITY_H_
#define PARALLAX_COORDINATOR_PARITY_H_

#include <functional>

#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::coordinator {

// Whether a rendered page differs from its raw HTML, which decides what a sample leaves out. The
// auditor's checks know that.
using ParityTest = std::function<bool(const v1::PageObservation&)>;
using ParityTestMaker = std::function<ParityTest(const v1::CrawlOptions&)>;

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PARITY_H_
