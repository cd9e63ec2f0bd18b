#ifndef PARALLAX_FETCHER_NETWORK_ADDRESS_GUARD_H_
#define PARALLAX_FETCHER_NETWORK_ADDRESS_GUARD_H_

#include <set>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "runtime/facts/fetch_error.h"
#include "web/url/address.h"

namespace parallax::fetcher {

// Decides which addresses may be reached: public ones, allowed networks, and those of the seeds.
class AddressGuard {
 public:
  AddressGuard(std::vector<web::Network> allowed_networks,
               const std::vector<std::string>& seed_hosts);

  bool Allows(const web::IpAddress& address) const;

  // Whether a proxy may be asked for a name that does not resolve here. One that only a private
  // network can know is refused, unless it is a seed's or every address is allowed.
  bool AllowsUnresolved(absl::string_view host) const;

  // Allows the addresses in the first DNS answer for a seed's name. Later answers allow nothing,
  // so that the name cannot be pointed at other addresses.
  void NoteDnsAnswer(absl::string_view host, const std::vector<web::IpAddress>& addresses);

  // The seeds' names that `NoteDnsAnswer` has had no answer for.
  const absl::flat_hash_set<std::string>& unresolved_seeds() const { return unresolved_seeds_; }

 private:
  const std::vector<web::Network> allowed_networks_;
  std::set<web::IpAddress> seed_addresses_;
  absl::flat_hash_set<std::string> seed_names_;
  absl::flat_hash_set<std::string> unresolved_seeds_;
};

// The fetch error for an address that the guard refuses.
runtime::FetchError BlockedAddressError(const web::IpAddress& address);
// The fetch error for a name that `AllowsUnresolved` refuses.
runtime::FetchError BlockedNameError(absl::string_view host);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_NETWORK_ADDRESS_GUARD_H_
