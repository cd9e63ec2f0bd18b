#ifndef PARALLAX_EXTRACTOR_FACTS_UNCRAWLABLE_LINKS_H_
#define PARALLAX_EXTRACTOR_FACTS_UNCRAWLABLE_LINKS_H_

#include <cstdint>

#include "extractor/facts/element_context.h"
#include "extractor/html/element.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Samples the HTML elements that navigate without an href that a crawler could follow. One that is
// in a real link, or holds one, is fine.
class UncrawlableLinks {
 public:
  // Writes to `pass`, which must outlive it.
  explicit UncrawlableLinks(v1::Pass& pass) : pass_(pass) {}

  void Open(const Element& element, const ElementContext& context);
  void Close(const ElementContext& context) {
    if (context.depth == real_link_depth_) real_link_depth_ = 0;
    if (context.depth == sample_depth_) sample_depth_ = 0;
  }

 private:
  v1::Pass& pass_;
  // The depths of the open real link and of the last sampled element; 0 once it has closed.
  uint32_t real_link_depth_ = 0;
  uint32_t sample_depth_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_UNCRAWLABLE_LINKS_H_
