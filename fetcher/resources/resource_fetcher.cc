#include "fetcher/resources/resource_fetcher.h"

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/ids.h"
#include "base/log.h"
#include "base/metrics.h"
#include "fetcher/http/headers.h"
#include "fetcher/http/response_reader.h"
#include "fetcher/politeness/host_pace.h"
#include "fetcher/request/credential_policy.h"
#include "fetcher/request/redirect_chain.h"
#include "fetcher/resources/resource_probe.h"
#include "runtime/blobs/body_budget.h"
#include "runtime/facts/response_digest.h"
#include "web/http/page_method.h"

namespace parallax::fetcher {
namespace {

constexpr absl::Duration kMaxIdle = absl::Minutes(5);
// Another page's request for the same URL may be a long poll.
constexpr absl::Duration kMaxSharedWait = absl::Seconds(5);
constexpr size_t kVerdictBytes = size_t{8} << 20;
constexpr absl::Duration kMaxVerdictIdle = absl::Hours(1);
constexpr size_t kMaxBytesHashedInPlace = size_t{64} << 10;

// They belong to the connection, which is ours.
constexpr absl::string_view kConnectionHeaders[] = {
    "host", "content-length", "connection", "transfer-encoding", "upgrade", "te", "expect"};

void CountResource(absl::string_view source) {
  static const base::Counter resources(
      "fetcher_resources_total", "Render resources, by where the answer came from.", "source");
  resources.Add(source);
}

QueuedRequest QueuedRequestFor(const internal::ResourceRequest& request,
                               const std::function<void()>& started) {
  QueuedRequest queued = {
      .http = {.method = request.method().empty() ? "GET" : request.method(),
               .headers = request.headers(),
               .body = request.body(),
               .max_body_bytes = kMaxBodyBytes},
      .priority = RequestPriority::kResource,
      .started = started,
      .initiator = request.from_foreign_frame() ? Initiator::kForeignFrame : Initiator::kPage};
  for (const absl::string_view name : kConnectionHeaders) RemoveHeader(queued.http.headers, name);
  return queued;
}

// The same for all pages of a crawl that made this request and got this answer.
std::string VerdictKey(const internal::ResourceRequest& request) {
  internal::RenderInput input = request.revalidate();
  input.clear_validators();
  RemoveHeader(*input.mutable_headers(), "referer");
  const internal::Policy& policy = request.policy();
  return base::MakeId(
      {policy.project_id(), policy.crawl_id(), policy.site_id(), input.SerializeAsString()});
}

bool IsUnchanged(const internal::RenderInput& input, const internal::ResourceResponse& answer) {
  return !answer.lost_to_us() && answer.blocked_for_googlebot() == input.blocked_for_googlebot() &&
         ((answer.response().status_code() == 304 && !input.validators().empty()) ||
          runtime::ResponseDigest(answer) == input.digest());
}

}  // namespace

ResourceFetcher::ResourceFetcher(EventLoop& loop, base::ThreadPool& pool, RequestSender& sender,
                                 RobotsCache& robots)
    : loop_(loop),
      pool_(pool),
      sender_(sender),
      robots_(robots),
      cache_(loop, runtime::BodyBudget::kCacheBytes, kMaxIdle),
      unchanged_(loop, kVerdictBytes, kMaxVerdictIdle) {}

Async<> ResourceFetcher::Load(internal::ResourceRequest request,
                              runtime::ResourceLoader::Callbacks callbacks) {
  if (request.has_revalidate()) {
    callbacks.finished(co_await Revalidate(request));
    co_return;
  }
  internal::ResourceResponse answer = co_await Answer(request, callbacks);
  answer.mutable_response()->set_url(request.url());
  if (answer.lost_to_us()) {
    CountResource("lost");
    base::Log(base::LogLevel::kInfo, "a render resource found no room at its host",
              {{"url", request.url()}});
  }
  callbacks.finished(std::move(answer));
}

Async<internal::ResourceResponse> ResourceFetcher::Revalidate(
    const internal::ResourceRequest& request) {
  const std::string key = VerdictKey(request);
  internal::ResourceResponse verdict;
  while (Signal* load = unchanged_.LoadOf(key)) co_await load->Wait(absl::InfiniteFuture());
  if (const std::shared_ptr<const bool> known = unchanged_.Find(key)) {
    verdict.set_unchanged(*known);
    co_return verdict;
  }
  const SharedCache<bool>::Loading loading(unchanged_, key);
  const runtime::ResourceLoader::Callbacks unwatched;
  internal::ResourceResponse answer = co_await Answer(request, unwatched);
  verdict.set_unchanged(IsUnchanged(request.revalidate(), answer));
  if (answer.has_probe()) *verdict.mutable_probe() = std::move(*answer.mutable_probe());
  unchanged_.Put(key, std::make_shared<bool>(verdict.unchanged()), 0);
  co_return verdict;
}

Async<internal::ResourceResponse> ResourceFetcher::Answer(
    const internal::ResourceRequest& request, const runtime::ResourceLoader::Callbacks& callbacks) {
  internal::ResourceResponse answer;
  const absl::StatusOr<web::Url> url = web::Url::Parse(request.url());
  if (!url.ok()) {
    *answer.mutable_response() =
        FailedResponse({v1::FETCH_ERROR_KIND_PROTOCOL, std::string(url.status().message())});
    co_return answer;
  }
  const internal::Policy& policy = request.policy();
  QueuedRequest queued = QueuedRequestFor(request, callbacks.started);
  if (!web::PageMaySend(queued.http.method)) {
    *answer.mutable_response() =
        FailedResponse({v1::FETCH_ERROR_KIND_INTERNAL, "a page may not send this method"});
    co_return answer;
  }
  const std::shared_ptr<const CachedRobotsTxt> robots =
      co_await robots_.Get(policy, *url, /*attempt=*/0, queued.max_wait);
  answer.set_blocked_for_googlebot(
      robots->rules && !robots->rules->Check(url->path_and_query(), "Googlebot").allowed);
  answer.set_headers_withheld(sender_.WithholdsCredentials(policy, RedirectChain(*url), queued));
  if (callbacks.progressed) {
    queued.http.progressed = [&](internal::HttpResponse part) {
      internal::ResourceResponse so_far = answer;
      *so_far.mutable_response() = std::move(part);
      callbacks.progressed(std::move(so_far));
    };
  }

  FetchOutcome outcome;
  if (std::optional<FetchOutcome> refusal = robots->Refusal(policy, *url)) {
    outcome = *std::move(refusal);
  } else if (queued.http.method == "GET" &&
             !absl::StrContains(HeaderValue(request.headers(), "accept"), "text/event-stream")) {
    const absl::Time asked_at = absl::Now();
    outcome = co_await FetchThroughCache(request, *url, queued, answer.headers_withheld());
    const bool is_new = base::FromProto(outcome.response.fetched_at()) >= asked_at;
    if (is_new && !answer.headers_withheld()) {
      if (auto probe = ProbeOfRenderRequest(request, outcome.response)) {
        AddGoogleVerdicts(robots->rules, *url, *probe);
        *answer.mutable_probe() = *std::move(probe);
      }
    }
  } else {
    outcome = co_await Fetch(policy, *url, queued);
  }
  answer.set_lost_to_us(outcome.deferred_until.has_value());
  *answer.mutable_response() = std::move(outcome.response);
  co_return answer;
}

Async<FetchOutcome> ResourceFetcher::FetchThroughCache(const internal::ResourceRequest& request,
                                                       const web::Url& url,
                                                       const QueuedRequest& queued,
                                                       bool headers_withheld) {
  const internal::Policy& policy = request.policy();
  const Headers& headers = queued.http.headers;
  // CORS headers often echo the Origin without a Vary.
  const std::string key =
      absl::StrCat(OriginKey(policy, url), url.path_and_query(), " ",
                   HeaderValue(headers, "origin"), headers_withheld ? " -" : "");
  std::shared_ptr<const CachedResource> known = cache_.Find(key);
  // A load that ends in a 304 leaves no entry, and another may take its place.
  const absl::Time give_up = absl::Now() + kMaxSharedWait;
  while (known == nullptr && cache_.LoadOf(key) != nullptr && absl::Now() < give_up) {
    co_await cache_.LoadOf(key)->Wait(give_up);
    known = cache_.Find(key);
  }
  if (known != nullptr && known->Answers(headers, absl::Now())) {
    CountResource("cache");
    if (known->serves_once && !request.has_revalidate()) {
      cache_.Put(key, std::make_shared<CachedResource>(), 0);
    }
    co_return FetchOutcome{known->response};
  }

  std::optional<SharedCache<CachedResource>::Loading> loading;
  if (cache_.LoadOf(key) == nullptr) loading.emplace(cache_, key);
  QueuedRequest conditional = queued;
  conditional.http.headers.MergeFrom(ValidatorsOf(request.revalidate().validators()));
  FetchOutcome outcome = co_await Fetch(policy, url, conditional);
  if (outcome.response.status_code() == 304) co_return outcome;
  std::optional<CachedResource> kept = CachedResource::From(headers, outcome.response, absl::Now());
  if (!kept && request.has_revalidate()) {
    kept = CachedResource::ForOneRender(headers, outcome.response, absl::Now());
  }
  const auto entry = std::make_shared<CachedResource>(std::move(kept).value_or(CachedResource()));
  cache_.Put(key, entry,
             entry->response.SpaceUsedLong() + entry->varies_on.SpaceUsedExcludingSelfLong());
  co_return outcome;
}

Async<FetchOutcome> ResourceFetcher::Fetch(const internal::Policy& policy, const web::Url& url,
                                           const QueuedRequest& queued) {
  RedirectChain chain(url);
  FetchOutcome outcome = co_await sender_.Send(policy, chain, queued);
  if (!outcome.deferred_until) CountResource("request");
  if (!outcome.response.has_fetch_error()) co_await Hash(outcome.response);
  co_return outcome;
}

Async<> ResourceFetcher::Hash(internal::HttpResponse& response) {
  if (response.body().size() <= kMaxBytesHashedInPlace) {
    response.set_content_hash(base::Sha256Hex(response.body()));
    co_return;
  }
  const auto body = std::make_shared<std::string>(std::move(*response.mutable_body()));
  const std::optional<std::string> hash = co_await RunOffLoop<std::string>(
      loop_, pool_.executor(), [body] { return base::Sha256Hex(*body); });
  response.set_content_hash(hash.value_or(""));
  response.set_body(std::move(*body));
}

}  // namespace parallax::fetcher
