#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_FEATURES_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_FEATURES_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace parallax::extractor {

// The numbers that describe one block to the trained model, a byte each. Their order is part of
// the model, so any change needs new training.
class Features {
 public:
  static constexpr size_t kCapacity = 256;

  void Add(uint32_t value) { values_.at(size_++) = static_cast<uint8_t>(std::min(value, 255U)); }
  // On a logarithmic scale, with eight steps to each doubling.
  void AddCount(uint32_t count) {
    Add((std::bit_cast<uint32_t>(static_cast<float>(count) + 1) - std::bit_cast<uint32_t>(1.F)) >>
        20);
  }
  void AddShare(float part, float whole) { Add(Share(part, whole)); }
  void AddLogOdds(float value) {
    Add(static_cast<uint32_t>(std::clamp(128.5F + 16 * value, 0.F, 255.F)));
  }

  // From 0 to 255.
  static uint32_t Share(float part, float whole) {
    return whole > 0 ? static_cast<uint32_t>(255 * std::clamp(part / whole, 0.F, 1.F)) : 0;
  }

  size_t size() const { return size_; }
  uint8_t operator[](uint8_t index) const { return values_[index]; }

 private:
  std::array<uint8_t, kCapacity> values_ = {};
  size_t size_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_FEATURES_H_
