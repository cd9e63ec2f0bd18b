#ifndef PARALLAX_FETCHER_RESOURCES_RESOURCE_FETCHER_H_
#define PARALLAX_FETCHER_RESOURCES_RESOURCE_FETCHER_H_

#include "base/thread_pool.h"
#include "fetcher/loop/async.h"
#include "fetcher/loop/event_loop.h"
#include "fetcher/loop/shared_cache.h"
#include "fetcher/politeness/robots_cache.h"
#include "fetcher/request/request_sender.h"
#include "fetcher/resources/cached_resource.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/rpc/resource_loader.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// Loads what rendering pages ask for, behind robots.txt and a cache for each crawl, and says
// whether what an earlier render was given has changed.
class ResourceFetcher {
 public:
  // Large bodies are hashed on `pool`.
  ResourceFetcher(EventLoop& loop, base::ThreadPool& pool, RequestSender& sender,
                  RobotsCache& robots);

  Async<> Load(internal::ResourceRequest request, runtime::ResourceLoader::Callbacks callbacks);

 private:
  Async<internal::ResourceResponse> Answer(const internal::ResourceRequest& request,
                                           const runtime::ResourceLoader::Callbacks& callbacks);
  Async<internal::ResourceResponse> Revalidate(const internal::ResourceRequest& request);
  Async<FetchOutcome> FetchThroughCache(const internal::ResourceRequest& request,
                                        const web::Url& url, const QueuedRequest& queued,
                                        bool headers_withheld);
  Async<FetchOutcome> Fetch(const internal::Policy& policy, const web::Url& url,
                            const QueuedRequest& queued);
  Async<> Hash(internal::HttpResponse& response);

  EventLoop& loop_;
  base::ThreadPool& pool_;
  RequestSender& sender_;
  RobotsCache& robots_;
  // An entry that answers nothing marks a URL whose load is not worth waiting for.
  SharedCache<CachedResource> cache_;
  // Whether an input of earlier renders is unchanged, so that a crawl asks once.
  SharedCache<bool> unchanged_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_RESOURCES_RESOURCE_FETCHER_H_
