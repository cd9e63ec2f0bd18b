#include "coordinator/frontier/sampling.h"

#include <algorithm>

namespace parallax::coordinator {
namespace {

constexpr uint32_t kAlikeInARow = 5;
constexpr uint32_t kOneIn = 20;

}  // namespace

SampleChoice ChooseSample(const internal::TemplateRecord& record, int under_way) {
  if (record.differs()) return SampleChoice::kRender;
  if (record.alike_in_a_row() < kAlikeInARow) {
    return record.alike_in_a_row() + under_way < kAlikeInARow ? SampleChoice::kRender
                                                              : SampleChoice::kWait;
  }
  return record.sampled_out() + 1 < kOneIn ? SampleChoice::kLeaveOut : SampleChoice::kRender;
}

void CountChoice(SampleChoice choice, internal::TemplateRecord& record) {
  record.set_sampled_out(choice == SampleChoice::kLeaveOut ? record.sampled_out() + 1 : 0);
}

void CountRender(RenderShowed showed, internal::TemplateRecord& record) {
  if (showed == RenderShowed::kDifference) record.set_differs(true);
  record.set_alike_in_a_row(showed == RenderShowed::kNoDifference
                                ? std::min(record.alike_in_a_row() + 1, kAlikeInARow)
                                : 0);
}

}  // namespace parallax::coordinator
