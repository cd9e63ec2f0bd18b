#ifndef PARALLAX_EXTRACTOR_FACTS_DETAILS_LEFTOVERS_H_
#define PARALLAX_EXTRACTOR_FACTS_DETAILS_LEFTOVERS_H_

#include "extractor/content/blocks/block_model.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Sets `pass.leftovers`, if the page has any. `pass` has its head signals, and `main` is the main
// content of `model`.
void FindLeftovers(const BlockModel& model, const Selection& main, v1::Pass& pass);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_DETAILS_LEFTOVERS_H_
