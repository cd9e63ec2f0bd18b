#ifndef PARALLAX_EXPORT_PAGES_SITEMAP_FILES_H_
#define PARALLAX_EXPORT_PAGES_SITEMAP_FILES_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "base/draft_file.h"

namespace parallax::exports {

// The protocol's limits for one file.
struct SitemapLimits {
  size_t urls = 50'000;
  size_t bytes = size_t{50} << 20;
};

// Fills one sitemap after another. None appears before `Commit`.
class SitemapFiles {
 public:
  explicit SitemapFiles(std::filesystem::path path, SitemapLimits limits = {})
      : path_(std::move(path)), limits_(limits) {}

  absl::Status Add(const std::string& url, std::optional<absl::Time> modified);

  // Returns the number of parts, which the index says are served at `base_url`; 0 for one file.
  absl::StatusOr<uint64_t> Commit(const std::string& base_url);

 private:
  std::string NameOfPart(size_t number) const;
  absl::Status EndPart();
  absl::Status DraftIndex(const std::string& base_url);
  absl::Status Draft(const std::filesystem::path& path, absl::string_view root);

  const std::filesystem::path path_;
  const SitemapLimits limits_;
  // Those of the file that is being filled.
  std::string entries_;
  size_t count_ = 0;
  std::vector<std::unique_ptr<base::DraftFile>> drafts_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_PAGES_SITEMAP_FILES_H_
