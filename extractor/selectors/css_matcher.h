#ifndef PARALLAX_EXTRACTOR_SELECTORS_CSS_MATCHER_H_
#define PARALLAX_EXTRACTOR_SELECTORS_CSS_MATCHER_H_

#include <cstdint>
#include <vector>

#include "extractor/selectors/css_selector.h"
#include "extractor/selectors/element_tree.h"

namespace parallax::extractor {

// The numbers of the elements that match, in document order. It never backtracks: each part of the
// selector is one pass over the tree, however the parts nest.
std::vector<uint32_t> MatchCssSelector(const SelectorList& selector, const ElementTree& tree);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SELECTORS_CSS_MATCHER_H_
