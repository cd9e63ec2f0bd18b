#ifndef PARALLAX_COORDINATOR_API_SUBMISSION_H_
#define PARALLAX_COORDINATOR_API_SUBMISSION_H_

#include <string>

#include "absl/status/statusor.h"
#include "parallax/internal/coordinator_store.pb.h"
#include "parallax/v1/crawl_service.pb.h"
#include "runtime/rpc/secret.h"

namespace parallax::coordinator {

// Checks a request, seals its headers and passwords, and sorts its seeds by site. Seeds that are no
// URLs are named in `response`; if that is all of them, or an option is wrong, it is
// INVALID_ARGUMENT.
absl::StatusOr<internal::Submission> PrepareSubmission(const std::string& project,
                                                       const v1::SubmitCrawlRequest& request,
                                                       const runtime::Secret& secret,
                                                       v1::SubmitCrawlResponse& response);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_API_SUBMISSION_H_
