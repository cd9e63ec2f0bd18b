#include "auditor/checks/all_checks.h"

#include <initializer_list>
#include <vector>

#include "absl/strings/string_view.h"
#include "auditor/checks/ai_access/ai_access.h"
#include "auditor/checks/changes/changes.h"
#include "auditor/checks/changes/structure_changes.h"
#include "auditor/checks/content/duplicates.h"
#include "auditor/checks/content/page_content.h"
#include "auditor/checks/hreflang/annotations.h"
#include "auditor/checks/hreflang/clusters.h"
#include "auditor/checks/html/document_head.h"
#include "auditor/checks/html/language.h"
#include "auditor/checks/html/leftover_text.h"
#include "auditor/checks/indexability/access.h"
#include "auditor/checks/indexability/canonical_targets.h"
#include "auditor/checks/indexability/head.h"
#include "auditor/checks/links/isolated_pages.h"
#include "auditor/checks/links/link_hrefs.h"
#include "auditor/checks/links/link_markup.h"
#include "auditor/checks/links/link_targets.h"
#include "auditor/checks/links/link_wording.h"
#include "auditor/checks/parity/content.h"
#include "auditor/checks/parity/render.h"
#include "auditor/checks/parity/signals.h"
#include "auditor/checks/redirects/redirect_map.h"
#include "auditor/checks/redirects/redirects.h"
#include "auditor/checks/resources/broken_resources.h"
#include "auditor/checks/resources/delivery.h"
#include "auditor/checks/resources/image_markup.h"
#include "auditor/checks/resources/pagination_targets.h"
#include "auditor/checks/resources/resource_access.h"
#include "auditor/checks/search/custom_search.h"
#include "auditor/checks/search_console/search_console.h"
#include "auditor/checks/security/mixed_content.h"
#include "auditor/checks/security/origin_headers.h"
#include "auditor/checks/server/agent_parity.h"
#include "auditor/checks/server/certificates.h"
#include "auditor/checks/server/response_time.h"
#include "auditor/checks/server/site_probes.h"
#include "auditor/checks/sitemap/sitemap_coverage.h"
#include "auditor/checks/sitemap/sitemap_dates.h"
#include "auditor/checks/sitemap/sitemap_entries.h"
#include "auditor/checks/sitemap/sitemap_files.h"
#include "auditor/checks/social/open_graph.h"
#include "auditor/checks/structured_data/json_ld.h"
#include "auditor/checks/structured_data/rich_results.h"
#include "auditor/checks/structured_data/schema_names.h"
#include "auditor/checks/structured_data/schema_values.h"
#include "auditor/checks/urls/indexing_signals.h"
#include "auditor/checks/urls/url_twins.h"

namespace parallax::auditor {
namespace {

CheckTable MakeTable() {
  CheckTable table;
  const auto add = [&table](absl::string_view category,
                            std::initializer_list<std::vector<Check>> files) {
    for (const std::vector<Check>& checks : files) {
      for (const Check& check : checks) table.emplace_back(check).category = category;
    }
  };
  add("Parity", {SignalParityChecks(), ContentParityChecks(), RenderChecks()});
  add("Indexability", {AccessChecks(), HeadChecks(), CanonicalTargetChecks()});
  add("Links", {LinkMarkupChecks(), LinkGraphChecks(), LinkHrefChecks(), LinkWordingChecks(),
                IsolatedPageChecks(), PaginationTargetChecks()});
  add("Images and resources",
      {BrokenResourceChecks(), ResourceAccessChecks(), ImageMarkupChecks(), DeliveryChecks()});
  add("Redirects", {RedirectChecks()});
  add("Content", {PageContentChecks(), DuplicateChecks()});
  add("URLs and indexing", {UrlTwinChecks(), IndexingSignalChecks()});
  add("Mobile and HTML", {DocumentHeadChecks(), LanguageChecks(), LeftoverTextChecks()});
  add("hreflang", {HreflangAnnotationChecks(), HreflangClusterChecks()});
  add("Structured data",
      {JsonLdChecks(), SchemaNameChecks(), RichResultChecks(), SchemaValueChecks()});
  add("Social", {OpenGraphChecks()});
  add("Security headers", {MixedContentChecks(), OriginSecurityChecks()});
  add("AI access", {AiAccessChecks()});
  add("Agent parity", {AgentParityChecks()});
  add("Server", {SiteProbeChecks(), CertificateChecks(), ResponseTimeChecks()});
  add("Sitemap",
      {SitemapFileChecks(), SitemapCoverageChecks(), SitemapEntryChecks(), SitemapDateChecks()});
  add("Redirect maps", {RedirectMapChecks()});
  add("Search Console", {SearchConsoleChecks()});
  add("Change between crawls", {CrawlChangeChecks(), StructureChangeChecks()});
  add("Custom search", {CustomSearchChecks()});
  return table;
}

}  // namespace

const CheckTable& AllChecks() {
  static const CheckTable* const table = new CheckTable(MakeTable());
  return *table;
}

}  // namespace parallax::auditor
