#ifndef PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_INPUT_H_
#define PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_INPUT_H_

#include <cstddef>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::extractor {

// Elements deeper than this are flattened, as in browsers.
inline constexpr size_t kMaxElementDepth = 512;

// A document, rewritten so that Gumbo builds the tree that a browser would, in linear time.
//
// Gumbo parses as if scripting were off, and knows neither <dialog> nor <search>. Each of these
// gets the name of a known element that parses alike and is as long, so that offsets stay true.
struct GumboInput {
  struct Original {
    absl::string_view name;
    // Of a <noscript>: its markup, which is blanked in `html` and is to be parsed apart.
    absl::string_view content;
  };

  std::string html;
  // The start tags that were renamed, by the offset of their name in `html`.
  absl::flat_hash_map<size_t, Original> renamed;
  // The offset of the first "</head>" or "<body>"; 0 if there is none.
  size_t written_head_end = 0;
};

struct MarkupDialect {
  // "<script/>" is a whole element.
  bool is_xhtml = false;
  // <noscript> holds raw text.
  bool scripting = true;
};

// The result points into `html`. Fails if elements that cannot be flattened nest too deeply.
absl::StatusOr<GumboInput> PrepareForGumbo(absl::string_view html, MarkupDialect dialect);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_INPUT_H_
