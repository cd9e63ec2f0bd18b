#include "fetcher/politeness/robots_cache.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/text/utf8.h"
#include "fetcher/http/headers.h"
#include "fetcher/http/response_reader.h"
#include "fetcher/politeness/host_pace.h"
#include "fetcher/request/credential_policy.h"
#include "fetcher/request/redirect_chain.h"
#include "runtime/facts/fetch_error.h"
#include "web/robots/agents.h"
#include "web/url/site_host.h"

namespace parallax::fetcher {
namespace {

constexpr size_t kCacheBytes = size_t{64} << 20;
constexpr absl::Duration kMaxIdle = absl::Minutes(10);
constexpr int kMaxRedirects = 5;
constexpr size_t kMaxRuleBytes = 512;

bool IsCurrent(const CachedRobotsTxt& robots, const internal::Policy& policy, uint32_t attempt) {
  const absl::Duration age = absl::Now() - robots.fetched_at;
  // RFC 9309, section 2.4.
  if (robots.rules) return age < absl::Hours(24);
  // A crawl that ignores the file should not keep stopping to wait for it.
  return attempt <= robots.attempt &&
         age < (policy.options().ignore_robots() ? absl::Minutes(10) : absl::Seconds(10));
}

// RFC 9309, section 2.3.1.
std::optional<web::RobotsTxt> RulesOf(const internal::SiteFile& file) {
  const int status = file.status_code();
  if (file.has_fetch_error() || status == 429 || status >= 500) return std::nullopt;
  return web::RobotsTxt(status / 100 == 2 ? absl::string_view(file.body()) : "");
}

internal::HttpResponse FailureOf(const internal::SiteFile& file) {
  internal::HttpResponse response;
  runtime::CopyFetchError(file, response);
  return response;
}

std::string CauseOf(const internal::SiteFile& file) {
  return file.has_fetch_error() ? file.fetch_error() : absl::StrCat("HTTP ", file.status_code());
}

// See `SiteFile.certificate`.
bool IsCertificateOfFile(const internal::HttpResponse& response, const RedirectChain& chain,
                         const web::Url& file_url) {
  if (!response.has_certificate()) return false;
  return chain.length() == 0 ||
         (response.certificate().fault() != v1::CERTIFICATE_FAULT_UNSPECIFIED &&
          web::SiteHost(chain.url().href()) == web::SiteHost(file_url.href()));
}

}  // namespace

std::optional<FetchOutcome> CachedRobotsTxt::Refusal(const internal::Policy& policy,
                                                     const web::Url& url) const {
  if (deferred_until) return FetchOutcome{FailureOf(file), deferred_until};
  if (policy.options().ignore_robots()) return std::nullopt;
  if (IsUnreachable(policy)) {
    return FetchOutcome{
        .response = FailedResponse({v1::FETCH_ERROR_KIND_ROBOTS_UNREACHABLE,
                                    absl::StrCat(CauseOf(file), " (for ", file.url(), ")")}),
        .no_such_host = no_such_host};
  }
  if (!rules) return FetchOutcome{FailureOf(file)};
  const web::RobotsTxt::Verdict verdict = rules->Check(url.path_and_query(), web::kRobotsToken);
  if (verdict.allowed) return std::nullopt;
  return FetchOutcome{FailedResponse({v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS, RuleText(verdict)})};
}

bool CachedRobotsTxt::IsUnreachable(const internal::Policy& policy) const {
  return !rules && !deferred_until && !policy.options().ignore_robots() &&
         file.fetch_error_kind() != v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS;
}

absl::Duration CachedRobotsTxt::CrawlDelay(const internal::Policy& policy) const {
  if (policy.options().ignore_robots() || !rules) return absl::ZeroDuration();
  return std::min(rules->CrawlDelay(web::kRobotsToken).value_or(absl::ZeroDuration()),
                  HostPace::kMaxHold);
}

RobotsCache::RobotsCache(EventLoop& loop, RequestSender& sender)
    : sender_(sender), cache_(loop, kCacheBytes, kMaxIdle) {}

Async<std::shared_ptr<const CachedRobotsTxt>> RobotsCache::Get(const internal::Policy& policy,
                                                               const web::Url& url,
                                                               uint32_t attempt,
                                                               absl::Duration max_wait) {
  const std::string key = OriginKey(policy, url);
  const absl::Time start_by = absl::Now() + max_wait;
  while (true) {
    std::shared_ptr<const CachedRobotsTxt> known = cache_.Find(key);
    if (known != nullptr && IsCurrent(*known, policy, attempt)) co_return known;
    Signal* load = cache_.LoadOf(key);
    if (load == nullptr) break;
    co_await load->Wait();
  }

  const SharedCache<CachedRobotsTxt>::Loading loading(cache_, key);
  const auto robots =
      std::make_shared<CachedRobotsTxt>(co_await Fetch(policy, url, start_by - absl::Now()));
  if (robots->deferred_until) co_return robots;
  robots->attempt = attempt;
  // The parsed rules take about twice the room of their text.
  cache_.Put(key, robots, 3 * robots->file.ByteSizeLong());
  if (!robots->rules) {
    static const base::Counter unreachable("fetcher_robots_unreachable_total",
                                           "Requests for a robots.txt that could not be read.");
    unreachable.Add();
    base::Log(base::LogLevel::kInfo, "cannot read robots.txt",
              {{"url", robots->file.url()}, {"cause", CauseOf(robots->file)}});
  }
  co_return robots;
}

Async<CachedRobotsTxt> RobotsCache::Fetch(const internal::Policy& policy, const web::Url& url,
                                          absl::Duration max_wait) {
  RedirectChain chain(SiteFileUrl(url, "/robots.txt"));
  // One byte more lets the parser see that the limit cut its last line.
  QueuedRequest queued = {
      .http = {.max_body_bytes = web::RobotsTxt::kMaxBytes + 1, .wants_certificate = true},
      .priority = RequestPriority::kResource,
      .max_wait = max_wait};
  std::optional<v1::Certificate> certificate;
  while (true) {
    FetchOutcome outcome = co_await sender_.Send(policy, chain, queued);
    if (IsCertificateOfFile(outcome.response, chain, url)) {
      certificate = outcome.response.certificate();
    }
    std::optional<web::Url> target = RedirectTarget(chain.url(), outcome.response);
    if (target && chain.length() < kMaxRedirects) {
      chain.Advance(outcome.response, *std::move(target));
      queued.max_wait =
          MaxQueueWait(RequestPriority::kFollowUp) + base::FromProto(policy.options().delay());
      continue;
    }
    CachedRobotsTxt robots = {.file = ToSiteFile(url, "/robots.txt", std::move(outcome.response)),
                              .deferred_until = outcome.deferred_until,
                              .no_such_host = outcome.no_such_host && chain.length() == 0,
                              .fetched_at = absl::Now()};
    robots.file.set_too_many_redirects(target.has_value());
    if (certificate) *robots.file.mutable_certificate() = *std::move(certificate);
    robots.rules = RulesOf(robots.file);
    if (robots.file.body().size() > web::RobotsTxt::kMaxBytes) {
      robots.file.mutable_body()->resize(web::RobotsTxt::kMaxBytes);
      robots.file.set_truncated(true);
    }
    co_return robots;
  }
}

std::string RuleText(const web::RobotsTxt::Verdict& verdict) {
  return std::string(base::TruncateUtf8(base::RepairUtf8(verdict.rule), kMaxRuleBytes));
}

std::string OriginKey(const internal::Policy& policy, const web::Url& url) {
  // The user's headers can change the answer, and not all sites of a crawl send them to one host.
  return absl::StrCat(policy.project_id(), " ", policy.crawl_id(),
                      GetsUserHeaders(policy, url) ? " +" : " -", url.origin());
}

web::Url SiteFileUrl(const web::Url& url, absl::string_view path) {
  return url.Resolve(path).value_or(url);
}

internal::SiteFile ToSiteFile(const web::Url& url, absl::string_view path,
                              internal::HttpResponse response) {
  internal::SiteFile file;
  file.set_url(absl::StrCat(url.origin(), path));
  file.set_status_code(response.status_code());
  runtime::CopyFetchError(response, file);
  file.set_content_type(base::RepairUtf8(HeaderValue(response.headers(), "content-type")));
  if (response.status_code() / 100 == 2) {
    file.set_body(std::move(*response.mutable_body()));
    file.set_truncated(response.truncated());
  }
  return file;
}

}  // namespace parallax::fetcher
