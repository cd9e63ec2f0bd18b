#ifndef PARALLAX_EXTRACTOR_FACTS_RESOLVED_LINK_H_
#define PARALLAX_EXTRACTOR_FACTS_RESOLVED_LINK_H_

#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// A `v1::Link` of one pass, which owns none of its text.
struct ResolvedLink {
  template <typename Visit>
  void ForEachRel(Visit visit) const {
    if (rel.empty()) return;
    for (const absl::string_view each : absl::StrSplit(rel, ' ', absl::SkipEmpty())) visit(each);
  }

  absl::string_view href;
  absl::string_view text;
  // In lower case, with spaces between its words.
  absl::string_view rel;
  bool is_noscript_only = false;
  v1::Landmark place = v1::LANDMARK_BODY;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_RESOLVED_LINK_H_
