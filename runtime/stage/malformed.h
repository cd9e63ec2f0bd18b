#ifndef PARALLAX_RUNTIME_STAGE_MALFORMED_H_
#define PARALLAX_RUNTIME_STAGE_MALFORMED_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "runtime/stage/record.h"
#include "runtime/stage/stage.h"

namespace parallax::runtime {

// Where a shard's store keeps the records that it set aside.
inline constexpr absl::string_view kSetAsidePrefix = "!malformed/";

// Counts and logs a record that its consumer refused.
void ReportMalformed(Topic topic, const absl::Status& why);

// Keeps the start of a refused record for inspection. A topic has 256 places, which are reused.
void SetAside(const Record& record, Step& step);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STAGE_MALFORMED_H_
