#ifndef PARALLAX_AUDITOR_AUDITOR_H_
#define PARALLAX_AUDITOR_AUDITOR_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "auditor/api/stored_body.h"
#include "runtime/blobs/body_store.h"
#include "runtime/rpc/rpc.h"
#include "runtime/stage/shards.h"
#include "runtime/stage/stage.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace parallax::auditor {

// The auditor role. `bodies` must outlive its stages. They keep files that can be rebuilt under
// `scratch_folder`.
runtime::StageSpec AuditorStage(runtime::BodyStore& bodies, std::string scratch_folder);

// What AuditService needs from the other roles.
struct AuditServiceLookups {
  // The id of the project's crawl with this id, or for "" of its latest; else NOT_FOUND.
  std::function<absl::StatusOr<std::string>(absl::string_view project, absl::string_view crawl_id)>
      find_crawl;
  BodyLookups body;
  std::function<absl::Status(const v1::ExtractRequest&)> validate_extractions;
  // Reads the stored body and DOM of an HTML page. What it cannot read is left unset.
  std::function<absl::StatusOr<v1::PageExtraction>(const v1::ExtractRequest&,
                                                   const v1::PageObservation&)>
      extract;
};

// parallax.v1.AuditService. `auditors` and `bodies` must outlive it.
std::unique_ptr<grpc::Service> MakeAuditService(runtime::Shards& auditors,
                                                runtime::BodyStore& bodies,
                                                runtime::ProjectGate gate,
                                                AuditServiceLookups lookups);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_AUDITOR_H_
