#ifndef PARALLAX_EXTRACTOR_FACTS_ELEMENT_CONTEXT_H_
#define PARALLAX_EXTRACTOR_FACTS_ELEMENT_CONTEXT_H_

#include <cstdint>

#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Where in the document an element stands. An element counts as being in itself.
struct ElementContext {
  uint32_t depth = 0;
  // How many elements around it hold no words: scripts, <noscript>, <svg> and the like.
  uint32_t wordless_depth = 0;
  v1::Landmark landmark : 8 = v1::LANDMARK_BODY;
  bool in_head : 1 = false;
  bool in_body : 1 = false;
  bool in_noscript : 1 = false;
  bool in_shadow_tree : 1 = false;
  bool in_dialog : 1 = false;
  // Navigation, banner, sidebar or footer.
  bool in_boilerplate : 1 = false;
  // An article or the like, whose header and footer are its own and not the page's.
  bool in_section : 1 = false;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_ELEMENT_CONTEXT_H_
