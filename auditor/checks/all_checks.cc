#include "auditor/checks/all_checks.h"

#include <algorithm>
#include <vector>

#include "absl/strings/string_view.h"
#include "auditor/checks/ai_access/ai_access.h"
#include "auditor/checks/changes/changes.h"
#include "auditor/checks/content/duplicates.h"
#include "auditor/checks/content/page_content.h"
#include "auditor/checks/hreflang/annotations.h"
#include "auditor/checks/hreflang/clusters.h"
#include "auditor/checks/indexability/access.h"
#include "auditor/checks/indexability/canonical_targets.h"
#include "auditor/checks/indexability/head.h"
#include "auditor/checks/links/link_markup.h"
#include "auditor/checks/links/link_targets.h"
#include "auditor/checks/parity/content.h"
#include "auditor/checks/parity/render.h"
#include "auditor/checks/parity/signals.h"
#include "auditor/checks/redirects/redirects.h"
#include "auditor/checks/security/mixed_content.h"
#include "auditor/checks/security/origin_headers.h"
#include "auditor/checks/sitemap/sitemap_coverage.h"
#include "auditor/checks/sitemap/sitemap_files.h"
#include "auditor/checks/social/open_graph.h"
#include "auditor/checks/structured_data/json_ld.h"
#include "auditor/engine/whole_site.h"

namespace parallax::auditor {
namespace {

CheckTable MakeTable() {
  CheckTable table;
  const auto add = [&table](absl::string_view category, std::vector<Check> checks) {
    for (Check& check : checks) check.category = category;
    // Behind the others of their category, or else at the end.
    const auto last =
        std::ranges::find(table.checks.rbegin(), table.checks.rend(), category, &Check::category);
    table.checks.insert(last == table.checks.rend() ? table.checks.end() : last.base(),
                        checks.begin(), checks.end());
  };
  add("Parity", SignalParityChecks());
  add("Parity", ContentParityChecks());
  add("Parity", RenderChecks());
  add("Indexability", PageAccessChecks());
  add("Indexability", PageHeadChecks());
  add("Links", PageLinkChecks());
  add("Redirects", PageRedirectChecks());
  add("Content", PageContentChecks());
  add("hreflang", PageHreflangChecks());
  add("Structured data", PageStructuredDataChecks());
  add("Social", PageSocialChecks());
  add("Security headers", PageSecurityChecks());
  add("AI access", AiAccessChecks());
  add("Sitemap", SitemapFileChecks());

  add("Indexability", CanonicalTargetChecks());
  add("Links", LinkGraphChecks());
  add("Redirects", RedirectedLinkChecks());
  add("Content", DuplicateChecks());
  add("hreflang", HreflangClusterChecks());
  add("Social", OgImageChecks());
  add("Security headers", OriginSecurityChecks());
  add("Sitemap", SitemapCoverageChecks());
  add("Change between crawls", CrawlChangeChecks());
  table.analyses.emplace_back([](const SiteFacts& facts) { return AnalyseWholeSite(facts); });
  return table;
}

}  // namespace

const CheckTable& AllChecks() {
  static const CheckTable* const table = new CheckTable(MakeTable());
  return *table;
}

}  // namespace parallax::auditor
