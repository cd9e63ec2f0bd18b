#ifndef PARALLAX_FETCHER_REQUEST_CREDENTIAL_POLICY_H_
#define PARALLAX_FETCHER_REQUEST_CREDENTIAL_POLICY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "fetcher/http/headers.h"
#include "fetcher/request/redirect_chain.h"
#include "parallax/internal/fetch.pb.h"
#include "web/http/credentials.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// Where the user's credentials may go. Their host decides whether a request is entitled to them,
// and its cause whether it is trusted with them.

// Who wants a request made.
enum class Initiator : uint8_t {
  // For a URL that the coordinator admitted, or a site file.
  kCrawler,
  // A rendering page: its markup, scripts, workers and frames of its own origin.
  kPage,
  kForeignFrame,
};

// Whether `url`, as it is reported, is on a host that gets the user's headers.
bool GetsUserHeaders(const internal::Policy& policy, const web::Url& url);

// The "Name: value" lines of `credentials` that are meant for the host of `url`, as it is reported.
std::vector<std::string> HeadersMeantFor(const internal::Policy& policy,
                                         const web::Credentials& credentials, const web::Url& url);

// Whether the chain's next request may carry those. It may not where it could change something in
// the user's name, or give the credentials away.
bool MayCarryCredentials(const internal::Policy& policy, const RedirectChain& chain,
                         Initiator initiator, absl::string_view method);

// Adds `lines` in place of any headers with the same names; cookies are joined.
void AddUserHeaders(const std::vector<std::string>& lines, Headers& headers);

// Removes the cookies that have the name of one in `lines`. A site that renews the user's session
// cookie has handed it to the page, whose requests would carry it all the same.
void RemoveUserCookies(const std::vector<std::string>& lines, Headers& headers);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_CREDENTIAL_POLICY_H_
