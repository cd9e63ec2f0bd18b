#ifndef PARALLAX_EXPORT_FAIR_SAMPLES_H_
#define PARALLAX_EXPORT_FAIR_SAMPLES_H_

#include <cstddef>
#include <map>

#include "export/shortest_key_sample.h"

namespace parallax::exports {

// Samples of many lists within one budget. All have the same capacity, the largest that fits, so a
// short list is whole. Like each sample, the result does not depend on the order of arrival.
template <typename Name, typename Value>
class FairSamples {
 public:
  FairSamples(size_t budget, size_t most_of_each) : budget_(budget), capacity_(most_of_each) {}

  // Calls `make` for the value only if `key` makes the list's sample.
  template <typename Make>
  void Offer(const Name& list, const SampleKey& key, Make make) {
    ShortestKeySample<Value>& sample = samples_.try_emplace(list, capacity_).first->second;
    kept_ -= sample.size();
    if (Value* place = sample.Offer(key)) *place = make();
    kept_ += sample.size();
    while (kept_ > budget_ && capacity_ > 1) {
      --capacity_;
      for (auto& [name, each] : samples_) kept_ -= each.Shrink(capacity_);
    }
  }

  // Pairs of a name and its sample.
  auto begin() { return samples_.begin(); }
  auto end() { return samples_.end(); }

 private:
  const size_t budget_;
  size_t capacity_;
  size_t kept_ = 0;
  std::map<Name, ShortestKeySample<Value>> samples_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_FAIR_SAMPLES_H_
