#ifndef PARALLAX_FETCHER_REQUEST_REQUEST_POLICY_H_
#define PARALLAX_FETCHER_REQUEST_REQUEST_POLICY_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "fetcher/http/headers.h"
#include "parallax/internal/fetch.pb.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// What a crawl's policy does to its requests.

// Where `url` is really fetched from. Empty if no origin mapping applies.
std::optional<web::Url> ToPreview(const internal::Policy& policy, const web::Url& url);

// Adds `cookies` to the Cookie header.
void AddCookies(Headers& headers, absl::string_view cookies);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_REQUEST_POLICY_H_
