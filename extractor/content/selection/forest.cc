#include "extractor/content/selection/forest.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>

namespace parallax::extractor {
namespace {

// These three are the same in train.py.
constexpr int kDepth = 6;
constexpr size_t kNodesPerTree = 64;
constexpr float kLeafUnit = 128;

// From its lowest byte, a node holds a feature, a threshold, the index of its left child, which the
// right one follows, and a signed value. A leaf is its own left child and never goes right.
using Tree = uint32_t[kNodesPerTree];

#include "extractor/content/selection/forest_data.inc"

// Trees are walked side by side and without branches, so that their loads overlap.
constexpr size_t kTreesAtOnce = 8;
static_assert(std::size(kForest) % kTreesAtOnce == 0);

}  // namespace

float Score(const Features& features) {
  int sum = 0;
  for (size_t first = 0; first < std::size(kForest); first += kTreesAtOnce) {
    const Tree* trees = &kForest[first];
    std::array<uint32_t, kTreesAtOnce> nodes;
    for (size_t i = 0; i < kTreesAtOnce; ++i) nodes[i] = trees[i][0];
    for (int level = 0; level < kDepth; ++level) {
      for (size_t i = 0; i < kTreesAtOnce; ++i) {
        const uint32_t node = nodes[i];
        const bool goes_right = features[node & 0xff] > (node >> 8 & 0xff);
        nodes[i] = trees[i][(node >> 16 & 0xff) + goes_right];
      }
    }
    for (const uint32_t leaf : nodes) sum += static_cast<int8_t>(leaf >> 24);
  }
  return 1 / (1 + std::exp(static_cast<float>(-sum) / kLeafUnit));
}

}  // namespace parallax::extractor
