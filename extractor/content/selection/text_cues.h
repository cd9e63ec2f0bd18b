#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_TEXT_CUES_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_TEXT_CUES_H_

#include <cstdint>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// What a block's own words say that it is. The phrases are English: on other pages the structure
// alone decides.
enum class Cue : uint8_t {
  kNone,
  kRelated,
  kComments,
  kShare,
  kLegal,
  kSignup,
  kAction,
  kByline,
  kCredit,
  kContents,
  kQuestions,
};

// The cue of the phrase that `text` starts with.
Cue CueOf(absl::string_view text);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_TEXT_CUES_H_
