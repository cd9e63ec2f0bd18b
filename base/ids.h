#ifndef PARALLAX_BASE_IDS_H_
#define PARALLAX_BASE_IDS_H_

#include <cstdint>
#include <initializer_list>
#include <string>

#include "absl/strings/string_view.h"

namespace parallax::base {

// Lower-case hex SHA-256.
std::string Sha256Hex(absl::string_view bytes);

// The first `digits` hex digits of a hash of `parts`. Stored data depends on it never changing.
std::string MakeId(std::initializer_list<absl::string_view> parts, int digits = 32);
// Its first 16 digits as a number.
uint64_t MakeNumericId(std::initializer_list<absl::string_view> parts);

inline constexpr int kSiteIdDigits = 16;
inline constexpr int kPageIdDigits = 40;

std::string SiteId(absl::string_view project, absl::string_view site_name);

// Starts with `site_id`, so a page's id is enough to find its shard.
std::string PageId(absl::string_view site_id, absl::string_view url);

// The `Record::route` of a site id, a project, a domain or a URL. It never changes either.
uint64_t RouteOf(absl::string_view name);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_IDS_H_
