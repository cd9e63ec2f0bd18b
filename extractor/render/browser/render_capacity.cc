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
  const int64_t tabs = std::clamp<int64_t>(
      std::min(kTabsPerCore * cores, (mib - kReservedMib) / kMibPerTab), 1, kMaxTabs);
  const int64_t heap_mib = std::clamp<int64_t>(mib / 3, 128, 1024);
  // One page at the limit of its heap, beside ordinary ones.
  const int64_t browser_mib = heap_mib + kMibPerTab * std::min<int64_t>(tabs, kTabsPerBrowser);
  return {.tabs = static_cast<int>(tabs),
          .script_heap_mib = static_cast<int>(heap_mib),
          .browser_mib = static_cast<int>(browser_mib)};
}

}  // namespace parallax::extractor
