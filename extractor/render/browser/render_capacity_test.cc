#include "extractor/render/browser/render_capacity.h"

#include <cstdint>

#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

constexpr int64_t kMib = 1 << 20;

TEST(RenderCapacity, TabsFollowTheCoresUntilMemoryRunsOut) {
  EXPECT_EQ(RenderCapacity::Of(1, 8192 * kMib).tabs, 2);
  EXPECT_EQ(RenderCapacity::Of(4, 8192 * kMib).tabs, 8);
  EXPECT_EQ(RenderCapacity::Of(64, 1024 * kMib).tabs, 4);
  EXPECT_EQ(RenderCapacity::Of(64, 64 * kMib).tabs, 1);
  EXPECT_EQ(RenderCapacity::Of(64, 65536 * kMib).tabs, 32);
}

TEST(RenderCapacity, OnePageCannotFillASmallContainer) {
  EXPECT_EQ(RenderCapacity::Of(2, 768 * kMib).script_heap_mib, 256);
  EXPECT_EQ(RenderCapacity::Of(2, 65536 * kMib).script_heap_mib, 1024);
}

TEST(RenderCapacity, ABrowserIsBoundedOnAMachineWithNoLimit) {
  EXPECT_EQ(RenderCapacity::Of(2, 65536 * kMib).browser_mib, 1792);
  EXPECT_EQ(RenderCapacity::Of(64, 65536 * kMib).browser_mib, 2560);
}

}  // namespace
}  // namespace parallax::extractor
