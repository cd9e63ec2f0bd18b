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

namespace parallax {
namespace {

AuditServiceLinks LinksTo(Shards& coordinators) {
  // Its processes start only when someone asks for a page's text.
  auto parsers = std::make_shared<ParserPool>(ParserPoolOptions{.processes = 2});
  return {.find_crawl = std::bind_front(FindCrawlId, std::ref(coordinators)),
          .body = {.find_content = std::bind_front(FindContent, std::ref(coordinators)),
                   .main_text = std::bind_front(&ParserPool::MainText, std::move(parsers))}};
}

}  // namespace

PublicServices::PublicServices(const ServiceBackends& backends, const ProjectGate& gate,
                               grpc::ServerBuilder& builder)
    : crawl_(MakeCrawlService(backends.coordinators, backends.secret, gate, ValidateAuditSettings)),
      audit_(MakeAuditService(backends.auditors, backends.bodies, gate,
                              LinksTo(backends.coordinators))) {
  builder.RegisterService(crawl_.get());
  builder.RegisterService(audit_.get());
  builder.SetMaxReceiveMessageSize(kMaxRpcBytes);
}

PublicServices::~PublicServices() = default;

ProjectGate OpenGate() {
  return [](const grpc::ServerContext& /*context*/, absl::string_view project_id) {
    return ProjectName(project_id);
  };
}

}  // namespace parallax
