#include "coordinator/results/handle_result.h"

#include <string>
#include <utility>
#include <vector>

#include "coordinator/frontier/admission.h"
#include "coordinator/frontier/page_route.h"
#include "coordinator/frontier/prefetch.h"
#include "coordinator/frontier/seeds.h"
#include "coordinator/probes/site_probes.h"
#include "coordinator/results/accept.h"
#include "coordinator/results/admit_links.h"
#include "coordinator/results/publish.h"
#include "coordinator/results/update_page.h"

namespace parallax::coordinator {
namespace {

void SkipRedirectToSignOut(const internal::Extracted& result, Site& site, runtime::Step& step) {
  const std::string& url = result.lease().url();
  if (result.lease().is_seed())
    NoteSeedError(url, "it redirects to a URL that would sign out", site);
  Withdraw(url, kSignOut, site, step);
  AdmitOrSkip({.href = result.sign_out_url(), .referrer = url}, site, step);
}

void HandleAccepted(internal::Extracted& result, Site& site, runtime::Step& step) {
  if (result.has_lists_seeds()) return ReadSeedAsList(result.lease().url(), site, step);
  if (result.has_sign_out_url()) return SkipRedirectToSignOut(result, site, step);
  if (result.has_site_probe()) {
    return FinishSiteProbe(std::move(*result.mutable_site_probe()), site, step);
  }
  const std::vector<v1::PageChange> changes = UpdatePage(result, site, step);
  AdmitLinks(result, site, step);
  if (result.has_page()) NoteForProbes(result.page().observation(), site, step);
  Publish(result, changes, site, step);
}

void KeepOrHandle(internal::Extracted& result, Site& site, runtime::Step& step) {
  if (!KeepIfPrefetched(result, site, step)) return HandleAccepted(result, site, step);
  if (result.has_page()) PrefetchLinksOf(*result.mutable_page()->mutable_observation(), site, step);
}

}  // namespace

void HandleResult(internal::Extracted& result, Site& site, runtime::Step& step) {
  if (ContinuePage(result, site, step)) return;
  const std::string key = result.lease().key();
  const bool is_accepted = Accept(result, site, step);
  if (is_accepted) KeepOrHandle(result, site, step);
  EndPage(key, is_accepted && result.has_page() ? &result.page() : nullptr, site, step);
}

bool HandleClaimedResults(Site& site, runtime::Step& step) {
  std::vector<internal::Extracted> results = TakeClaimedResults(site, step);
  for (internal::Extracted& result : results) HandleAccepted(result, site, step);
  return !results.empty();
}

}  // namespace parallax::coordinator
