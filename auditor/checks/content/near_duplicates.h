#ifndef PARALLAX_AUDITOR_CHECKS_CONTENT_NEAR_DUPLICATES_H_
#define PARALLAX_AUDITOR_CHECKS_CONTENT_NEAR_DUPLICATES_H_

#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/storage/scratch.h"

namespace parallax::auditor {

// Reports the pages whose texts are nearly the same, among the URLs in `is_candidate`. Those in
// `is_reported` get no finding of their own.
//
// It never compares all pairs. Pages share a bucket when they have the same facts version and one
// band of their sketches is equal, which is certain from 90% similarity. Each is then compared with
// the first few URLs of that bucket.
IncrementalTask JudgeNearDuplicates(SiteAuditContext& site, const SiteReporter& report,
                                    const ScratchArray<bool>& is_candidate,
                                    const ScratchArray<bool>& is_reported);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_CONTENT_NEAR_DUPLICATES_H_
