#ifndef PARALLAX_FETCHER_RESOURCES_CACHED_RESOURCE_H_
#define PARALLAX_FETCHER_RESOURCES_CACHED_RESOURCE_H_

#include <optional>

#include "absl/time/time.h"
#include "fetcher/http/headers.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::fetcher {

// The response to a GET, cached for other pages of the crawl.
struct CachedResource {
  // Scripts and stylesheets are kept for the whole crawl, anything else for as long as its headers
  // say. Empty for no-store, an error, or a response with no lifetime.
  static std::optional<CachedResource> From(const Headers& request,
                                            const internal::HttpResponse& response, absl::Time now);

  // The answer to a revalidation, for the render that is about to make the same request.
  static std::optional<CachedResource> ForOneRender(const Headers& request,
                                                    const internal::HttpResponse& response,
                                                    absl::Time now);

  bool Answers(const Headers& request, absl::Time now) const;

  // Without Set-Cookie, unless it serves once.
  internal::HttpResponse response;
  // The request headers that the answer may depend on, with the values that they had.
  Headers varies_on;
  absl::Time expires_at = absl::InfinitePast();
  bool serves_once = false;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_RESOURCES_CACHED_RESOURCE_H_
