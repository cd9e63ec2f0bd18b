#include "extractor/render/request_waits.h"

#include <algorithm>

#include "absl/hash/hash.h"
#include "absl/strings/match.h"
#include "extractor/render/resource_rules.h"

namespace parallax::extractor {
namespace {

// Shares of the render timeout: how long streams, polls and third parties are waited for, and from
// when the last two are not waited for at all.
constexpr double kPatienceShare = 0.3;
constexpr double kHurryShare = 0.7;

// An event stream has said what it has to say on connecting when it falls silent for the first of
// these, or after the second.
constexpr absl::Duration kEventPause = absl::Milliseconds(500);
constexpr absl::Duration kEventWait = absl::Seconds(2);

}  // namespace

RequestProgress RequestWaits::Begin(const internal::ResourceRequest& request,
                                    v1::ResourceKind kind) const {
  // A poll changes its query from round to round, while a GraphQL client changes its body.
  const absl::string_view url = request.url();
  const size_t endpoint = absl::HashOf(url.substr(0, url.find('?')), request.body());
  return {.endpoint = endpoint,
          .question = absl::HashOf(url, request.body()),
          .is_poll = kind == v1::RESOURCE_KIND_DATA && polled_.contains(endpoint)};
}

void RequestWaits::OnAnswered(const RequestProgress& progress, absl::string_view body,
                              absl::Time at) {
  if (progress.started < at) waited_by_endpoint_[progress.endpoint] += at - progress.started;
  for (const size_t exchange : {progress.question, absl::HashOf(progress.endpoint, body)}) {
    if (!exchanges_.insert(exchange).second) polled_.insert(progress.endpoint);
  }
}

absl::Time RequestWaits::DueTime(const PageRequest& request,
                                 const RequestProgress& progress) const {
  const absl::Duration patience = timeout_ * kPatienceShare;
  const Stream stream = progress.begun ? StreamOf(progress.begun->response()) : Stream::kNone;
  if (!progress.is_poll && (request.wants_events || stream != Stream::kNone)) {
    const absl::Time due =
        progress.started + (request.wants_events ? std::min(patience, kEventWait) : patience);
    const bool has_event = progress.begun && stream == Stream::kEvents &&
                           absl::StrContains(progress.begun->response().body(), "data:");
    return has_event ? std::min(due, progress.grew_at + kEventPause) : due;
  }
  if (request.is_own() && !progress.is_poll) {
    return progress.begun && used_ >= timeout_ ? absl::InfinitePast() : progress.started + timeout_;
  }
  if (used_ >= timeout_ * kHurryShare) return progress.started;
  const auto waited = waited_by_endpoint_.find(progress.endpoint);
  return progress.started + patience -
         (waited == waited_by_endpoint_.end() ? absl::ZeroDuration() : waited->second);
}

}  // namespace parallax::extractor
