#ifndef PARALLAX_EXPORT_SHORTEST_KEY_SAMPLE_H_
#define PARALLAX_EXPORT_SHORTEST_KEY_SAMPLE_H_

#include <cstddef>
#include <iterator>
#include <map>
#include <string>

namespace parallax::exports {

// A sample that does not depend on the order of arrival: the values with the shortest keys. Short
// URLs tend to be the pages that matter most.
template <typename Value>
class ShortestKeySample {
 public:
  explicit ShortestKeySample(size_t capacity) : capacity_(capacity) {}

  // The place for the value of `key`, or null if it does not make the sample.
  Value* Offer(const std::string& key) {
    if (kept_.size() == capacity_ && (kept_.empty() || Shorter()(kept_.rbegin()->first, key))) {
      return nullptr;
    }
    Value* place = &kept_[key];
    if (kept_.size() > capacity_) kept_.erase(std::prev(kept_.end()));
    return place;
  }

  auto begin() { return kept_.begin(); }
  auto end() { return kept_.end(); }
  auto begin() const { return kept_.begin(); }
  auto end() const { return kept_.end(); }

 private:
  struct Shorter {
    bool operator()(const std::string& a, const std::string& b) const {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    }
  };

  size_t capacity_;
  std::map<std::string, Value, Shorter> kept_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_SHORTEST_KEY_SAMPLE_H_
