#ifndef PARALLAX_EXTRACTOR_TESTING_PARSER_COMPARISON_H_
#define PARALLAX_EXTRACTOR_TESTING_PARSER_COMPARISON_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

struct ParserComparison {
  bool was_streamed = false;
  // Empty if the two parsers agree. Otherwise the first field that differs, as each has it.
  std::string difference;
};

// For tests: extracts everything from UTF-8 `html` as usual and, if that streamed, with Gumbo too.
ParserComparison CompareParsers(absl::string_view html);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_TESTING_PARSER_COMPARISON_H_
