#include "coordinator/frontier/table_rows.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/frontier/admission.h"
#include "coordinator/pages/page_ids.h"

namespace parallax::coordinator {

void StoreTableRows(const internal::SeedChunk& chunk, Site& site, runtime::Step& step) {
  if (chunk.redirect_map().empty() && chunk.search_console().empty()) return;
  for (const v1::MappedRedirect& row : chunk.redirect_map()) {
    step.Put(site.keys.MappedUrl(PageIdOf(site.id(), row.old_url())), row.new_url());
  }
  step.Write(site.keys.TableRows(absl::StrCat(absl::Dec(chunk.index(), absl::kZeroPad8))), chunk);
}

bool AdmitTableRows(bool admits_search_traffic, Site& site, runtime::Step& step) {
  const std::vector<runtime::Entry> entries =
      step.Scan({.prefix = site.keys.TableRows(), .limit = 2});
  internal::SeedChunk chunk;
  if (entries.empty() || !step.Parse(entries[0], chunk)) return true;
  step.Delete(entries[0].key);
  for (const v1::MappedRedirect& row : chunk.redirect_map()) {
    AdmitOrSkip({.href = row.old_url(), .discovery = v1::DISCOVERY_REDIRECT_MAP}, site, step);
  }
  internal::SiteEvent event;
  for (const v1::SearchTraffic& row : chunk.search_console()) {
    if (admits_search_traffic) {
      AdmitOrSkip({.href = row.url(), .discovery = v1::DISCOVERY_SEARCH_CONSOLE}, site, step);
    }
    if (site.scope.Contains(row.url())) *event.mutable_search_traffic()->add_rows() = row;
  }
  if (event.has_search_traffic()) site.NotifyAuditor(std::move(event), step);
  return entries.size() < 2;
}

void NoteMappedUrl(const Site& site, runtime::Step& step, v1::PageObservation& seen) {
  if (site.options().redirect_map_id().empty()) return;
  if (std::optional<std::string> url =
          step.Get(site.keys.MappedUrl(PageIdOf(site.id(), seen.requested_url())))) {
    seen.set_mapped_url(*std::move(url));
  }
}

}  // namespace parallax::coordinator
