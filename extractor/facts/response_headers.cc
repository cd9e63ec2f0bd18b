#include "extractor/facts/response_headers.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/text/utf8.h"
#include "web/http/header_values.h"
#include "web/url/url.h"

namespace parallax::extractor {
namespace {

// Those that are read here, the validators, and those that change what a page's scripts see or do.
constexpr absl::string_view kStoredHeaders[] = {
    "cache-control",
    "content-language",
    "content-security-policy",
    "content-security-policy-report-only",
    "content-type",
    "cross-origin-embedder-policy",
    "cross-origin-opener-policy",
    "etag",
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

template <typename Message>
struct JoinedHeader {
  absl::string_view name;
  bool (Message::*is_set)() const;
  std::string* (Message::*field)();
};

using Page = v1::PageObservation;
constexpr JoinedHeader<Page> kPageHeaders[] = {
    {"cache-control", &Page::has_cache_control, &Page::mutable_cache_control},
    {"content-type", &Page::has_content_type, &Page::mutable_content_type},
    {"link", &Page::has_link_header, &Page::mutable_link_header},
    {"vary", &Page::has_vary_header, &Page::mutable_vary_header},
    {"x-robots-tag", &Page::has_raw_x_robots_tag, &Page::mutable_raw_x_robots_tag},
};

using Security = v1::SecurityHeaders;
constexpr JoinedHeader<Security> kSecurityHeaders[] = {
    {"content-security-policy", &Security::has_content_security_policy,
     &Security::mutable_content_security_policy},
    {"content-security-policy-report-only", &Security::has_content_security_policy_report_only,
     &Security::mutable_content_security_policy_report_only},
    {"permissions-policy", &Security::has_permissions_policy,
     &Security::mutable_permissions_policy},
    {"strict-transport-security", &Security::has_strict_transport_security,
     &Security::mutable_strict_transport_security},
    {"x-content-type-options", &Security::has_x_content_type_options,
     &Security::mutable_x_content_type_options},
    {"x-frame-options", &Security::has_x_frame_options, &Security::mutable_x_frame_options},
};

template <typename Table, typename Message>
void Join(const Table& table, const internal::Header& header, Message& message) {
  for (const auto& [name, is_set, field] : table) {
    if (name != header.name()) continue;
    if ((message.*is_set)()) *(message.*field)() += ", ";
    *(message.*field)() += base::RepairUtf8(header.value());
  }
}

std::optional<std::string> Resolve(absl::string_view base, absl::string_view written) {
  const absl::StatusOr<web::Url> url = web::Url::Parse(base);
  if (!url.ok()) return std::nullopt;
  const std::optional<web::Url> resolved = url->Resolve(written);
  return resolved ? std::optional(resolved->href()) : std::nullopt;
}

void ObserveAlternates(absl::string_view link_header, v1::PageObservation& observation) {
  for (const web::HeaderLink& link : web::ParseLinkHeader(base::RepairUtf8(link_header))) {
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
  const std::optional<std::string> written = web::ParseRefresh(base::RepairUtf8(refresh_header));
  if (!written || observation.has_client_redirect()) return;
  std::optional<std::string> target = Resolve(observation.url(), *written);
  if (target && *target != observation.url()) observation.set_client_redirect(*std::move(target));
}

}  // namespace

void ObserveHeaders(const internal::HttpResponse& response, v1::PageObservation& observation) {
  v1::SecurityHeaders& security = *observation.mutable_security_headers();
  for (const internal::Header& header : response.headers()) {
    Join(kPageHeaders, header, observation);
    Join(kSecurityHeaders, header, security);
    if (header.name() == "link") ObserveAlternates(header.value(), observation);
    if (header.name() == "refresh") ObserveRefresh(header.value(), observation);
    if (header.name() == "x-robots-tag") {
      observation.add_x_robots_tag_lines(base::RepairUtf8(header.value()));
    }
  }
}

internal::StoredResponse ToStored(const internal::HttpResponse& response) {
  internal::StoredResponse stored;
  stored.set_status_code(response.status_code());
  for (const internal::Header& header : response.headers()) {
    if (absl::c_linear_search(kStoredHeaders, header.name())) *stored.add_headers() = header;
  }
  stored.set_http_version(response.http_version());
  stored.set_content_hash(response.content_hash());
  stored.set_truncated(response.truncated());
  return stored;
}

}  // namespace parallax::extractor
