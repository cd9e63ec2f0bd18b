#ifndef PARALLAX_EXTRACTOR_RENDER_BROWSER_RENDER_CAPACITY_H_
#define PARALLAX_EXTRACTOR_RENDER_BROWSER_RENDER_CAPACITY_H_

#include <cstdint>

namespace parallax::extractor {

// A browser's main thread does a fifth of each page's work, so it can keep about four cores busy.
inline constexpr int kTabsPerBrowser = 8;

// How much rendering fits a machine.
struct RenderCapacity {
  static RenderCapacity Of(int cores, int64_t memory_bytes);

  // Pages at once.
  int tabs = 0;
  // A page whose scripts need more crashes its tab, before the kernel ends the whole container.
  int script_heap_mib = 0;
  // For each browser. This also bounds what lies outside that heap, such as buffers and nodes.
  int browser_mib = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_BROWSER_RENDER_CAPACITY_H_
