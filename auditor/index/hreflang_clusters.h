#ifndef PARALLAX_AUDITOR_INDEX_HREFLANG_CLUSTERS_H_
#define PARALLAX_AUDITOR_INDEX_HREFLANG_CLUSTERS_H_

#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"

namespace parallax::auditor {

// Joins the pages that hreflang annotations connect into clusters.
IncrementalTask FindClusters(SiteAuditContext& site);
// The same number for all URLs of one cluster.
UrlId ClusterOf(UrlId url, SiteAuditContext& site);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_HREFLANG_CLUSTERS_H_
