#ifndef PARALLAX_FETCHER_REQUEST_REDIRECT_FOLLOWER_H_
#define PARALLAX_FETCHER_REQUEST_REDIRECT_FOLLOWER_H_

#include <cstdint>
#include <memory>

#include "fetcher/http/headers.h"
#include "fetcher/loop/async.h"
#include "fetcher/politeness/robots_cache.h"
#include "fetcher/request/redirect_chain.h"
#include "fetcher/request/request_sender.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::fetcher {

// What to ask of each URL in a chain.
struct ChainRequest {
  // For the first request. Later ones queue as follow-ups.
  Call call;
  // Sent to the requested URL alone.
  Headers validators;
  // Of the task.
  uint32_t attempt = 0;
  // Only see whether robots.txt allows the URL.
  bool dry_run = false;
  // Stop before a URL in another registrable domain.
  bool stay_in_domain = false;
};

// Where a trip ended: at the chain's `url()`.
struct ChainEnd : Reply {
  // Of that URL's origin. Null if `left_domain`.
  std::shared_ptr<const Robots> robots;
  bool left_domain = false;
};

// Follows redirects, with robots.txt as the gate before each request.
class RedirectFollower {
 public:
  RedirectFollower(Gateway& gateway, RobotsCache& robots) : gateway_(gateway), robots_(robots) {}

  Async<ChainEnd> Follow(const internal::Policy& policy, RedirectChain& chain, ChainRequest trip);

 private:
  Async<ChainEnd> Visit(const internal::Policy& policy, RedirectChain& chain,
                        const ChainRequest& trip);

  Gateway& gateway_;
  RobotsCache& robots_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_REDIRECT_FOLLOWER_H_
