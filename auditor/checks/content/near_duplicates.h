#ifndef PARALLAX_AUDITOR_CHECKS_CONTENT_NEAR_DUPLICATES_H_
#define PARALLAX_AUDITOR_CHECKS_CONTENT_NEAR_DUPLICATES_H_

#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/scratch.h"

namespace parallax::auditor {

// Reports the pages whose texts are nearly the same, among the URLs in `is_candidate`. Those in
// `is_reported` get no finding of their own.
//
// It never compares all pairs. Pages meet when one band of their sketches is equal, which is
// certain from 90% similarity, and each is then compared with the few least URLs of that meeting.
IncrementalTask JudgeNearDuplicates(SiteAuditContext& site, const SiteRule& rule,
                                    const ScratchArray<bool>& is_candidate,
                                    const ScratchArray<bool>& is_reported);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_CONTENT_NEAR_DUPLICATES_H_
