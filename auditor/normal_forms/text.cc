#include "auditor/normal_forms/text.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "base/text/utf8.h"
#include "re2/re2.h"
#include "unicode/normalizer2.h"
#include "unicode/uchar.h"
#include "unicode/unistr.h"

namespace parallax::auditor {
namespace {

icu::UnicodeString FromUtf8(absl::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
}

std::string ToUtf8(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

}  // namespace

std::string NormalizeText(absl::string_view text) {
  if (base::IsAscii(text)) return base::CollapseWhitespace(text);
  icu::UnicodeString wide = FromUtf8(text);
  UErrorCode error = U_ZERO_ERROR;
  if (const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(error)) {
    wide = nfc->normalize(wide, error);
  }
  // All whitespace lies in the Basic Multilingual Plane.
  for (int32_t i = 0; i < wide.length(); ++i) {
    if (u_isUWhiteSpace(wide[i])) wide.setCharAt(i, u' ');
  }
  return base::CollapseWhitespace(ToUtf8(wide));
}

int CountCharacters(absl::string_view utf8) {
  return static_cast<int>(
      std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0) != 0x80; }));
}

std::string FoldCase(absl::string_view text) {
  return base::IsAscii(text) ? absl::AsciiStrToLower(text) : ToUtf8(FromUtf8(text).foldCase());
}

std::string WithoutTimings(std::string fetch_error) {
  static const LazyRE2 kTiming = {
      R"( after \d+ (ms|milliseconds)| with \d+( out of -?\d+)? bytes received)"};
  RE2::GlobalReplace(&fetch_error, *kTiming, "");
  return fetch_error;
}

bool SaysNotFound(absl::string_view text) {
  static const LazyRE2 kPhrase = {
      R"((?i)(^|[|:–—-] |error |erreur |fehler )404($|[ :.!|])|\b404 (error|page)|\bnot found\b|)"
      R"((not|n['’]t) (be found|find (that|this|the) page|exist\b)|no longer (exists|available)|)"
      R"(no such page|nothing (was )?found|nicht gefunden|introuvable|non trouvée?|)"
      R"(no encontrad[ao]|não encontrad[ao]|non trovat[ao]|niet gevonden|nie znaleziono|)"
      R"(не найден|見つかりません|页面不存在|找不到|찾을 수 없)"};
  return RE2::PartialMatch({text.data(), text.size()}, *kPhrase);
}

}  // namespace parallax::auditor
