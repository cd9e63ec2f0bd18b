#ifndef PARALLAX_FETCHER_NETWORK_RESOLVER_H_
#define PARALLAX_FETCHER_NETWORK_RESOLVER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "fetcher/loop/async.h"
#include "fetcher/loop/event_loop.h"
#include "fetcher/loop/shared_cache.h"
#include "fetcher/network/address_guard.h"
#include "runtime/facts/fetch_error.h"
#include "web/url/address.h"

namespace parallax::fetcher {

struct Resolution {
  // The addresses that may be reached. If there is none, `error` says why.
  std::vector<web::IpAddress> addresses;
  runtime::FetchError error;
  bool no_such_host = false;
};

// Turns hosts into the addresses that the guard allows, with the system's resolver.
class Resolver {
 public:
  Resolver(EventLoop& loop, AddressGuard& guard);

  // `host` is a `Url::host()`.
  Async<Resolution> Resolve(absl::string_view host, absl::Time deadline);

 private:
  struct Answer {
    Resolution resolution;
    absl::Time expires_at;
  };

  // Gives all of the host's addresses, allowed or not.
  Async<Resolution> LookUp(absl::string_view host, absl::Time deadline);
  // The addresses of a seed are open under any name, even before that seed has been fetched.
  Async<> LookUpSeeds(absl::Time deadline);

  EventLoop& loop_;
  AddressGuard& guard_;
  SharedCache<Answer> answers_;
  bool seeds_looked_up_ = false;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_NETWORK_RESOLVER_H_
