#include "coordinator/results/handle_result.h"

#include <vector>

#include "coordinator/results/accept.h"
#include "coordinator/results/admit_links.h"
#include "coordinator/results/publish.h"
#include "coordinator/results/update_page.h"

namespace parallax::coordinator {

void HandleResult(internal::Extracted& result, Site& site, runtime::Step& step) {
  if (!Accept(result, site, step)) return;
  const std::vector<v1::PageChange> changes = UpdatePage(result, site, step);
  AdmitLinks(result, site, step);
  Publish(result, changes, site, step);
}

}  // namespace parallax::coordinator
