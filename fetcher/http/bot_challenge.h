#ifndef PARALLAX_FETCHER_HTTP_BOT_CHALLENGE_H_
#define PARALLAX_FETCHER_HTTP_BOT_CHALLENGE_H_

#include "parallax/internal/fetch.pb.h"

namespace parallax::fetcher {

// Whether a bot-protection service answered with a challenge in place of the page.
bool IsBotChallenge(const internal::HttpResponse& response);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_BOT_CHALLENGE_H_
