#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_WORDING_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_WORDING_H_

#include <cstdint>
#include <vector>

#include "extractor/content/blocks/block_model.h"
#include "extractor/content/selection/features.h"
#include "extractor/content/selection/lexicon.h"
#include "extractor/content/selection/page_measures.h"

namespace parallax::extractor {

// Whether the box holds so much of the page that its names say nothing of any part.
bool IsWrapper(const Box& box, const PageMeasures& measures);

// Describes blocks by their words, and by those in the names of the elements around them. The model
// and the measures must outlive it.
class Wording {
 public:
  Wording(const BlockModel& model, const PageMeasures& measures, const Lexicons& lexicons);

  void AddBlock(uint32_t block, Features& features) const;
  void AddMeans(Range blocks, Features& features) const;

 private:
  // Sums over blocks, each counted by its bytes.
  struct Sums {
    double words = 0;
    // The share of terms that the page's title, heading or description has too.
    double on_topic = 0;
  };
  // Weights of names, over a box and those around it.
  struct Path {
    float sum = 0;
    float least = 0;
    float most = 0;
    // Of the innermost box whose names say anything.
    float nearest = 0;
  };

  void WeighWords(const Lexicon& words);
  void WeighNames(const Lexicon& names);

  const BlockModel& model_;
  const PageMeasures& measures_;
  // For each block, and for the end, all that comes before.
  std::vector<Sums> before_;
  std::vector<Path> paths_;
  // For each block: the weight of its inline classes, and whether the page's JSON-LD quotes it.
  std::vector<float> inline_names_;
  std::vector<bool> is_quoted_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_WORDING_H_
