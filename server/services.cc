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

namespace parallax::server {
namespace {

auditor::AuditServiceLookups LinksTo(runtime::Shards& coordinators) {
  // Its processes start only when someone asks for a page's text.
  auto parsers =
      std::make_shared<extractor::ParserPool>(extractor::ParserPoolOptions{.processes = 2});
  return {
      .find_crawl = std::bind_front(coordinator::FindCrawlId, std::ref(coordinators)),
      .body = {.find_content = std::bind_front(coordinator::FindContent, std::ref(coordinators)),
               .main_text = std::bind_front(&extractor::ParserPool::MainText, std::move(parsers))}};
}

}  // namespace

PublicServices::PublicServices(const ServiceBackends& backends, const runtime::ProjectGate& gate,
                               grpc::ServerBuilder& builder)
    : crawl_(coordinator::MakeCrawlService(backends.coordinators, backends.secret, gate,
                                           auditor::ValidateAuditSettings)),
      audit_(auditor::MakeAuditService(backends.auditors, backends.bodies, gate,
                                       LinksTo(backends.coordinators))) {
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
