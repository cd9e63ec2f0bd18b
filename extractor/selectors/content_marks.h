#ifndef PARALLAX_EXTRACTOR_SELECTORS_CONTENT_MARKS_H_
#define PARALLAX_EXTRACTOR_SELECTORS_CONTENT_MARKS_H_

#include "absl/status/statusor.h"
#include "extractor/content/blocks/content_reader.h"
#include "extractor/selectors/element_tree.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// What the request's content and drop selectors match, for a reader of `tree.Play`.
absl::StatusOr<ContentMarks> FindContentMarks(const internal::ParseRequest& request,
                                              const ElementTree& tree);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SELECTORS_CONTENT_MARKS_H_
