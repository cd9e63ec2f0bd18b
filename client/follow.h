#ifndef PARALLAX_CLIENT_FOLLOW_H_
#define PARALLAX_CLIENT_FOLLOW_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::client {

struct FollowResult {
  enum class Stop {
    // The crawl ended, or is paused and this command is not to wait for it.
    kSettled,
    kInterrupted,
    // A crawl in this process cannot go on, because of `cause`.
    kBlocked,
  };

  Stop stop = Stop::kSettled;
  // As last seen.
  v1::Crawl crawl;
  std::string cause;
};

// Called about ten times a second with the crawl as last seen.
using ProgressListener = std::function<void(const v1::Crawl& crawl, bool is_connected)>;

// Watches `crawl` until there is a reason to stop. It changes nothing.
absl::StatusOr<FollowResult> FollowCrawl(Client& client, v1::Crawl crawl, bool is_remote,
                                         const ProgressListener& on_progress);

}  // namespace parallax::client

#endif  // PARALLAX_CLIENT_FOLLOW_H_
