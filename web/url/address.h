#ifndef PARALLAX_WEB_URL_ADDRESS_H_
#define PARALLAX_WEB_URL_ADDRESS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::web {

// An IPv6 address, or an IPv4 address in its mapped form.
struct IpAddress {
  // Takes dotted IPv4, or IPv6 with or without brackets.
  static std::optional<IpAddress> Parse(absl::string_view text);

  // False for loopback, private, link-local and all other addresses that the internet does not
  // route, also where an IPv6 address embeds one.
  bool IsPublic() const;
  bool IsLoopback() const;
  std::string ToString() const;

  auto operator<=>(const IpAddress&) const = default;

  std::array<uint8_t, 16> bytes = {};
};

// A range of addresses.
struct Network {
  // Takes CIDR notation, or a single address.
  static absl::StatusOr<Network> Parse(absl::string_view text);

  bool Contains(const IpAddress& address) const;

  IpAddress base;
  // Of the 128 bits.
  int prefix_length = 128;
};

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_ADDRESS_H_
