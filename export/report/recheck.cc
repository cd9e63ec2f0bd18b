#include "export/report/recheck.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "re2/re2.h"

namespace parallax::exports {
namespace {

constexpr absl::string_view kVisited = "visited";
// Rendered, or with no script to run.
constexpr absl::string_view kSettled = "settled";

bool NeedsRender(absl::string_view check) {
  return absl::StartsWith(check, "parity-") || absl::StartsWith(check, "render-") ||
         check == "og-js-only" || check == "page-reachable-only-via-js";
}

// Its URL is a link's target, which is not asked for once the link has been mended.
bool IsAboutTarget(absl::string_view check) {
  return check == "link-internal-broken" || check == "link-external-broken" ||
         check == "link-to-redirect";
}

bool IsAboutSitemap(absl::string_view check) {
  return check == "sitemap-unreadable" || check == "sitemap-over-limit" ||
         check == "sitemap-url-not-indexable";
}

bool IsAboutOriginFile(absl::string_view url) {
  return absl::EndsWith(url, "/robots.txt") || absl::EndsWith(url, "/llms.txt");
}

std::map<std::string, double> ThresholdsOf(const std::string& check,
                                           const v1::AuditSettings& settings) {
  const auto own = settings.checks().find(check);
  if (own == settings.checks().end()) return {};
  return {own->second.thresholds().begin(), own->second.thresholds().end()};
}

}  // namespace

Recheck::Recheck(const v1::Crawl& crawl, const v1::Summary& summary, v1::AuditSettings earlier,
                 DiskSet& scratch)
    : options_(crawl.options()),
      earlier_(std::move(earlier)),
      scratch_(scratch),
      is_partial_(crawl.state() != v1::CRAWL_STATE_FINISHED || !summary.complete() ||
                  crawl.counts().skipped().contains("max-pages") ||
                  crawl.counts().skipped().contains("max-depth")) {
  for (const v1::CheckResult& check : summary.checks()) {
    if (!check.not_evaluated().empty()) unevaluated_.insert(check.check_id());
  }
  for (const auto& [check, settings] : options_.audit().checks()) {
    for (const std::string& pattern : settings.ignore()) {
      ignored_.emplace(check, std::make_unique<RE2>(pattern, RE2::Quiet));
    }
  }
}

Recheck::~Recheck() = default;

void Recheck::Visit(const auditor::AuditedPage& page) {
  const v1::PageObservation& seen = page.seen;
  if (!page.obstacle().empty() || seen.status_code() == 0 || seen.status_code() >= 500) return;
  const bool settled = page.is_rendered() || seen.render_status() == v1::RENDER_STATUS_NOT_NEEDED;
  for (const std::string* url : {&seen.requested_url(), &seen.url()}) {
    scratch_.Insert(kVisited, *url);
    if (settled) scratch_.Insert(kSettled, *url);
  }
}

bool Recheck::Covers(const v1::Finding& earlier) const {
  const std::string& check = earlier.check_id();
  if (IsSilenced(earlier) || HasOtherTerms(check)) return false;
  if (NeedsRender(check) && !scratch_.Contains(kSettled, earlier.url())) return false;
  if (absl::StartsWith(check, "parity-") || absl::StartsWith(check, "render-")) return true;
  // A fault between pages vanishes when the crawl misses any one of them.
  if (is_partial_ && (unevaluated_.contains(check) || !VisitedRelated(earlier))) return false;
  if (scratch_.Contains(kVisited, earlier.url())) return true;
  if (is_partial_ || unevaluated_.contains(check)) return false;
  if (IsAboutTarget(check)) return VisitedRelated(earlier);
  return IsAboutSitemap(check) || IsAboutOriginFile(earlier.url());
}

bool Recheck::IsSilenced(const v1::Finding& earlier) const {
  const std::string& check = earlier.check_id();
  if (check == "link-external-broken" && !options_.check_external()) return true;
  if (absl::StartsWith(check, "sitemap-") && (options_.no_sitemaps() || options_.list())) {
    return true;
  }
  const auto settings = options_.audit().checks().find(check);
  if (settings != options_.audit().checks().end() && settings->second.off()) return true;
  const auto [first, last] = ignored_.equal_range(check);
  return std::any_of(first, last, [&](const auto& entry) {
    return RE2::PartialMatch(earlier.url(), *entry.second);
  });
}

bool Recheck::HasOtherTerms(const std::string& check) const {
  const v1::AuditSettings& now = options_.audit();
  if (absl::StrContains(check, "noindex") && now.ignore_noindex() && !earlier_.ignore_noindex()) {
    return true;
  }
  return ThresholdsOf(check, now) != ThresholdsOf(check, earlier_);
}

bool Recheck::VisitedRelated(const v1::Finding& earlier) const {
  return absl::c_all_of(earlier.related_urls(),
                        [&](const std::string& url) { return scratch_.Contains(kVisited, url); });
}

}  // namespace parallax::exports
