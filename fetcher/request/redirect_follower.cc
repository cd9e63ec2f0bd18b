#include "fetcher/request/redirect_follower.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "fetcher/http/response_reader.h"
#include "fetcher/politeness/host_pace.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::fetcher {
namespace {

constexpr int kMaxRedirects = 10;

}  // namespace

Async<ChainEnd> RedirectFollower::Follow(const internal::Policy& policy, RedirectChain& chain,
                                         ChainRequest trip) {
  while (true) {
    if (chain.length() > 0 && trip.call.turn == Turn::kDocument) {
      trip.call.turn = Turn::kFollowUp;
      trip.call.patience = PatienceOf(Turn::kFollowUp) + base::FromProto(policy.options().delay());
    }
    ChainEnd arrival = co_await Visit(policy, chain, trip);
    std::optional<web::Url> target = RedirectTarget(chain.url(), arrival.response);
    if (target && chain.length() >= kMaxRedirects) {
      arrival.response = FailedResponse({v1::FETCH_ERROR_KIND_REDIRECT_LOOP,
                                         absl::StrCat("no end within ", kMaxRedirects, " hops")});
      target.reset();
    }
    if (!target) {
      chain.Conclude(arrival.response);
      co_return arrival;
    }
    const bool leaves = trip.stay_in_domain && web::RegistrableDomain(target->href()) !=
                                                   web::RegistrableDomain(chain.url().href());
    chain.Advance(arrival.response, *std::move(target));
    if (leaves) co_return ChainEnd{.left_domain = true};
  }
}

Async<ChainEnd> RedirectFollower::Visit(const internal::Policy& policy, RedirectChain& chain,
                                        const ChainRequest& trip) {
  std::shared_ptr<const Robots> robots =
      co_await robots_.Get(policy, chain.url(), trip.attempt, trip.call.patience);
  Reply reply;
  if (std::optional<Reply> refusal = robots->Refusal(policy, chain.url())) {
    reply = *std::move(refusal);
  } else if (!trip.dry_run) {
    Call call = trip.call;
    call.crawl_delay = robots->CrawlDelay(policy);
    if (chain.length() == 0) call.request.headers.MergeFrom(trip.validators);
    reply = co_await gateway_.Send(policy, chain, call);
  }
  co_return ChainEnd{std::move(reply), std::move(robots)};
}

}  // namespace parallax::fetcher
