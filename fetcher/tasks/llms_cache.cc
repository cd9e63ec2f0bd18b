#include "fetcher/tasks/llms_cache.h"

#include <cstddef>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "fetcher/politeness/host_pace.h"
#include "fetcher/politeness/robots_cache.h"
#include "fetcher/request/redirect_chain.h"
#include "fetcher/request/request_sender.h"
#include "runtime/facts/fetch_error.h"
#include "web/http/media_type.h"

namespace parallax::fetcher {
namespace {

constexpr absl::string_view kPath = "/llms.txt";
constexpr size_t kMaxFileBytes = 4096;
constexpr size_t kCacheBytes = size_t{16} << 20;
constexpr absl::Duration kMaxIdle = absl::Minutes(10);

std::optional<bool> IsPresent(const internal::SiteFile& file) {
  if (file.status_code() == 404 || file.status_code() == 410) return false;
  if (file.status_code() != 200) return std::nullopt;
  // Servers send Markdown as HTML, and their app shell as text.
  const absl::string_view text =
      absl::StripLeadingAsciiWhitespace(absl::StripPrefix(file.body(), "\xEF\xBB\xBF"));
  const bool is_page =
      web::LooksLikeHtml(file.body()) ||
      (web::IsHtml(file.content_type(), file.body()) && absl::StartsWith(text, "<"));
  return !is_page;
}

bool IsTransientFailure(const internal::SiteFile& file) {
  if (file.has_fetch_error()) return !runtime::IsBlocked(file.fetch_error_kind());
  return file.status_code() == 429 || file.status_code() >= 500;
}

}  // namespace

LlmsCache::LlmsCache(EventLoop& loop, RedirectFollower& follower)
    : follower_(follower), cache_(loop, kCacheBytes, kMaxIdle) {}

Async<std::shared_ptr<const CachedLlmsTxt>> LlmsCache::Get(const internal::Policy& policy,
                                                           const web::Url& url, uint32_t attempt) {
  const std::string key = OriginKey(policy, url);
  const absl::Time start_by = absl::Now() + MaxQueueWait(RequestPriority::kDocument);
  while (true) {
    std::shared_ptr<const CachedLlmsTxt> known = cache_.Find(key);
    if (known != nullptr && (attempt <= known->attempt || !IsTransientFailure(known->file)))
      co_return known;
    Signal* load = cache_.LoadOf(key);
    if (load == nullptr) break;
    co_await load->Wait();
  }

  const SharedCache<CachedLlmsTxt>::Loading loading(cache_, key);
  RedirectChain chain(SiteFileUrl(url, kPath));
  // A page that has just used the host has to outwait the crawl's own delay.
  const absl::Duration max_wait =
      start_by - absl::Now() + base::FromProto(policy.options().delay());
  ChainRequest request = {.queued = {.http = {.max_body_bytes = kMaxFileBytes},
                                     .priority = RequestPriority::kResource,
                                     .max_wait = max_wait},
                          .attempt = attempt};
  ChainEnd end = co_await follower_.Follow(policy, chain, std::move(request));
  const auto llms = std::make_shared<CachedLlmsTxt>();
  llms->file = ToSiteFile(url, kPath, std::move(end.response));
  llms->file.set_too_many_redirects(llms->file.fetch_error_kind() ==
                                    v1::FETCH_ERROR_KIND_REDIRECT_LOOP);
  llms->present = IsPresent(llms->file);
  llms->attempt = attempt;
  // A wait for some other host, after a redirect, counts as a failure of the file.
  if (chain.length() == 0) llms->deferred_until = end.deferred_until;
  if (!llms->deferred_until) cache_.Put(key, llms, llms->file.ByteSizeLong());
  co_return llms;
}

}  // namespace parallax::fetcher
