#ifndef PARALLAX_FETCHER_TASKS_LLMS_CACHE_H_
#define PARALLAX_FETCHER_TASKS_LLMS_CACHE_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/time/time.h"
#include "fetcher/loop/async.h"
#include "fetcher/loop/event_loop.h"
#include "fetcher/loop/shared_cache.h"
#include "fetcher/request/redirect_follower.h"
#include "parallax/internal/fetch.pb.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// What an origin's llms.txt came to.
struct Llms {
  internal::SiteFile file;
  // Empty if the answer does not tell.
  std::optional<bool> present;
  // As in `Reply`. A deferral is not cached.
  std::optional<absl::Time> deferred_until;
  // Of the task that asked for it.
  uint32_t attempt = 0;
};

// The llms.txt of each crawl and origin, requested once however many wait for it.
class LlmsCache {
 public:
  LlmsCache(EventLoop& loop, RedirectFollower& follower);

  // A failure that may pass is tried again for a higher `attempt`.
  Async<std::shared_ptr<const Llms>> Get(const internal::Policy& policy, const web::Url& url,
                                         uint32_t attempt);

 private:
  RedirectFollower& follower_;
  SharedCache<Llms> cache_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_TASKS_LLMS_CACHE_H_
