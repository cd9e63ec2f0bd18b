#ifndef PARALLAX_AUDITOR_STAGE_AFTER_LOSS_H_
#define PARALLAX_AUDITOR_STAGE_AFTER_LOSS_H_

#include <cstdint>

#include "runtime/stage/stage.h"

namespace parallax::auditor {

// Makes an auditor's store usable again after any of its keys may have been lost. An audit that is
// unfinished or lacks a part is never continued, nor compared with. Returns how many there were.
uint64_t AbandonBrokenAudits(runtime::Step& step);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_AFTER_LOSS_H_
