#include "runtime/stage/malformed.h"

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/log.h"
#include "base/metrics.h"

namespace parallax::runtime {

void ReportMalformed(Topic topic, const absl::Status& why) {
  static const base::Counter malformed("malformed_records_total", "Records set aside.", "topic");
  malformed.Add(TopicName(topic));
  base::Log(base::LogLevel::kWarning, "set a malformed record aside",
            {{"topic", TopicName(topic)}, {"cause", why.message()}});
}

void SetAside(const Record& record, Step& step) {
  step.Put(
      absl::StrCat(kSetAsidePrefix, TopicName(record.topic), "/", base::MakeId({record.value}, 2)),
      record.value.substr(0, 64 << 10));
}

}  // namespace parallax::runtime
