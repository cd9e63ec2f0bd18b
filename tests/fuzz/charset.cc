// The input is a Content-Type on a line, and then a body.

#include "web/encoding/charset.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "base/text/utf8.h"
#include "tests/fuzz/fuzz_target.h"
#include "web/encoding/encoding_label.h"
#include "web/encoding/transcode.h"
#include "web/http/media_type.h"

namespace parallax {
namespace {

std::string RepairedByIcu(absl::string_view bytes) {
  std::string text;
  icu::UnicodeString::fromUTF8({bytes.data(), static_cast<int32_t>(bytes.size())})
      .toUTF8String(text);
  return text;
}

void CheckUtf8(absl::string_view bytes) {
  const std::string text = RepairUtf8(bytes);
  REQUIRE(text == RepairedByIcu(bytes));
  REQUIRE(IsValidUtf8(bytes) == (text == bytes));

  const size_t half = text.size() / 2;
  const absl::string_view start = TruncateUtf8(text, half);
  REQUIRE(IsValidUtf8(start) && start.size() <= half && start.size() + 3 >= half);
  REQUIRE(DropCutCharacter(absl::string_view(text).substr(0, half)) == start);

  const std::string collapsed = CollapseWhitespace(text);
  REQUIRE(IsValidUtf8(collapsed) && CollapseWhitespace(collapsed) == collapsed);
  const std::string printable = Printable(bytes);
  REQUIRE(IsValidUtf8(printable) && std::ranges::none_of(printable, absl::ascii_iscntrl));
}

}  // namespace

void Fuzz(absl::string_view input) {
  const absl::string_view content_type = TakeFirstLine(input);
  CheckUtf8(input);
  REQUIRE(IsHtml("", input) || !LooksLikeHtml(input));

  const absl::string_view name = SniffEncoding(input, content_type);
  const Encoding* encoding = FindEncoding(name);
  REQUIRE(encoding != nullptr && encoding->name == name);
  const std::string text = DecodeToUtf8(input, name);
  REQUIRE(IsValidUtf8(text));
  REQUIRE(text.empty() || !EncodeForQuery(text, name).empty());
}

}  // namespace parallax
