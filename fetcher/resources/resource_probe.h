#ifndef PARALLAX_FETCHER_RESOURCES_RESOURCE_PROBE_H_
#define PARALLAX_FETCHER_RESOURCES_RESOURCE_PROBE_H_

#include <optional>

#include "fetcher/http/download.h"
#include "fetcher/http/http_client.h"
#include "parallax/internal/fetch.pb.h"
#include "web/robots/robots_txt.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// Makes `request` ask for a resource of this kind, and for no more of it than the checks need.
void AskForResource(v1::ResourceKind kind, HttpRequest& request);

// Adds to `probe`, which has its URL and request, what the checks need of the final response.
// `download` is that response's, and null if it has no body.
void DescribeResource(const internal::Policy& policy, const internal::HttpResponse& response,
                      const Download* download, internal::Probe& probe);

// The earlier answer, which the server has just confirmed with this 304.
internal::Probe Confirmed(internal::Probe earlier, const internal::HttpResponse& not_modified);

// Says whether Google's crawlers may fetch `url`, or with no rules that this is not known.
void AddGoogleVerdicts(const std::optional<web::RobotsTxt>& rules, const web::Url& url,
                       internal::Probe& probe);

// What a request of our own would have found, if the answer to a render's request settles that.
std::optional<internal::Probe> ProbeOfRenderRequest(const internal::ResourceRequest& request,
                                                    const internal::HttpResponse& response);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_RESOURCES_RESOURCE_PROBE_H_
