#include "fetcher/resources/cached_resource.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "web/http/header_values.h"
#include "web/http/media_type.h"

namespace parallax::fetcher {
namespace {

struct CacheControl {
  bool no_store = false;
  bool is_private = false;
  absl::Duration lifetime;
};

CacheControl ReadCacheControl(const Headers& headers, absl::Time now) {
  CacheControl control;
  // A date, as in Retry-After; a number there means that it has expired.
  if (const absl::string_view expires = HeaderValue(headers, "expires");
      absl::StrContains(expires, ':')) {
    control.lifetime = web::ParseRetryAfter(expires, now).value_or(absl::ZeroDuration());
  }
  bool no_cache = false;
  const std::string list = absl::AsciiStrToLower(HeaderList(headers, "cache-control"));
  for (absl::string_view directive : absl::StrSplit(list, ',')) {
    directive = absl::StripAsciiWhitespace(directive);
    control.no_store |= directive == "no-store";
    control.is_private |= absl::StartsWith(directive, "private");
    no_cache |= directive == "no-cache";
    if (int64_t seconds = 0;
        absl::ConsumePrefix(&directive, "max-age=") && absl::SimpleAtoi(directive, &seconds)) {
      control.lifetime = absl::Seconds(seconds);
    }
  }
  if (no_cache) control.lifetime = absl::ZeroDuration();
  return control;
}

bool IsScriptOrStyle(const internal::HttpResponse& response) {
  const std::string type = web::MediaTypeOf(HeaderValue(response.headers(), "content-type"));
  return response.status_code() == 200 &&
         (absl::EndsWith(type, "javascript") || absl::EndsWith(type, "ecmascript") ||
          type == "text/css" || type == "application/wasm");
}

bool IsSettled(const internal::HttpResponse& response) {
  const int status = response.status_code();
  return !response.truncated() && !response.bot_challenge() &&
         (status == 200 || status == 203 || status == 204 || IsRedirect(status) || status == 404 ||
          status == 410);
}

}  // namespace

std::optional<CachedResource> CachedResource::From(const Headers& request,
                                                   const internal::HttpResponse& response,
                                                   absl::Time now) {
  if (!IsSettled(response)) return std::nullopt;
  const CacheControl control = ReadCacheControl(response.headers(), now);
  const bool is_fresh = control.lifetime > absl::ZeroDuration();
  const bool is_code = IsScriptOrStyle(response);
  if (control.no_store || (!is_code && !is_fresh)) return std::nullopt;

  CachedResource cached;
  // Responses often vary on these with no Vary header. Public scripts and styles ignore cookies.
  std::string names = "authorization,range,";
  if (!is_code || !is_fresh || control.is_private) names += "cookie,";
  names += HeaderList(response.headers(), "vary");
  for (absl::string_view name : absl::StrSplit(names, ',', absl::SkipWhitespace())) {
    name = absl::StripAsciiWhitespace(name);
    if (name == "*") return std::nullopt;
    AddHeader(cached.varies_on, name, HeaderList(request, name));
  }
  cached.response = response;
  RemoveHeader(*cached.response.mutable_headers(), "set-cookie");
  cached.expires_at = is_code ? absl::InfiniteFuture() : now + control.lifetime;
  return cached;
}

std::optional<CachedResource> CachedResource::ForOneRender(const Headers& request,
                                                           const internal::HttpResponse& response,
                                                           absl::Time now) {
  constexpr absl::Duration kLifetime = absl::Minutes(5);
  if (!IsSettled(response)) return std::nullopt;
  CachedResource cached = {.response = response,
                           .varies_on = request,
                           .expires_at = now + kLifetime,
                           .serves_once = true};
  for (const absl::string_view name : {"authorization", "cookie", "range"}) {
    AddHeader(cached.varies_on, name, HeaderList(request, name));
  }
  return cached;
}

bool CachedResource::Answers(const Headers& request, absl::Time now) const {
  return now < expires_at && std::ranges::all_of(
                                 varies_on,
                                 [&](const internal::Header& header) {
                                   return HeaderList(request, header.name()) == header.value();
                                 });
}

}  // namespace parallax::fetcher
