#ifndef PARALLAX_AUDITOR_STAGE_AUDIT_STAGE_H_
#define PARALLAX_AUDITOR_STAGE_AUDIT_STAGE_H_

#include <string>

#include "auditor/engine/check.h"
#include "runtime/blobs/body_store.h"
#include "runtime/stage/stage.h"

namespace parallax::auditor {

// The auditor's stage with any table of checks. `table` and `bodies` must outlive its stages.
// Their `Answer` takes an internal::AuditAgain.
runtime::StageSpec AuditStageWith(const CheckTable& table, runtime::BodyStore& bodies,
                                  std::string scratch_folder);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_AUDIT_STAGE_H_
