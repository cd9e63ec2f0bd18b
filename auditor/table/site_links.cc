#include "auditor/table/site_links.h"

#include <string>
#include <utility>

#include "auditor/index/target_state.h"
#include "base/status_macros.h"

namespace parallax::auditor {
namespace {

v1::PageLink RowOf(const v1::PageObservation& seen, const v1::Link& link, bool is_internal) {
  v1::PageLink row;
  row.set_source(seen.url());
  row.set_target(link.href());
  row.set_anchor_text(link.anchor_text());
  *row.mutable_rel() = link.rel();
  row.set_is_internal(is_internal);
  row.set_is_js_only(link.is_js_only());
  row.set_is_raw_only(link.is_raw_only());
  row.set_is_noscript_only(link.is_noscript_only());
  row.set_observation_id(seen.observation_id());
  row.set_place(link.place());
  return row;
}

bool WasAsked(const GraphUrl& target) {
  return target.first_status != 0 || (target.final_url != 0 && !target.answer.was_blocked);
}

}  // namespace

SiteLinks::SiteLinks(const v1::ListLinksRequest& filter)
    : filter_(filter), graph_(SiteGraph::Links::kLeftOut) {
  for (const std::string& url : filter_.target_urls()) {
    wanted_targets_.insert(graph_.numbers.NumberOf(url));
  }
}

absl::Status SiteLinks::ForEachLinkOf(const v1::PageObservation& seen,
                                      const std::function<absl::Status(v1::PageLink&)>& visit) {
  if (filter_.only_from_pages() && !(IsLinkSource(seen) && graph_.Describes(seen))) {
    return graph_.scratch.status();
  }
  for (const bool is_internal : {true, false}) {
    for (const v1::Link& link : is_internal ? seen.internal_links() : seen.external_links()) {
      const UrlId number = graph_.numbers.NumberOf(link.href());
      const GraphUrl target = graph_.urls[number];
      const bool is_wanted = wanted_targets_.empty() || wanted_targets_.contains(number) ||
                             (!target.loops && wanted_targets_.contains(target.final_url));
      if (!is_wanted) continue;
      std::string problem = WhyBroken(target.answer, target.loops);
      if (filter_.only_broken() && problem.empty()) continue;
      v1::PageLink row = RowOf(seen, link, is_internal);
      if (WasAsked(target)) row.set_target_status_code(target.first_status);
      if (target.final_url != 0 && target.final_url != number && !target.loops) {
        row.set_redirects_to(graph_.numbers[target.final_url]);
      }
      if (!problem.empty()) row.set_problem(std::move(problem));
      RETURN_IF_ERROR(graph_.scratch.status());
      RETURN_IF_ERROR(visit(row));
    }
  }
  return graph_.scratch.status();
}

}  // namespace parallax::auditor
