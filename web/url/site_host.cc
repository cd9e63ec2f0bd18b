#include "web/url/site_host.h"

#include <libpsl.h>

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace parallax::web {
namespace {

size_t AuthorityStart(absl::string_view href) {
  if (absl::StartsWith(href, "https://")) return 8;
  return absl::StartsWith(href, "http://") ? 7 : 0;
}

size_t PathStart(absl::string_view href) {
  return std::min(href.find('/', AuthorityStart(href)), href.size());
}

// A host whose last label is a number is always an IPv4 address.
bool IsAddress(absl::string_view host) {
  const absl::string_view last_label = host.substr(host.rfind('.') + 1);
  return absl::StartsWith(host, "[") ||
         std::all_of(last_label.begin(), last_label.end(), absl::ascii_isdigit);
}

}  // namespace

absl::string_view HostAndPort(absl::string_view href) {
  const absl::string_view authority = href.substr(0, PathStart(href)).substr(AuthorityStart(href));
  const size_t at = authority.find('@');
  return at == absl::string_view::npos ? authority : authority.substr(at + 1);
}

absl::string_view SiteHost(absl::string_view href) {
  const absl::string_view host = HostAndPort(href);
  const absl::string_view rest = absl::StripPrefix(host, "www.");
  // "www." can be the whole name.
  return rest.empty() || rest.front() == ':' ? host : rest;
}

absl::string_view PathAndQuery(absl::string_view href) { return href.substr(PathStart(href)); }

std::string OriginOf(absl::string_view href) {
  return absl::StrCat(href.substr(0, AuthorityStart(href)), HostAndPort(href));
}

std::string RegistrableDomain(absl::string_view href) {
  const absl::string_view host_and_port = HostAndPort(href);
  const std::string host(absl::StripSuffix(host_and_port.substr(0, host_and_port.find(':')), "."));
  // The built-in list, so that every process of a cluster gives the same answer.
  const char* domain =
      IsAddress(host) ? nullptr : psl_registrable_domain(psl_builtin(), host.c_str());
  return domain != nullptr ? std::string(domain) : std::string(SiteHost(href));
}

}  // namespace parallax::web
