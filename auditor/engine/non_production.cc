#include "auditor/engine/non_production.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "web/url/address.h"

namespace parallax::auditor {
namespace {

// `pattern` is a host, a host with its port, or "*." and a domain.
bool IsStagingHost(absl::string_view host_and_port, absl::string_view pattern) {
  const absl::string_view host = WithoutPort(host_and_port);
  if (absl::StartsWith(pattern, "*.")) return absl::EndsWithIgnoreCase(host, pattern.substr(1));
  return absl::EqualsIgnoreCase(host, pattern) || absl::EqualsIgnoreCase(host_and_port, pattern);
}

}  // namespace

absl::string_view WithoutPort(absl::string_view host_and_port) {
  const size_t mark = host_and_port.find_last_of(":]");
  const bool has_port = mark != absl::string_view::npos && host_and_port[mark] == ':';
  return has_port ? host_and_port.substr(0, mark) : host_and_port;
}

bool IsNonProduction(absl::string_view host_and_port, const v1::AuditSettings& settings) {
  const absl::string_view host = absl::StripSuffix(WithoutPort(host_and_port), ".");
  if (host.empty()) return false;
  if (host == "localhost" || absl::EndsWith(host, ".localhost")) return true;
  if (host.back() == ']' || absl::ascii_isdigit(host.back())) {
    const std::optional<web::IpAddress> address = web::IpAddress::Parse(host);
    if (address && !address->IsPublic()) return true;
  }
  return std::ranges::any_of(settings.staging_hosts(), [&](const std::string& pattern) {
    return IsStagingHost(host_and_port, pattern);
  });
}

}  // namespace parallax::auditor
