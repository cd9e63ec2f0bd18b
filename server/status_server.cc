#include "server/status_server.h"

#include <httplib.h>
#include <sys/socket.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/metrics.h"
#include "base/status_macros.h"

namespace parallax::server {
namespace {

using httplib::Request;
using httplib::Response;

constexpr char kPlainText[] = "text/plain; charset=utf-8";

}  // namespace

StatusServer::StatusServer() : server_(std::make_unique<httplib::Server>()) {
  server_->new_task_queue = [] { return new httplib::ThreadPool(4); };
  // An idle connection would hold one of those threads.
  server_->set_keep_alive_max_count(1);
  server_->set_keep_alive_timeout(2);
  server_->set_payload_max_length(1024);
  // The library's default lets two servers share a port.
  server_->set_socket_options([](int socket) {
    const int reuse = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse);
  });
  server_->Get("/metrics", [](const Request&, Response& response) {
    response.set_content(base::MetricsText(), "text/plain; version=0.0.4; charset=utf-8");
  });
  server_->Get("/healthz", [](const Request&, Response& response) {
    response.set_content("ok\n", kPlainText);
  });
  server_->Get("/readyz", [this](const Request&, Response& response) {
    const absl::MutexLock lock(&mutex_);
    response.status = readiness_.ok() ? 200 : 503;
    response.set_content(absl::StrCat(readiness_.ok() ? "ok" : readiness_.message(), "\n"),
                         kPlainText);
  });
}

absl::StatusOr<std::unique_ptr<StatusServer>> StatusServer::Start(const Endpoint& endpoint) {
  ASSIGN_OR_RETURN(const ReservedPort port, ReservedPort::Bind(endpoint));
  std::unique_ptr<StatusServer> status(new StatusServer);
  httplib::Server& server = *status->server_;
  status->address_ = port.endpoint().ToString();
  if (!server.bind_to_port(endpoint.host, port.endpoint().port)) {
    return absl::FailedPreconditionError(absl::StrCat("cannot listen on ", status->address_));
  }
  status->thread_ = std::thread([&server] { server.listen_after_bind(); });
  // Until it is running, a stop would be lost.
  while (!server.is_running()) absl::SleepFor(absl::Milliseconds(1));
  return status;
}

StatusServer::~StatusServer() {
  server_->stop();
  if (thread_.joinable()) thread_.join();
}

void StatusServer::SetReadiness(absl::Status readiness) {
  const absl::MutexLock lock(&mutex_);
  readiness_ = std::move(readiness);
}

}  // namespace parallax::server
