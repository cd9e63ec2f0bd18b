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
  const std::string text = base::RepairUtf8(bytes);
  REQUIRE(text == RepairedByIcu(bytes));
  REQUIRE(base::IsValidUtf8(bytes) == (text == bytes));

  const size_t half = text.size() / 2;
  const absl::string_view start = base::TruncateUtf8(text, half);
  REQUIRE(base::IsValidUtf8(start) && start.size() <= half && start.size() + 3 >= half);
  REQUIRE(base::DropCutCharacter(absl::string_view(text).substr(0, half)) == start);

  const std::string collapsed = base::CollapseWhitespace(text);
  REQUIRE(base::IsValidUtf8(collapsed) && base::CollapseWhitespace(collapsed) == collapsed);
  const std::string printable = base::Printable(bytes);
  REQUIRE(base::IsValidUtf8(printable) && std::ranges::none_of(printable, absl::ascii_iscntrl));
}

}  // namespace

void Fuzz(absl::string_view input) {
  const absl::string_view content_type = TakeFirstLine(input);
  CheckUtf8(input);
  REQUIRE(web::IsHtml("", input) || !web::LooksLikeHtml(input));

  const absl::string_view name = web::SniffEncoding(input, content_type);
  const web::Encoding* encoding = web::FindEncoding(name);
  REQUIRE(encoding != nullptr && encoding->name == name);
  const std::string text = web::DecodeToUtf8(input, name);
  REQUIRE(base::IsValidUtf8(text));
  REQUIRE(text.empty() || !web::EncodeForQuery(text, name).empty());
}

}  // namespace parallax
