#include "web/url/address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace parallax::web {
namespace {

constexpr size_t kIpv4Offset = 12;
constexpr IpAddress kMapped = {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}};

bool IsIpv4(const IpAddress& address) { return Network{kMapped, 96}.Contains(address); }

IpAddress Ipv4At(const IpAddress& address, size_t offset) {
  IpAddress embedded = kMapped;
  std::copy_n(&address.bytes[offset], 4, &embedded.bytes[kIpv4Offset]);
  return embedded;
}

class Ranges {
 public:
  Ranges(std::initializer_list<absl::string_view> cidrs) {
    for (const absl::string_view cidr : cidrs) networks_.push_back(Network::Parse(cidr).value());
  }

  bool Contain(const IpAddress& address) const {
    return std::any_of(networks_.begin(), networks_.end(),
                       [&](const Network& network) { return network.Contains(address); });
  }

 private:
  std::vector<Network> networks_;
};

// From IANA's registries of special-purpose addresses.
struct Registry {
  Ranges loopback = {"127.0.0.0/8", "::1"};
  Ranges nat64 = {"64:ff9b::/96"};
  Ranges six_to_four = {"2002::/16"};
  Ranges unicast = {"0.0.0.0/0", "2000::/3"};
  Ranges unrouted = {
      "0.0.0.0/8",        // This network.
      "10.0.0.0/8",       // Private.
      "100.64.0.0/10",    // Carrier-grade NAT.
      "127.0.0.0/8",      // Loopback.
      "169.254.0.0/16",   // Link-local.
      "172.16.0.0/12",    // Private.
      "192.0.0.0/24",     // Protocol assignments.
      "192.0.2.0/24",     // Documentation.
      "192.88.99.0/24",   // 6to4 relays.
      "192.168.0.0/16",   // Private.
      "198.18.0.0/15",    // Benchmarking.
      "198.51.100.0/24",  // Documentation.
      "203.0.113.0/24",   // Documentation.
      "224.0.0.0/3",      // Multicast, reserved and broadcast.
      "2001::/23",        // Protocol assignments, Teredo among them.
      "2001:db8::/32",    // Documentation.
      "3fff::/20",        // Documentation.
  };
};

const Registry& Special() {
  static const auto* const registry = new Registry;
  return *registry;
}

}  // namespace

std::optional<IpAddress> IpAddress::Parse(absl::string_view text) {
  if (absl::StrContains(text, '\0')) return std::nullopt;
  const bool ipv6 = absl::StrContains(text, ':');
  if (ipv6 && text.front() == '[' && text.back() == ']') text = text.substr(1, text.size() - 2);
  IpAddress address = kMapped;
  uint8_t* start = &address.bytes[ipv6 ? 0 : kIpv4Offset];
  if (inet_pton(ipv6 ? AF_INET6 : AF_INET, std::string(text).c_str(), start) != 1) {
    return std::nullopt;
  }
  return address;
}

bool IpAddress::IsPublic() const {
  if (Special().nat64.Contain(*this)) return Ipv4At(*this, kIpv4Offset).IsPublic();
  if (Special().six_to_four.Contain(*this)) return Ipv4At(*this, 2).IsPublic();
  return Special().unicast.Contain(*this) && !Special().unrouted.Contain(*this);
}

bool IpAddress::IsLoopback() const { return Special().loopback.Contain(*this); }

std::string IpAddress::ToString() const {
  const bool ipv4 = IsIpv4(*this);
  std::array<char, INET6_ADDRSTRLEN> text = {};
  inet_ntop(ipv4 ? AF_INET : AF_INET6, &bytes[ipv4 ? kIpv4Offset : 0], text.data(), text.size());
  return text.data();
}

absl::StatusOr<Network> Network::Parse(absl::string_view text) {
  const auto refuse = [text](absl::string_view why) {
    return absl::InvalidArgumentError(absl::StrCat("\"", absl::CHexEscape(text), "\" ", why));
  };
  const size_t slash = text.find('/');
  const std::optional<IpAddress> base = IpAddress::Parse(text.substr(0, slash));
  if (!base) return refuse("is not an IP address or a range such as 10.0.0.0/8");
  if (slash == absl::string_view::npos) return Network{*base};

  const int width = absl::StrContains(text, ':') ? 128 : 32;
  const absl::string_view digits = text.substr(slash + 1);
  int length = 0;
  if (!std::all_of(digits.begin(), digits.end(), absl::ascii_isdigit) ||
      !absl::SimpleAtoi(digits, &length) || length > width) {
    return refuse(absl::StrCat("needs a prefix length from 0 to ", width));
  }
  return Network{*base, 128 - width + length};
}

bool Network::Contains(const IpAddress& address) const {
  const int whole = prefix_length / 8;
  const int bits = prefix_length % 8;
  return std::equal(base.bytes.begin(), base.bytes.begin() + whole, address.bytes.begin()) &&
         (bits == 0 || (base.bytes[whole] ^ address.bytes[whole]) >> (8 - bits) == 0);
}

}  // namespace parallax::web
