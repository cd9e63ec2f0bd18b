#include "server/endpoint.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "web/url/address.h"

namespace parallax::server {

absl::StatusOr<Endpoint> Endpoint::Parse(absl::string_view text) {
  const size_t colon = text.rfind(':');
  absl::string_view host = text.substr(0, colon);
  const bool bracketed = absl::StartsWith(host, "[") && absl::EndsWith(host, "]");
  if (bracketed) host = host.substr(1, host.size() - 2);
  const bool good_host = bracketed ? web::IpAddress::Parse(host).has_value()
                                   : host.find_first_of(":/ []") == absl::string_view::npos;
  uint32_t port = 0;
  if (colon == absl::string_view::npos || !good_host ||
      !absl::SimpleAtoi(text.substr(colon + 1), &port) || port > UINT16_MAX) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", text, "\" is not HOST:PORT, such as 127.0.0.1:7070"));
  }
  return Endpoint{host.empty() ? "0.0.0.0" : std::string(host), static_cast<uint16_t>(port)};
}

bool Endpoint::IsLoopback() const {
  const std::optional<web::IpAddress> address = web::IpAddress::Parse(host);
  return address.has_value() ? address->IsLoopback() : host == "localhost";
}

bool Endpoint::IsWildcard() const { return host == "0.0.0.0" || host == "::"; }

std::string Endpoint::ToString() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

absl::StatusOr<ReservedPort> ReservedPort::Bind(Endpoint endpoint) {
  const std::string name = endpoint.ToString();
  const auto failure = [&](absl::string_view cause) {
    return absl::FailedPreconditionError(absl::StrCat("cannot listen on ", name, ": ", cause));
  };
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const std::string port = absl::StrCat(endpoint.port);
  if (const int error = getaddrinfo(endpoint.host.c_str(), port.c_str(), &hints, &found)) {
    return failure(gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> address(found, freeaddrinfo);

  ReservedPort reserved(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0),
                        std::move(endpoint));
  // With this on both sockets, the server can bind the port that this one holds.
  const int reuse = 1;
  // The port lies at the same place in an IPv4 address.
  sockaddr_in6 bound = {};
  socklen_t size = sizeof bound;
  if (reserved.socket_ < 0 ||
      setsockopt(reserved.socket_, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) != 0 ||
      bind(reserved.socket_, address->ai_addr, address->ai_addrlen) != 0 ||
      getsockname(reserved.socket_, reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    return failure(std::generic_category().message(errno));
  }
  reserved.endpoint_.port = ntohs(bound.sin6_port);
  return reserved;
}

ReservedPort::ReservedPort(int socket, Endpoint endpoint)
    : socket_(socket), endpoint_(std::move(endpoint)) {}

ReservedPort::ReservedPort(ReservedPort&& other) noexcept
    : socket_(std::exchange(other.socket_, -1)), endpoint_(std::move(other.endpoint_)) {}

ReservedPort& ReservedPort::operator=(ReservedPort&& other) noexcept {
  std::swap(socket_, other.socket_);
  std::swap(endpoint_, other.endpoint_);
  return *this;
}

ReservedPort::~ReservedPort() {
  if (socket_ >= 0) close(socket_);
}

}  // namespace parallax::server
