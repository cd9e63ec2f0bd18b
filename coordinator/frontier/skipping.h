#ifndef PARALLAX_COORDINATOR_FRONTIER_SKIPPING_H_
#define PARALLAX_COORDINATOR_FRONTIER_SKIPPING_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// A URL that the crawl has come across.
struct DiscoveredUrl {
  absl::string_view href;
  v1::Discovery discovery = v1::DISCOVERY_LINK;
  std::optional<uint32_t> depth;
  // Of a seed, the sitemap or feed that lists it.
  absl::string_view referrer;
  bool nofollow = false;
  // It would continue an endless calendar.
  bool is_trap = false;
};

// The values of `SkippedUrl.reason`.
inline constexpr absl::string_view kOutOfScope = "out-of-scope";
inline constexpr absl::string_view kExcluded = "excluded";
inline constexpr absl::string_view kNofollow = "nofollow";
inline constexpr absl::string_view kMaxDepth = "max-depth";
inline constexpr absl::string_view kMaxPages = "max-pages";
inline constexpr absl::string_view kQueryVariants = "query-variants";
inline constexpr absl::string_view kTrap = "trap";
inline constexpr absl::string_view kSignOut = "sign-out";

// Whether requesting `href` would end the session that the user's headers belong to.
bool SignsOut(absl::string_view href, const Site& site);

// Why the URL is not for this crawl, whatever else has been admitted; "" if it is.
absl::string_view SkipReason(const DiscoveredUrl& found, const Site& site);

// Records why a URL is left out, and takes that back.
void Skip(const DiscoveredUrl& found, const std::string& page_id, absl::string_view reason,
          Site& site, runtime::Step& step);
void Unskip(const std::string& page_id, Site& site, runtime::Step& step);

// Whether the URL has been skipped for signing out, perhaps by way of a redirect.
bool IsKnownToSignOut(const std::string& page_id, Site& site, runtime::Step& step);

// Counts a link against its path's allowance of queries, in which prefetches take no room from
// admitted URLs. False if it is used up.
bool TakeQueryVariant(absl::string_view href, bool is_prefetch, Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_SKIPPING_H_
