#ifndef PARALLAX_EXPORT_PAGES_REDIRECTS_H_
#define PARALLAX_EXPORT_PAGES_REDIRECTS_H_

#include <optional>

#include "auditor/engine/audited_page.h"
#include "parallax/internal/report.pb.h"

namespace parallax::exports {

// Nothing unless the requested URL redirects, be it in the browser, or is in the redirect map.
std::optional<internal::ReportRedirect> RedirectOf(const auditor::AuditedPage& page);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_PAGES_REDIRECTS_H_
