#ifndef PARALLAX_SERVER_STATUS_SERVER_H_
#define PARALLAX_SERVER_STATUS_SERVER_H_

#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "server/endpoint.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace parallax::server {

// Serves /metrics, /healthz and /readyz over HTTP. Thread-safe.
class StatusServer {
 public:
  // It starts out as not ready.
  static absl::StatusOr<std::unique_ptr<StatusServer>> Start(const Endpoint& endpoint);
  ~StatusServer();

  // With the real port.
  const std::string& address() const { return address_; }

  // /readyz gives 200 for OK, and otherwise 503 with the message.
  void SetReadiness(absl::Status readiness);

 private:
  StatusServer();

  const std::unique_ptr<httplib::Server> server_;
  std::string address_;
  absl::Mutex mutex_;
  absl::Status readiness_ = absl::UnavailableError("starting");
  std::thread thread_;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_STATUS_SERVER_H_
