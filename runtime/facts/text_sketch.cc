#include "runtime/facts/text_sketch.h"

#include <cstddef>

namespace parallax::runtime {

double SketchSimilarity(absl::string_view a, absl::string_view b) {
  constexpr size_t kValueBytes = 2;
  if (a.size() != b.size() || a.empty()) return 0;
  size_t equal = 0;
  for (size_t i = 0; i + kValueBytes <= a.size(); i += kValueBytes) {
    equal += static_cast<size_t>(a[i] == b[i]) & static_cast<size_t>(a[i + 1] == b[i + 1]);
  }
  return static_cast<double>(equal * kValueBytes) / static_cast<double>(a.size());
}

}  // namespace parallax::runtime
