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

namespace parallax::fetcher {
namespace {

constexpr size_t kMaxInlineBodyBytes = size_t{512} << 10;

absl::Status PackBody(const internal::Policy& policy, internal::HttpResponse& response,
                      runtime::BodyStore& bodies) {
  if (response.has_fetch_error() || response.body_is_stored() || response.body_dropped()) {
    return absl::OkStatus();
  }
  response.set_content_hash(base::Sha256Hex(response.body()));
  if (response.body().size() <= kMaxInlineBodyBytes) return absl::OkStatus();
  RETURN_IF_ERROR(
      bodies.Put(runtime::BodyKey(policy.project_id(), policy.site_id(), response.content_hash()),
                 response.body()));
  response.set_body_bytes(response.body().size());
  // Unlike `clear_body`, this frees the memory.
  std::string().swap(*response.mutable_body());
  response.set_body_is_stored(true);
  return absl::OkStatus();
}

absl::Status PackDocument(FetchedDocument& document, runtime::BodyStore& bodies,
                          runtime::BodyBudget& budget) {
  const internal::Policy& policy = document.raw.request().policy();
  internal::HttpResponse& response = *document.raw.mutable_response();
  if (document.download == nullptr) return PackBody(policy, response, bodies);
  ASSIGN_OR_RETURN(const auto room, document.download->DecodeWithinBudget(budget, response));
  return PackBody(policy, response, bodies);
}

struct RecordBuilder {
  runtime::Record operator()(const internal::Extracted& extracted) const {
    return {.topic = runtime::Topic::kExtracted,
            .route = base::RouteOf(extracted.lease().site_id()),
            .value = extracted.SerializeAsString()};
  }

  runtime::Record operator()(const internal::FetchRequest& request) const {
    return {.topic = runtime::Topic::kFetchRequests,
            .route = base::RouteOf(web::RegistrableDomain(request.handover().next_url())),
            .value = request.SerializeAsString()};
  }

  runtime::Record operator()(FetchedDocument& document) const {
    const internal::RawResponse& raw = document.raw;
    const internal::Lease& lease = raw.request().lease();
    const absl::Status packed = PackDocument(document, bodies, budget);
    if (packed.ok()) {
      return {.topic = runtime::Topic::kRawResponses,
              // The extractor that stored a page finds it most easily.
              .route = base::RouteOf(raw.response().url()),
              .value = raw.SerializeAsString()};
    }
    static const base::Counter failures("fetcher_storage_errors_total",
                                        "Bodies that the body store did not take.");
    failures.Add();
    base::Log(base::LogLevel::kWarning, "cannot store a body",
              {{"url", lease.url()}, {"cause", packed.message()}});
    internal::Extracted extracted;
    *extracted.mutable_lease() = lease;
    *extracted.mutable_pacing() = raw.pacing();
    extracted.set_storage_error(base::RepairUtf8(packed.message()));
    return (*this)(extracted);
  }

  runtime::BodyStore& bodies;
  runtime::BodyBudget& budget;
};

}  // namespace

runtime::Record ToRecord(TaskResult result, runtime::BodyStore& bodies,
                         runtime::BodyBudget& budget) {
  return std::visit(RecordBuilder{bodies, budget}, result);
}

}  // namespace parallax::fetcher
