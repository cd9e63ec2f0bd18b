#ifndef PARALLAX_EXPORT_FINDING_CAUSES_H_
#define PARALLAX_EXPORT_FINDING_CAUSES_H_

#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/string_interner.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::exports {

// Holds findings that come in any order, and then tells which of them each is folded under. It
// keeps no related URLs, and what outgrows a fixed amount of memory goes to a temporary file. After
// a failure its answers mean nothing, so check `status` before using them.
class FindingCauses {
 public:
  FindingCauses();

  void Add(v1::Finding finding);
  void ForEach(const std::function<void(const v1::Finding&)>& visit) const;

  // The cause of a finding, if that was added and is of another check; else the finding itself.
  // Either has the worst severity among it and all that follow from it.
  v1::Finding HeadOf(const v1::Finding& finding);

  const absl::Status& status() const { return scratch_.status(); }

 private:
  struct Known {
    // Empty if other findings name it, but it was not added.
    auditor::Extent finding;
    v1::Severity worst_consequence;
  };

  v1::Finding Read(auditor::Extent extent) const;

  auditor::Scratch scratch_;
  auditor::ScratchTexts texts_;
  auditor::ScratchArray<auditor::Extent> added_;
  auditor::StringInterner ids_;
  // By the number of the id.
  auditor::ScratchArray<Known> known_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_FINDING_CAUSES_H_
