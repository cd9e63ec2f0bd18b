#include "extractor/render/browser/render_capacity.h"

#include <algorithm>

namespace parallax::extractor {
namespace {

// Much of a render is waiting: for a frame, a resource or another process.
constexpr int64_t kTabsPerCore = 2;
constexpr int64_t kMaxTabs = 32;
// For Parallax itself and the browser's own processes.
constexpr int64_t kReservedMib = 256;
constexpr int64_t kMibPerTab = 192;

}  // namespace

RenderCapacity RenderCapacity::Of(int cores, int64_t memory_bytes) {
  const int64_t mib = memory_bytes >> 20;
  const int64_t tabs = std::min(kTabsPerCore * cores, (mib - kReservedMib) / kMibPerTab);
  return {.tabs = static_cast<int>(std::clamp<int64_t>(tabs, 1, kMaxTabs)),
          .script_heap_mib = static_cast<int>(std::clamp<int64_t>(mib / 3, 128, 1024))};
}

}  // namespace parallax::extractor
