#ifndef PARALLAX_EXTRACTOR_FACTS_IMAGE_MARKUP_H_
#define PARALLAX_EXTRACTOR_FACTS_IMAGE_MARKUP_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "extractor/facts/element_context.h"
#include "extractor/html/element.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Whether an <img> says that it carries no meaning: it has an empty alt, or is one pixel.
bool IsDecorative(const Element& image);

// Counts a document's images whose markup lacks something, in the `ElementSample`s of its pass.
class ImageMarkup {
 public:
  // What stands around an <img>.
  struct Setting {
    bool is_aria_hidden = false;
    // It is in a <picture> whose <source> names a file.
    bool has_sources = false;
  };

  // `pass` must outlive it.
  explicit ImageMarkup(v1::Pass& pass) : pass_(pass) {}

  void Image(const Element& image, const ElementContext& context, Setting setting);
  void InvalidSrcset(absl::string_view srcset);
  void Finish();

 private:
  v1::Pass& pass_;
  // The sources that only a script would load, and those that a <noscript> loads.
  std::vector<std::string> deferred_;
  absl::flat_hash_set<std::string> in_noscript_;
  bool last_was_deferred_ = false;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_IMAGE_MARKUP_H_
