#ifndef PARALLAX_FETCHER_REQUEST_REDIRECT_FOLLOWER_H_
#define PARALLAX_FETCHER_REQUEST_REDIRECT_FOLLOWER_H_

#include <cstdint>
#include <memory>
#include <string>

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
  QueuedRequest queued;
  // Sent only to the URL after so many redirects.
  Headers validators;
  int validated_hop = 0;
  // The task's attempt.
  uint32_t attempt = 0;
  // Only see whether robots.txt allows the URL.
  bool dry_run = false;
  // Stop before a URL in another registrable domain.
  bool stay_in_domain = false;
  // Stop before a URL in this registrable domain, unless the chain carries cookies.
  std::string stop_in_domain;
};

// The outcome at the chain's last URL, which is its `url()`.
struct ChainEnd : FetchOutcome {
  // The robots.txt of that URL's origin. Null if the chain stopped before it.
  std::shared_ptr<const CachedRobotsTxt> robots;
  bool left_domain = false;
  bool stopped_in_domain = false;
  // Where the response redirects, if that was not requested because it signs the user out.
  std::string sign_out_url;
};

// Follows redirects, and checks robots.txt before each request.
class RedirectFollower {
 public:
  RedirectFollower(RequestSender& sender, RobotsCache& robots) : sender_(sender), robots_(robots) {}

  Async<ChainEnd> Follow(const internal::Policy& policy, RedirectChain& chain,
                         ChainRequest request);

 private:
  Async<ChainEnd> FetchHop(const internal::Policy& policy, RedirectChain& chain,
                           const ChainRequest& request);

  RequestSender& sender_;
  RobotsCache& robots_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_REDIRECT_FOLLOWER_H_
