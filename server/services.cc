#include "server/services.h"

#include <functional>
#include <utility>

#include "auditor/auditor.h"
#include "auditor/catalogue.h"
#include "coordinator/api/crawl_service.h"
#include "coordinator/coordinator.h"
#include "extractor/process/parser_pool.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/server_builder.h"
#include "extractor/content_store.h"

namespace parallax::server {
namespace {

coordinator::ContentLoader LoaderFrom(runtime::BodyStore& bodies) {
  // Its processes start only when someone asks for content that is lost or was never stored.
  auto parsers =
      std::make_shared<extractor::ParserPool>(extractor::ParserPoolOptions{.processes = 2});
  return [&bodies, parsers](const std::string& folder, const internal::ContentRecord& record) {
    return extractor::ContentStore(folder, bodies, *parsers).Load(record);
  };
}

auditor::AuditServiceLookups LinksTo(runtime::Shards& coordinators,
                                     const coordinator::ContentLoader& load) {
  return {
      .find_crawl = std::bind_front(coordinator::FindCrawlId, std::ref(coordinators)),
      .body = {.find_bodies = std::bind_front(coordinator::FindBodies, std::ref(coordinators)),
               .find_content = std::bind_front(coordinator::FindContent, std::ref(coordinators), load)}};
}

}  // namespace

PublicServices::PublicServices(const ServiceBackends& backends, const runtime::ProjectGate& gate,
                               grpc::ServerBuilder& builder) {
  const coordinator::ContentLoader load = LoaderFrom(backends.bodies);
  crawl_ = coordinator::MakeCrawlService(backends.coordinators, backends.secret, gate,
                                         auditor::ValidateAuditSettings, load);
  audit_ = auditor::MakeAuditService(backends.auditors, backends.bodies, gate,
                                     LinksTo(backends.coordinators, load));
  builder.RegisterService(crawl_.get());
  builder.RegisterService(audit_.get());
  builder.SetMaxReceiveMessageSize(runtime::kMaxRpcBytes);
}

PublicServices::~PublicServices() = default;

runtime::ProjectGate OpenGate() {
  return [](const grpc::ServerContext& /*context*/, absl::string_view project_id) {
    return runtime::ProjectName(project_id);
  };
}

}  // namespace parallax::server
