#include "server/local/local_server.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <mutex>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "grpc/grpc.h"
#include "grpcpp/grpcpp.h"
#include "runtime/rpc/rpc.h"

namespace parallax::server {
namespace {

// gRPC tears itself down when its last object goes, which a command need not wait for.
void KeepGrpcUp() {
  static std::once_flag once;
  std::call_once(once, grpc_init);
}

grpc::ChannelArguments Arguments() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(runtime::kMaxRpcBytes);
  // Addresses are made of descriptor numbers, so equal ones need not be the same socket.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return arguments;
}

bool Listening(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (probe < 0) return false;
  const bool listening =
      connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
  close(probe);
  return listening;
}

}  // namespace

absl::StatusOr<DirectorySocket> DirectorySocket::Make(const DataDirectory& directory) {
  const std::string path = directory.socket_folder();
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST)
    return base::FileError("make", path, errno);
  ASSIGN_OR_RETURN(base::File folder, base::File::Open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
  if (fchmod(folder.descriptor(), S_IRWXU) != 0) return base::FileError("protect", path, errno);
  DirectorySocket made(std::move(folder));
  unlink(made.Path().c_str());
  return made;
}

absl::StatusOr<DirectorySocket> DirectorySocket::Find(const DataDirectory& directory) {
  absl::StatusOr<base::File> folder =
      base::File::Open(directory.socket_folder(), O_RDONLY | O_DIRECTORY);
  if (folder.ok()) {
    DirectorySocket found(*std::move(folder));
    if (Listening(found.Path())) return found;
  } else if (!absl::IsNotFound(folder.status())) {
    return folder.status();
  }
  return absl::UnavailableError(
      absl::StrCat("the process that holds ", directory.path, " does not answer"));
}

DirectorySocket::DirectorySocket(base::File folder) : folder_(std::move(folder)) {}

// A socket's path has room for 107 bytes, so it is reached through the open folder.
std::string DirectorySocket::Path() const {
  return absl::StrCat("/proc/self/fd/", folder_.descriptor(), "/socket");
}

std::shared_ptr<grpc::Channel> DirectorySocket::Connect() const {
  KeepGrpcUp();
  return grpc::CreateCustomChannel(address(), grpc::InsecureChannelCredentials(), Arguments());
}

absl::StatusOr<std::unique_ptr<LocalServer>> LocalServer::Start(
    const ServiceBackends& backends, std::optional<DirectorySocket> socket) {
  KeepGrpcUp();
  std::unique_ptr<LocalServer> local(new LocalServer);
  grpc::ServerBuilder builder;
  if (socket.has_value()) {
    builder.AddListeningPort(socket->address(), grpc::InsecureServerCredentials());
  }
  local->socket_ = std::move(socket);
  local->services_.emplace(backends, OpenGate(), builder);
  local->server_ = builder.BuildAndStart();
  if (local->server_ == nullptr) return absl::InternalError("the gRPC server did not start");
  local->channel_ = local->server_->InProcessChannel(Arguments());
  return local;
}

absl::StatusOr<std::unique_ptr<LocalServer>> LocalServer::ServeDirectory(
    const DataDirectory& directory, const ServiceBackends& backends) {
  absl::StatusOr<DirectorySocket> socket = DirectorySocket::Make(directory);
  absl::Status failure = socket.status();
  if (socket.ok()) {
    auto server = Start(backends, *std::move(socket));
    if (server.ok()) return server;
    failure = server.status();
  }
  static const base::Counter failures("directory_socket_failures_total",
                                      "Times that a data directory was opened without its socket.");
  failures.Add();
  base::Log(base::LogLevel::kWarning,
            "no socket in the data directory: other commands can only read it",
            {{"cause", failure.message()}});
  return Start(backends, std::nullopt);
}

LocalServer::LocalServer() = default;

LocalServer::~LocalServer() {
  channel_.reset();
  if (server_ == nullptr) return;
  server_->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(100));
}

}  // namespace parallax::server
