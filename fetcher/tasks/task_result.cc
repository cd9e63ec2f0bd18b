#include "fetcher/tasks/task_result.h"

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "base/ids.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"
#include "web/url/site_host.h"

namespace parallax {
namespace {

constexpr size_t kMaxInlineBodyBytes = size_t{512} << 10;

absl::Status PackBody(const internal::Policy& policy, internal::HttpResponse& response,
                      BodyStore& bodies) {
  if (response.has_error() || response.body_is_stored()) return absl::OkStatus();
  response.set_content_hash(Sha256Hex(response.body()));
  if (response.body().size() <= kMaxInlineBodyBytes) return absl::OkStatus();
  RETURN_IF_ERROR(bodies.Put(
      BodyKey(policy.project_id(), policy.site_id(), response.content_hash()), response.body()));
  response.clear_body();
  response.set_body_is_stored(true);
  return absl::OkStatus();
}

struct Addresser {
  Record operator()(const internal::Extracted& extracted) const {
    return {.topic = Topic::kExtracted,
            .route = RouteOf(extracted.lease().site_id()),
            .value = extracted.SerializeAsString()};
  }

  Record operator()(const internal::FetchRequest& request) const {
    return {.topic = Topic::kFetchRequests,
            .route = RouteOf(RegistrableDomain(request.handover().next_url())),
            .value = request.SerializeAsString()};
  }

  Record operator()(internal::RawResponse& raw) const {
    const internal::Lease& lease = raw.request().lease();
    const absl::Status packed = PackBody(raw.request().policy(), *raw.mutable_response(), bodies);
    if (packed.ok()) {
      return {.topic = Topic::kRawResponses,
              .route = RouteOf(lease.url()),
              .value = raw.SerializeAsString()};
    }
    static const Counter failures("fetcher_storage_errors_total",
                                  "Bodies that the body store did not take.");
    failures.Add();
    Log(LogLevel::kWarning, "cannot store a body",
        {{"url", lease.url()}, {"cause", packed.message()}});
    internal::Extracted extracted;
    *extracted.mutable_lease() = lease;
    *extracted.mutable_pacing() = raw.pacing();
    extracted.set_storage_error(RepairUtf8(packed.message()));
    return (*this)(extracted);
  }

  BodyStore& bodies;
};

}  // namespace

Record ToRecord(TaskResult result, BodyStore& bodies) {
  return std::visit(Addresser{bodies}, result);
}

}  // namespace parallax
