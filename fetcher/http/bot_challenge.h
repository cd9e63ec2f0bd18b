#ifndef PARALLAX_FETCHER_HTTP_BOT_CHALLENGE_H_
#define PARALLAX_FETCHER_HTTP_BOT_CHALLENGE_H_

#include "fetcher/http/download.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::fetcher {

// Whether a bot-protection service answered with a challenge in place of the page.
// `download`, unless null, holds its body.
bool IsBotChallenge(const internal::HttpResponse& response, const Download* download = nullptr);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_BOT_CHALLENGE_H_
