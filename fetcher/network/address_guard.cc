#include "fetcher/network/address_guard.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace parallax::fetcher {
namespace {

// Set aside for private networks, or so widely used in them that they will never be registered.
constexpr absl::string_view kPrivateSuffixes[] = {
    ".localhost", ".localdomain", ".local",    ".internal", ".home.arpa", ".home",
    ".corp",      ".lan",         ".intranet", ".private",  ".svc"};

bool IsPrivateName(absl::string_view host) {
  while (absl::ConsumeSuffix(&host, ".")) continue;
  return !absl::StrContains(host, '.') ||
         std::ranges::any_of(kPrivateSuffixes, [&](absl::string_view suffix) {
           return absl::EndsWith(host, suffix);
         });
}

bool CoversAllIpv4(const web::Network& network) {
  return std::ranges::all_of(std::array{"0.0.0.0", "255.255.255.255"}, [&](const char* text) {
    const std::optional<web::IpAddress> end = web::IpAddress::Parse(text);
    return end && network.Contains(*end);
  });
}

}  // namespace

AddressGuard::AddressGuard(std::vector<web::Network> allowed_networks,
                           const std::vector<std::string>& seed_hosts)
    : allowed_networks_(std::move(allowed_networks)) {
  for (const std::string& host : seed_hosts) {
    if (const std::optional<web::IpAddress> address = web::IpAddress::Parse(host)) {
      seed_addresses_.insert(*address);
    } else {
      seed_names_.insert(host);
      unresolved_seeds_.insert(host);
    }
  }
}

bool AddressGuard::Allows(const web::IpAddress& address) const {
  return address.IsPublic() || seed_addresses_.contains(address) ||
         std::ranges::any_of(allowed_networks_, [&](const web::Network& network) {
           return network.Contains(address);
         });
}

bool AddressGuard::AllowsUnresolved(absl::string_view host) const {
  return !IsPrivateName(host) || seed_names_.contains(host) ||
         std::ranges::any_of(allowed_networks_, CoversAllIpv4);
}

void AddressGuard::NoteDnsAnswer(absl::string_view host,
                                 const std::vector<web::IpAddress>& addresses) {
  if (addresses.empty() || unresolved_seeds_.erase(host) == 0) return;
  for (const web::IpAddress& address : addresses) {
    if (!address.IsPublic()) seed_addresses_.insert(address);
  }
}

runtime::FetchError BlockedAddressError(const web::IpAddress& address) {
  return {v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS,
          absl::StrCat(address.ToString(), " is not a public address; --allow-network opens it")};
}

runtime::FetchError BlockedNameError(absl::string_view host) {
  return {v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS,
          absl::StrCat(host,
                       " is not a public name and does not resolve here, so the proxy is not asked "
                       "for it; --allow-network 0.0.0.0/0 opens it")};
}

}  // namespace parallax::fetcher
