#ifndef PARALLAX_COORDINATOR_FRONTIER_SCOPE_H_
#define PARALLAX_COORDINATOR_FRONTIER_SCOPE_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "parallax/internal/coordinator_store.pb.h"
#include "re2/re2.h"

namespace parallax::coordinator {

inline constexpr size_t kMaxUrlBytes = size_t{8} * 1024;

// The name of the site that a seed belongs to. Every `href` here is a `Url::href()`.
std::string SiteNameOf(absl::string_view href, v1::Scope scope);

// Whether a URL looks like part of an endless space: too long, too deep or repeating itself.
bool IsTrap(absl::string_view href);

// Which URLs belong to one site's crawl, as its seeds and their redirects have fixed it.
class Scope {
 public:
  Scope(v1::Scope kind, internal::ScopeRecord record);

  void AddSeed(absl::string_view href);
  // Takes back the directory that a seed has added, as it has turned out to be no page in it.
  void RemoveDirectoryOf(absl::string_view href);
  // Adds a seed that a sitemap or a feed lists, which earns its host no headers. False if there is
  // no room.
  bool AddListedSeed(absl::string_view href);
  // Adds where a seed led, if every hop was permanent or stayed in its domain. True if it did.
  bool FollowSeed(const v1::PageObservation& seed);

  // Whether a link to `href` is internal.
  bool HasHost(absl::string_view href) const;
  // The same, and with SCOPE_PREFIX below a seed's directory.
  bool Contains(absl::string_view href) const;

  const internal::ScopeRecord& record() const { return record_; }

 private:
  void Add(absl::string_view href);

  v1::Scope kind_;
  internal::ScopeRecord record_;
};

// A crawl's include and exclude patterns, which must be valid.
class UrlFilter {
 public:
  explicit UrlFilter(const v1::CrawlOptions& options);

  bool Allows(absl::string_view href) const;
  bool Excludes(absl::string_view href) const;

 private:
  std::vector<std::unique_ptr<RE2>> include_;
  std::vector<std::unique_ptr<RE2>> exclude_;
};

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_SCOPE_H_
