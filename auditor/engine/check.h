#ifndef PARALLAX_AUDITOR_ENGINE_CHECK_H_
#define PARALLAX_AUDITOR_ENGINE_CHECK_H_

#include <functional>
#include <memory>
#include <vector>

#include "absl/strings/string_view.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::internal {
class OriginFiles;
class SitemapChunk;
}  // namespace parallax::internal

namespace parallax::auditor {

class AuditedPage;
class Reporter;
class SiteAnalysis;
struct SiteFacts;

inline constexpr v1::Severity kError = v1::SEVERITY_ERROR;
inline constexpr v1::Severity kWarning = v1::SEVERITY_WARNING;
inline constexpr v1::Severity kNotice = v1::SEVERITY_NOTICE;

// A number in a rule that the settings can change.
struct Threshold {
  absl::string_view name;
  double value = 0;
};

// A check's description and its rule. The rules here run as data arrives; a check that needs the
// whole site is run by a `SiteAnalysis`.
struct Check {
  absl::string_view id;
  v1::Severity severity = kNotice;
  // Set for a whole file of checks by `AllChecks`.
  absl::string_view category;
  absl::string_view summary;
  absl::string_view why;
  absl::string_view fix;
  std::vector<Threshold> thresholds;

  // Whether `page` or `request` is to run. Where the check applies but cannot be judged, it says
  // why to the reporter. Null for always.
  bool (*when)(const AuditedPage&, Reporter&) = nullptr;
  // Once for each final URL on the site. It must not read how the crawl came there: the requested
  // URL, the redirect chain, the depth or the discovery.
  void (*page)(const AuditedPage&, Reporter&) = nullptr;
  // For every observation, and reported on its requested URL.
  void (*request)(const AuditedPage&, Reporter&) = nullptr;
  // For each origin's robots.txt and llms.txt, and for the last chunk of each sitemap file.
  void (*origin_files)(const internal::OriginFiles&, Reporter&) = nullptr;
  void (*sitemap)(const internal::SitemapChunk&, Reporter&) = nullptr;
  // For every chunk of a sitemap file, and reported on the file.
  void (*sitemap_entries)(const internal::SitemapChunk&, Reporter&) = nullptr;
};

// Everything that an auditor runs.
struct CheckTable {
  std::vector<Check> checks;
  // Each may give null for a site where it has nothing to do. The facts outlive the analysis.
  std::vector<std::function<std::unique_ptr<SiteAnalysis>(const SiteFacts&)>> analyses;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_CHECK_H_
