#include "tests/fuzz/fuzz_target.h"

#include <cstddef>
#include <cstdio>
#include <cstdlib>

#include "absl/status/statusor.h"
#include "absl/strings/strip.h"
#include "web/url/url.h"

namespace parallax {

void Broken(const char* file, int line, const char* condition) {
  std::fprintf(stderr, "%s:%d: ERROR: this does not hold: %s\n", file, line, condition);
  std::abort();
}

absl::string_view TakeFirstLine(absl::string_view& input) {
  const absl::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(line.size());
  absl::ConsumePrefix(&input, "\n");
  return line;
}

uint8_t TakeFirstByte(absl::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<uint8_t>(input.front());
  input.remove_prefix(1);
  return byte;
}

bool IsNormalHref(absl::string_view text) {
  const absl::StatusOr<web::Url> url = web::Url::Parse(text);
  return url.ok() && url->href() == text;
}

}  // namespace parallax

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  parallax::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
