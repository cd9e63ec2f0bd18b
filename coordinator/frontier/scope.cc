#include "coordinator/frontier/scope.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "web/url/site_host.h"

namespace parallax::coordinator {
namespace {

constexpr size_t kMaxSegments = 32;
constexpr int kMaxRepeats = 5;
// Redirects add no more than this: every link is compared with each.
constexpr int kMaxHosts = 256;
// A scope is one record. Beyond this, listed seeds bring in their whole host.
constexpr int kMaxListedPrefixes = 4096;

absl::string_view PathOf(absl::string_view href) {
  const absl::string_view rest = web::PathAndQuery(href);
  return rest.substr(0, rest.find('?'));
}

std::string DirectoryOf(absl::string_view href) {
  const absl::string_view path = PathOf(href);
  return absl::StrCat(web::SiteHost(href), path.substr(0, path.rfind('/') + 1));
}

// `host` may have a port. A domain has one only where it is an address or a single label.
bool IsInDomain(absl::string_view host, absl::string_view domain) {
  if (host == domain) return true;
  if (!absl::StrContains(domain, '.') || absl::ascii_isdigit(domain.back())) return false;
  host = host.substr(0, host.find(':'));
  return absl::ConsumeSuffix(&host, domain) && (host.empty() || host.back() == '.');
}

bool StaysWithSeed(const v1::PageObservation& seed) {
  const auto& hops = seed.redirect_chain();
  for (int i = 0; i < hops.size(); ++i) {
    const std::string& target = i + 1 < hops.size() ? hops[i + 1].url() : seed.url();
    const bool permanent = hops[i].status_code() == 301 || hops[i].status_code() == 308;
    if (!permanent && web::RegistrableDomain(target) != web::RegistrableDomain(hops[i].url()))
      return false;
  }
  return true;
}

bool AnyMatches(const std::vector<std::unique_ptr<RE2>>& patterns, absl::string_view href) {
  return std::ranges::any_of(patterns, [href](const std::unique_ptr<RE2>& pattern) {
    return RE2::PartialMatch(re2::StringPiece(href.data(), href.size()), *pattern);
  });
}

}  // namespace

std::string SiteNameOf(absl::string_view href, v1::Scope scope) {
  return scope == v1::SCOPE_DOMAIN ? web::RegistrableDomain(href)
                                   : std::string(web::SiteHost(href));
}

bool IsTrap(absl::string_view href) {
  if (href.size() > kMaxUrlBytes) return true;
  std::array<absl::string_view, kMaxSegments> segments;
  size_t count = 0;
  absl::string_view path = PathOf(href).substr(1);
  absl::ConsumeSuffix(&path, "/");
  for (const absl::string_view segment : absl::StrSplit(path, '/')) {
    if (count == kMaxSegments) return true;
    if (std::count(segments.begin(), segments.begin() + count, segment) == kMaxRepeats) return true;
    segments[count++] = segment;
  }
  return false;
}

Scope::Scope(v1::Scope kind, internal::ScopeRecord record)
    : kind_(kind), record_(std::move(record)) {}

void Scope::AddSeed(absl::string_view href) {
  Add(href);
  const bool https = absl::StartsWith(href, "https:");
  auto [entry, is_new] =
      record_.mutable_seed_hosts()->insert({std::string(web::SiteHost(href)), https});
  entry->second = entry->second && https;
}

void Scope::RemoveDirectoryOf(absl::string_view href) {
  auto& prefixes = *record_.mutable_prefixes();
  const auto directory = prefixes.find(DirectoryOf(href));
  if (directory != prefixes.end() && --directory->second == 0) prefixes.erase(directory);
}

bool Scope::AddListedSeed(absl::string_view href) {
  if (record_.hosts_size() >= kMaxHosts && !HasHost(href)) return false;
  if (record_.prefixes_size() < kMaxListedPrefixes) {
    Add(href);
  } else if (!Contains(href)) {
    Add(web::OriginOf(href) + "/");
  }
  return true;
}

bool Scope::FollowSeed(const v1::PageObservation& seed) {
  if (seed.url() == seed.requested_url() || !StaysWithSeed(seed)) return false;
  if (record_.hosts_size() >= kMaxHosts && !HasHost(seed.url())) return false;
  // The seed "/docs" has turned out to mean the directory "/docs/", not a file in "/".
  if (kind_ == v1::SCOPE_PREFIX &&
      PathOf(seed.url()) == absl::StrCat(PathOf(seed.requested_url()), "/")) {
    RemoveDirectoryOf(seed.requested_url());
  }
  Add(seed.url());
  return true;
}

void Scope::Add(absl::string_view href) {
  if (!HasHost(href)) record_.add_hosts(SiteNameOf(href, kind_));
  if (kind_ == v1::SCOPE_PREFIX) ++(*record_.mutable_prefixes())[DirectoryOf(href)];
}

bool Scope::HasHost(absl::string_view href) const {
  const absl::string_view host = web::SiteHost(href);
  return std::ranges::any_of(record_.hosts(), [&](const std::string& known) {
    return kind_ == v1::SCOPE_DOMAIN ? IsInDomain(host, known) : host == known;
  });
}

bool Scope::Contains(absl::string_view href) const {
  if (kind_ != v1::SCOPE_PREFIX) return HasHost(href);
  std::string directory = DirectoryOf(href);
  while (!record_.prefixes().contains(directory)) {
    const size_t slash = directory.rfind('/', directory.size() - 2);
    if (slash == std::string::npos) return false;
    directory.resize(slash + 1);
  }
  return true;
}

UrlFilter::UrlFilter(const v1::CrawlOptions& options) {
  for (const std::string& text : options.include()) include_.push_back(std::make_unique<RE2>(text));
  for (const std::string& text : options.exclude()) exclude_.push_back(std::make_unique<RE2>(text));
}

bool UrlFilter::Allows(absl::string_view href) const {
  return !Excludes(href) && (include_.empty() || AnyMatches(include_, href));
}

bool UrlFilter::Excludes(absl::string_view href) const { return AnyMatches(exclude_, href); }

}  // namespace parallax::coordinator
