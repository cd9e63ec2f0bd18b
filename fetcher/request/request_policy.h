#ifndef PARALLAX_FETCHER_REQUEST_REQUEST_POLICY_H_
#define PARALLAX_FETCHER_REQUEST_REQUEST_POLICY_H_

#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "fetcher/http/headers.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/rpc/secret.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// What a crawl's policy does to its requests.

// Where `url` is really fetched from. Empty if no origin mapping applies.
std::optional<web::Url> ToPreview(const internal::Policy& policy, const web::Url& url);

// Whether the user's own headers may go to `url`, as it is reported.
bool GetsUserHeaders(const internal::Policy& policy, const web::Url& url);

// Adds the user's headers in place of any with the same name; cookies are joined.
absl::Status AddUserHeaders(const internal::Policy& policy, const runtime::Secret& secret,
                            Headers& headers);

// Adds `cookies` to the Cookie header.
void AddCookies(Headers& headers, absl::string_view cookies);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_REQUEST_POLICY_H_
