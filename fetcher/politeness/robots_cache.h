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

// What an origin's robots.txt came to.
struct Robots {
  // What stands in for the answer, if Parallax may not request `url` or not yet.
  std::optional<Reply> Refusal(const internal::Policy& policy, const web::Url& url) const;
  // Whether that refusal is `robots-unreachable`.
  bool IsUnreachable(const internal::Policy& policy) const;
  absl::Duration CrawlDelay(const internal::Policy& policy) const;

  internal::SiteFile file;
  // Empty if the file could not be read.
  std::optional<web::RobotsTxt> rules;
  // As in `Reply`. A deferral is not cached.
  std::optional<absl::Time> deferred_until;
  bool no_such_host = false;
  // Of the task that asked for it.
  uint32_t attempt = 0;
  absl::Time fetched_at;
};

// The robots.txt of each crawl and origin, requested once however many wait for it.
class RobotsCache {
 public:
  RobotsCache(EventLoop& loop, Gateway& gateway);

  // One that could not be read is requested again for a higher `attempt`, or after some seconds.
  // `patience` is how long the request may wait for its host.
  Async<std::shared_ptr<const Robots>> Get(const internal::Policy& policy, const web::Url& url,
                                           uint32_t attempt, absl::Duration patience);

 private:
  Async<Robots> Fetch(const internal::Policy& policy, const web::Url& url, absl::Duration patience);

  Gateway& gateway_;
  SharedCache<Robots> cache_;
};

// The rule that decided, fit for a message.
std::string RuleText(const web::RobotsTxt::Verdict& verdict);

// The key under which a crawl caches what it knows of the origin of `url`.
std::string OriginKey(const internal::Policy& policy, const web::Url& url);

// The URL of `path` on the origin of `url`.
web::Url SiteFileUrl(const web::Url& url, absl::string_view path);

// That file, given the outcome of asking for it. Only a 2xx keeps its body.
internal::SiteFile ToSiteFile(const web::Url& url, absl::string_view path,
                              internal::HttpResponse response);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_POLITENESS_ROBOTS_CACHE_H_
