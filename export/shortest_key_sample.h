#ifndef PARALLAX_EXPORT_SHORTEST_KEY_SAMPLE_H_
#define PARALLAX_EXPORT_SHORTEST_KEY_SAMPLE_H_

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>

namespace parallax::exports {

// Lower ranks come first, and then shorter texts. Short URLs tend to be the pages that matter most.
struct SampleKey {
  bool operator<(const SampleKey& other) const {
    if (rank != other.rank) return rank < other.rank;
    return text.size() != other.text.size() ? text.size() < other.text.size() : text < other.text;
  }

  std::string text;
  uint64_t rank = 0;
};

// A sample that does not depend on the order of arrival: the values with the first keys.
template <typename Value>
class ShortestKeySample {
 public:
  explicit ShortestKeySample(size_t capacity) : capacity_(capacity) {}

  // The place for the value of `key`, or null if it does not make the sample.
  Value* Offer(const SampleKey& key) {
    if (kept_.size() == capacity_ && (kept_.empty() || kept_.rbegin()->first < key)) {
      return nullptr;
    }
    Value* place = &kept_[key];
    Shrink(capacity_);
    return place;
  }

  // Lowers the capacity, and returns how many values that drops.
  size_t Shrink(size_t capacity) {
    capacity_ = capacity;
    size_t dropped = 0;
    for (; kept_.size() > capacity_; ++dropped) kept_.erase(std::prev(kept_.end()));
    return dropped;
  }

  size_t size() const { return kept_.size(); }
  auto begin() { return kept_.begin(); }
  auto end() { return kept_.end(); }
  auto begin() const { return kept_.begin(); }
  auto end() const { return kept_.end(); }

 private:
  size_t capacity_;
  std::map<SampleKey, Value> kept_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_SHORTEST_KEY_SAMPLE_H_
