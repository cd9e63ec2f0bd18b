#include "extractor/selectors/content_marks.h"

#include <cstdint>
#include <string>
#include <vector>

#include "base/status_macros.h"
#include "extractor/selectors/css_matcher.h"

namespace parallax::extractor {
namespace {

// The size of the tree if it has none.
uint32_t FindBody(const ElementTree& tree) {
  uint32_t child = 1;
  while (child < tree.size() && tree[child].element.kind.tag != Tag::kBody) child = tree[child].end;
  return child;
}

// In document order.
absl::StatusOr<std::vector<uint32_t>> MatchAny(
    const google::protobuf::RepeatedPtrField<std::string>& texts, const ElementTree& tree) {
  SelectorList all;
  for (const std::string& text : texts) {
    ASSIGN_OR_RETURN(const SelectorList selector, ParseCssSelector(text));
    all.insert(all.end(), selector.begin(), selector.end());
  }
  return MatchCssSelector(all, tree);
}

}  // namespace

absl::StatusOr<ContentMarks> FindContentMarks(const internal::ParseRequest& request,
                                              const ElementTree& tree) {
  ASSIGN_OR_RETURN(const auto content, MatchAny(request.content_selector(), tree));
  ASSIGN_OR_RETURN(const auto dropped, MatchAny(request.drop_selector(), tree));
  ContentMarks marks = {.dropped = {dropped.begin(), dropped.end()}};
  // The head is never content. Nor is a match within another marked, which would cut its block.
  uint32_t first_free = FindBody(tree);
  for (const uint32_t number : content) {
    if (number != 0 && number < first_free) continue;
    marks.content.insert(number == 0 ? first_free : number);
    first_free = tree[number].end;
  }
  return marks;
}

}  // namespace parallax::extractor
