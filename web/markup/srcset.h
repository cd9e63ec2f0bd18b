#ifndef PARALLAX_WEB_MARKUP_SRCSET_H_
#define PARALLAX_WEB_MARKUP_SRCSET_H_

#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::web {

struct Srcset {
  // Of the candidates that a browser accepts, as written.
  std::vector<absl::string_view> urls;
  // A browser drops some candidate for its descriptors, or widths stand beside densities.
  bool is_invalid = false;
};

// Reads a srcset attribute by the HTML Standard. Any input parses.
Srcset ParseSrcset(absl::string_view value);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_MARKUP_SRCSET_H_
