#include "extractor/facts/response_headers.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/text/utf8.h"
#include "runtime/facts/response_header.h"
#include "web/http/header_values.h"
#include "web/url/url.h"

namespace parallax::extractor {
namespace {

// The headers that checks read, the validators, and those that change what a page's scripts see or
// do. Observations and stored responses share this list, so that a 304 is observed like its 200.
// Any other header could hold a credential.
constexpr absl::string_view kRecordedHeaders[] = {
    "cache-control",
    "content-encoding",
    "content-language",
    "content-security-policy",
    "content-security-policy-report-only",
    "content-type",
    "cross-origin-embedder-policy",
    "cross-origin-opener-policy",
    "etag",
    "expires",
    "last-modified",
    "link",
    "permissions-policy",
    "referrer-policy",
    "refresh",
    "strict-transport-security",
    "vary",
    "x-content-type-options",
    "x-frame-options",
    "x-robots-tag",
};

// Fills in the fields that each hold one header.
void SetHeaderFields(v1::PageObservation& seen) {
  const auto header = [&](absl::string_view name) { return runtime::ResponseHeader(seen, name); };
  if (const auto value = header("cache-control")) seen.set_cache_control(*value);
  if (const auto value = header("content-type")) seen.set_content_type(*value);
  if (const auto value = header("link")) seen.set_link_header(*value);
  if (const auto value = header("vary")) seen.set_vary_header(*value);
  if (const auto value = header("x-robots-tag")) seen.set_raw_x_robots_tag(*value);

  v1::SecurityHeaders& security = *seen.mutable_security_headers();
  if (const auto value = header("content-security-policy")) {
    security.set_content_security_policy(*value);
  }
  if (const auto value = header("content-security-policy-report-only")) {
    security.set_content_security_policy_report_only(*value);
  }
  if (const auto value = header("permissions-policy")) {
    security.set_permissions_policy(*value);
  }
  if (const auto value = header("strict-transport-security")) {
    security.set_strict_transport_security(*value);
  }
  if (const auto value = header("x-content-type-options")) {
    security.set_x_content_type_options(*value);
  }
  if (const auto value = header("x-frame-options")) {
    security.set_x_frame_options(*value);
  }
}

std::optional<std::string> Resolve(absl::string_view base, absl::string_view written) {
  const absl::StatusOr<web::Url> url = web::Url::Parse(base);
  if (!url.ok()) return std::nullopt;
  const std::optional<web::Url> resolved = url->Resolve(written);
  return resolved ? std::optional(resolved->href()) : std::nullopt;
}

void ObserveAlternates(absl::string_view link_header, v1::PageObservation& observation) {
  for (const web::HeaderLink& link : web::ParseLinkHeader(link_header)) {
    if (!absl::c_linear_search(link.rel, "alternate")) continue;
    for (const std::string& lang : link.hreflang) {
      v1::HreflangAttribute& alternate = *observation.add_hreflang_attributes();
      alternate.set_lang(lang);
      alternate.set_href(Resolve(observation.url(), link.target).value_or(link.target));
      alternate.set_written_href(link.target);
      alternate.set_place(v1::PLACE_HTTP_HEADER);
    }
  }
}

void ObserveRefresh(absl::string_view refresh_header, v1::PageObservation& observation) {
  const std::optional<std::string> written = web::ParseRefresh(refresh_header);
  if (!written || observation.has_client_redirect()) return;
  std::optional<std::string> target = Resolve(observation.url(), *written);
  if (target && *target != observation.url()) observation.set_client_redirect(*std::move(target));
}

}  // namespace

void ObserveHeaders(const internal::HttpResponse& response, v1::PageObservation& observation) {
  for (const internal::Header& header : response.headers()) {
    if (!absl::c_linear_search(kRecordedHeaders, header.name())) continue;
    const std::string value = base::RepairUtf8(header.value());
    v1::ResponseHeader& recorded = *observation.add_response_headers();
    recorded.set_name(header.name());
    recorded.set_value(value);
    if (header.name() == "link") ObserveAlternates(value, observation);
    if (header.name() == "refresh") ObserveRefresh(value, observation);
    if (header.name() == "x-robots-tag") observation.add_x_robots_tag_lines(value);
  }
  SetHeaderFields(observation);
}

internal::StoredResponse ToStored(const internal::HttpResponse& response) {
  internal::StoredResponse stored;
  stored.set_status_code(response.status_code());
  for (const internal::Header& header : response.headers()) {
    if (absl::c_linear_search(kRecordedHeaders, header.name())) *stored.add_headers() = header;
  }
  stored.set_http_version(response.http_version());
  stored.set_content_hash(response.content_hash());
  stored.set_truncated(response.truncated());
  stored.set_body_dropped(response.body_dropped());
  if (response.has_length()) *stored.mutable_length() = response.length();
  stored.set_body_bytes(response.body().size());
  return stored;
}

}  // namespace parallax::extractor
