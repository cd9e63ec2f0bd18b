#ifndef PARALLAX_COORDINATOR_FRONTIER_SAMPLING_H_
#define PARALLAX_COORDINATOR_FRONTIER_SAMPLING_H_

#include <cstdint>

#include "parallax/internal/coordinator_store.pb.h"

namespace parallax::coordinator {

// What RENDER_MODE_SAMPLE does with a page that can run a script.
enum class SampleChoice : uint8_t {
  kRender,
  // Enough of its template's pages are being rendered to decide.
  kWait,
  kLeaveOut,
};

// `under_way` counts the template's samples that have not come back.
SampleChoice ChooseSample(const internal::TemplateRecord& record, int under_way);
// Counts a page for which that choice was not to wait.
void CountChoice(SampleChoice choice, internal::TemplateRecord& record);

enum class RenderShowed : uint8_t { kNoDifference, kDifference, kNothing };

void CountRender(RenderShowed showed, internal::TemplateRecord& record);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_SAMPLING_H_
