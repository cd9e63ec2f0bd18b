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

// The outcome of requesting an origin's llms.txt.
struct CachedLlmsTxt {
  internal::SiteFile file;
  // Empty if the answer does not tell.
  std::optional<bool> present;
  // As in `FetchOutcome`. A deferral is not cached.
  std::optional<absl::Time> deferred_until;
  // The attempt of the task that requested the file.
  uint32_t attempt = 0;
};

// The llms.txt of each crawl and origin, requested once however many wait for it.
class LlmsCache {
 public:
  LlmsCache(EventLoop& loop, RedirectFollower& follower);

  // A transient failure is tried again for a higher `attempt`.
  Async<std::shared_ptr<const CachedLlmsTxt>> Get(const internal::Policy& policy,
                                                  const web::Url& url, uint32_t attempt);

 private:
  RedirectFollower& follower_;
  SharedCache<CachedLlmsTxt> cache_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_TASKS_LLMS_CACHE_H_
