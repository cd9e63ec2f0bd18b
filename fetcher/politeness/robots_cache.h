#ifndef PARALLAX_FETCHER_POLITENESS_ROBOTS_CACHE_H_
#define PARALLAX_FETCHER_POLITENESS_ROBOTS_CACHE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "fetcher/loop/async.h"
#include "fetcher/loop/event_loop.h"
#include "fetcher/loop/shared_cache.h"
#include "fetcher/request/request_sender.h"
#include "parallax/internal/fetch.pb.h"
#include "web/robots/robots_txt.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// The outcome of requesting an origin's robots.txt.
struct CachedRobotsTxt {
  // The error or deferral to report for `url`. Empty if it may be requested now.
  std::optional<FetchOutcome> Refusal(const internal::Policy& policy, const web::Url& url) const;
  // Whether that refusal is `robots-unreachable`.
  bool IsUnreachable(const internal::Policy& policy) const;
  absl::Duration CrawlDelay(const internal::Policy& policy) const;

  internal::SiteFile file;
  // Empty if the file could not be read.
  std::optional<web::RobotsTxt> rules;
  // As in `FetchOutcome`. A deferral is not cached.
  std::optional<absl::Time> deferred_until;
  bool no_such_host = false;
  // The attempt of the task that requested the file.
  uint32_t attempt = 0;
  absl::Time fetched_at;
};

// The robots.txt of each crawl and origin, requested once however many wait for it.
class RobotsCache {
 public:
  RobotsCache(EventLoop& loop, RequestSender& sender);

  // A file that could not be read is requested again for a higher `attempt`, or after some seconds.
  // `max_wait` is how long the request may wait for its host.
  Async<std::shared_ptr<const CachedRobotsTxt>> Get(const internal::Policy& policy,
                                                    const web::Url& url, uint32_t attempt,
                                                    absl::Duration max_wait);

 private:
  Async<CachedRobotsTxt> Fetch(const internal::Policy& policy, const web::Url& url,
                               absl::Duration max_wait);

  RequestSender& sender_;
  SharedCache<CachedRobotsTxt> cache_;
};

// The rule that decided, fit for a message.
std::string RuleText(const web::RobotsTxt::Verdict& verdict);

// The key under which a crawl caches what it knows of the origin of `url`.
std::string OriginKey(const internal::Policy& policy, const web::Url& url);

// The URL of `path` on the origin of `url`.
web::Url SiteFileUrl(const web::Url& url, absl::string_view path);

// The record of the file at `path`, given the response for it. Only a 2xx keeps its body.
internal::SiteFile ToSiteFile(const web::Url& url, absl::string_view path,
                              internal::HttpResponse response);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_POLITENESS_ROBOTS_CACHE_H_
