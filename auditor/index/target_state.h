#ifndef PARALLAX_AUDITOR_INDEX_TARGET_STATE_H_
#define PARALLAX_AUDITOR_INDEX_TARGET_STATE_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/indexed_page.h"

namespace parallax::auditor {

// Reasons for "not evaluated" that several checks give.
inline constexpr absl::string_view kTargetNotFetched = "the target was not fetched";
inline constexpr absl::string_view kListWasCut = "the page was too large to be read in full";
inline constexpr absl::string_view kScriptsNotRun = "some pages with scripts were not rendered";
inline constexpr absl::string_view kMayBeShell =
    "the page may be a shell for scripts that did not run";
inline constexpr absl::string_view kMixedFacts = "different versions of Parallax read the texts";

// Why an answer that `is_inconclusive`, or none at all, allows no verdict.
absl::string_view WhyInconclusive(const IndexedUrl& target);

// The same for a page that `has_failed`.
absl::string_view WhyFailed(const IndexedPage& page);

// "answers 404" for an answer that shows its URL to be broken, else "". Beyond 404 and 410, an
// error of another site's may be meant for crawlers alone.
std::string WhyBroken(const FinalAnswer& answer, bool loops);

// Whether `url` redirects permanently within the site. One that ends on another site counts clicks,
// or is meant as a short link.
bool HasMoved(UrlId url, const IndexedUrl& target);

// Whether a search engine can index a URL that a canonical, an hreflang or a sitemap names.
struct TargetState {
  enum Kind : uint8_t { kUsable, kUnknown, kUnusable, kRedirected, kCanonicalised };

  // A finding that starts with `subject`: a warning where the URL leads on to another.
  Fault ToFault(absl::string_view subject, const SiteAuditContext& site) const;

  Kind kind = kUsable;
  // "answers 404"; for `kUnknown`, the reason.
  std::string problem;
  // Where it redirects to, or its canonical.
  UrlId leads_to = 0;
  // The URL that is broken or noindex, if that is the problem.
  UrlId unusable_url = 0;
};

TargetState StateOf(UrlId url, const SiteAuditContext& site);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_TARGET_STATE_H_
