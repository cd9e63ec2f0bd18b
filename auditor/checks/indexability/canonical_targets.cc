#include "auditor/checks/indexability/canonical_targets.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/target_state.h"

namespace parallax::auditor {
namespace {

// Whether following canonicals from here never comes to a page that is its own.
bool CanonicalsLoop(UrlId start, const SiteAuditContext& site) {
  constexpr int kMaxSteps = 16;
  std::vector<UrlId> way = {start};
  for (int step = 0; step < kMaxSteps; ++step) {
    const IndexedPage page = site.now.PageAt(way.back());
    if (!page.is_canonicalised()) return false;
    if (std::ranges::count(way, page.canonical) > 0) return true;
    way.push_back(page.canonical);
  }
  return false;
}

void CanonicalTargetUnusable(const IndexedPage& page, const SiteReporter& report,
                             const SiteAuditContext& site) {
  if (!page.is_ok() || !page.is_canonicalised()) return;
  TargetState state = StateOf(page.canonical, site);
  if (state.kind == TargetState::kUsable) return;
  if (state.kind == TargetState::kUnknown) return report.NotEvaluated(page.url, state.problem);
  if (state.kind == TargetState::kCanonicalised && CanonicalsLoop(page.url, site)) {
    state.kind = TargetState::kUnusable;
    state.problem = "leads into a loop of canonicals";
  }
  const std::string target = site.strings.urls[page.canonical];
  Fault fault = state.ToFault(absl::StrCat("The canonical ", target), site);
  fault.evidence["canonical"] = target;
  fault.related_urls = {target};
  report.Fail(page.url, std::move(fault));
}

}  // namespace

std::vector<Check> CanonicalTargetChecks() {
  return {
      {.id = "canonical-target-unusable",
       .severity = kError,
       .scope = Scope::kSite,
       .reads_noindex = true,
       .follows = Cause::kUnusableUrl,
       .summary = "The canonical names a URL that cannot be indexed",
       .why = "The page gives up its place in favour of one that cannot take it, so a search "
              "engine drops both or picks a canonical of its own. The finding is a warning if that "
              "only leads on to another.",
       .fix = "Name the final, indexable URL, or repair the target.",
       .site = OnEachPage<CanonicalTargetUnusable>},
  };
}

}  // namespace parallax::auditor
