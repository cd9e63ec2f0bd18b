#ifndef PARALLAX_SERVER_ENDPOINT_H_
#define PARALLAX_SERVER_ENDPOINT_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::server {

// Where a server listens, or is reached.
struct Endpoint {
  // Takes "HOST:PORT", "[IPV6]:PORT", or ":PORT" for every interface.
  static absl::StatusOr<Endpoint> Parse(absl::string_view text);

  bool IsLoopback() const;
  // It stands for every interface, so nobody can dial it.
  bool IsWildcard() const;
  std::string ToString() const;

  // Without brackets.
  std::string host;
  uint16_t port = 0;
};

// A port that is bound but not yet listened on. It lets a process know its address before its
// server starts, and names the cause when it cannot have that address.
class ReservedPort {
 public:
  // Port 0 takes a free one.
  static absl::StatusOr<ReservedPort> Bind(Endpoint endpoint);

  ReservedPort(ReservedPort&& other) noexcept;
  ReservedPort& operator=(ReservedPort&& other) noexcept;
  ~ReservedPort();

  const Endpoint& endpoint() const { return endpoint_; }

 private:
  ReservedPort(int socket, Endpoint endpoint);

  int socket_;
  Endpoint endpoint_;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_ENDPOINT_H_
