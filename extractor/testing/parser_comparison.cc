#include "extractor/testing/parser_comparison.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/str_cat.h"
#include "extractor/facts/document.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {
namespace {

std::string FirstDifference(const std::string& streamed, const std::string& reference) {
  constexpr size_t kShownBytes = 200;
  const auto same =
      static_cast<size_t>(std::ranges::mismatch(streamed, reference).in1 - streamed.begin());
  const size_t line = same == 0 ? 0 : streamed.rfind('\n', same - 1) + 1;
  return absl::StrCat("streamed: ", streamed.substr(line, kShownBytes),
                      "\nGumbo: ", reference.substr(line, kShownBytes));
}

}  // namespace

ParserComparison CompareParsers(absl::string_view html) {
  internal::ParseRequest request;
  request.set_url("https://shop.example/a/b");
  request.set_encoding("UTF-8");
  request.set_want_body_text(true);
  request.set_chunk_size(200);
  internal::ParsedDocument streamed = ParseDocument(request, html);
  if (!streamed.was_streamed()) return {};
  streamed.clear_was_streamed();
  request.set_force_gumbo(true);
  const internal::ParsedDocument reference = ParseDocument(request, html);
  if (streamed.SerializeAsString() == reference.SerializeAsString()) return {.was_streamed = true};
  return {.was_streamed = true,
          .difference = FirstDifference(streamed.DebugString(), reference.DebugString())};
}

}  // namespace parallax::extractor
