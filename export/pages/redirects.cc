#include "export/pages/redirects.h"

#include <string>
#include <utility>

#include "auditor/checks/redirects/redirect_map.h"
#include "auditor/index/page_traits.h"
#include "auditor/index/target_state.h"
#include "auditor/table/site_graph.h"

namespace parallax::exports {

std::optional<internal::ReportRedirect> RedirectOf(const auditor::AuditedPage& page) {
  const v1::PageObservation& seen = page.seen;
  internal::ReportRedirect redirect;
  if (!seen.redirect_chain().empty()) {
    redirect.set_redirects_to(seen.url());
    *redirect.mutable_chain() = seen.redirect_chain();
    const bool loops = seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_REDIRECT_LOOP;
    if (seen.status_code() != 0 && !loops) redirect.set_final_status_code(seen.status_code());
    std::string problem = auditor::WhyBroken(auditor::FinalAnswerOf(page), loops);
    if (!problem.empty()) redirect.set_problem(std::move(problem));
  } else if (page.redirects_in_browser()) {
    redirect.set_redirects_to(seen.client_redirect());
    redirect.set_in_browser(true);
  } else if (!seen.has_mapped_url()) {
    return std::nullopt;
  }
  redirect.set_url(seen.requested_url());
  redirect.set_status_code(auditor::FirstStatusOf(seen));
  if (!seen.has_mapped_url()) return redirect;

  const auto [fault, why_unknown] = auditor::JudgeMappedUrl(page);
  redirect.set_mapped_url(seen.mapped_url());
  redirect.set_map_remark(fault.empty() ? why_unknown : fault);
  redirect.set_map_result(!fault.empty()         ? internal::MAP_RESULT_FAILED
                          : !why_unknown.empty() ? internal::MAP_RESULT_NOT_EVALUATED
                                                 : internal::MAP_RESULT_AS_MAPPED);
  return redirect;
}

}  // namespace parallax::exports
