#include "web/encoding/transcode.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/text/utf8.h"
#include "web/encoding/encoding_label.h"
#include "web/encoding/two_byte_corrections.h"

namespace parallax::web {
namespace {

using Form = Encoding::Form;

constexpr char16_t kInvalid = 0xFFFD;

bool IsPrivateUse(char32_t c) { return c >= 0xE000 && c <= 0xF8FF; }

std::string UrlReference(UChar32 c) { return absl::StrCat("%26%23", c, "%3B"); }

// One of ICU's converters.
class Converter {
 public:
  explicit Converter(const char* name) {
    UErrorCode status = U_ZERO_ERROR;
    converter_.adoptInstead(ucnv_open(name, &status));
    ucnv_setToUCallBack(converter_.getAlias(), WriteInvalid, nullptr, nullptr, nullptr, &status);
    ucnv_setFromUCallBack(converter_.getAlias(), WriteReference, nullptr, nullptr, nullptr,
                          &status);
    if (U_FAILURE(status)) {
      std::fprintf(stderr, "ICU cannot convert %s: %s\n", name, u_errorName(status));
      std::abort();
    }
  }

  // The character that all of `bytes` stand for, or `kInvalid`.
  char32_t Character(absl::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const char* next = bytes.data();
    const char* end = next + bytes.size();
    ucnv_resetToUnicode(converter_.getAlias());
    const UChar32 c = ucnv_getNextUChar(converter_.getAlias(), &next, end, &status);
    return U_SUCCESS(status) && next == end ? c : kInvalid;
  }

  std::string Decode(absl::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    std::string text;
    icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), converter_.getAlias(),
                       status)
        .toUTF8String(text);
    return text;
  }

  std::string Encode(const icu::UnicodeString& text) {
    // Room for a reference and an escape sequence in place of each character.
    std::string bytes(size_t{24} * (text.length() + 1), '\0');
    UErrorCode status = U_ZERO_ERROR;
    const int32_t length = text.extract(bytes.data(), static_cast<int32_t>(bytes.size()),
                                        converter_.getAlias(), status);
    bytes.resize(U_SUCCESS(status) ? length : 0);
    return bytes;
  }

 private:
  // ICU's own substitute is sometimes U+001A.
  static void WriteInvalid(const void*, UConverterToUnicodeArgs* args, const char*, int32_t,
                           UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(args, &kInvalid, 1, 0, status);
  }

  static void WriteReference(const void*, UConverterFromUnicodeArgs* args, const UChar*, int32_t,
                             UChar32 c, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    *status = U_ZERO_ERROR;
    const icu::UnicodeString reference = icu::UnicodeString::fromUTF8(UrlReference(c));
    const UChar* next = reference.getBuffer();
    ucnv_cbFromUWriteUChars(args, &next, next + reference.length(), 0, status);
  }

  icu::LocalUConverterPointer converter_;
};

// The characters of the bytes from 0x80 up.
using UpperHalf = std::array<char32_t, 128>;

// Where the standard differs from ICU's converter: `characters` are those from `first_byte` on.
struct Correction {
  absl::string_view encoding;
  size_t first_byte;
  std::u32string_view characters;
};

constexpr Correction kCorrections[] = {
    {"KOI8-U", 0xAE, U"ў"},
    {"KOI8-U", 0xBE, U"Ў"},
    {"windows-874", 0xDB, U"\uFFFD\uFFFD\uFFFD\uFFFD"},
    {"windows-874", 0xFC, U"\uFFFD\uFFFD\uFFFD\uFFFD"},
    {"windows-1253", 0xAA, U"\uFFFD"},
    {"windows-1255", 0xCA, U"\u05BA"},
    {"ISO-8859-16", 0xA1, U"ĄąŁ€„Š§š©Ș«Ź\u00ADźŻ°±ČłŽ”¶·žčș»ŒœŸż"},
    {"ISO-8859-16", 0xC0, U"ÀÁÂĂÄĆÆÇÈÉÊËÌÍÎÏĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚß"},
    {"ISO-8859-16", 0xE0, U"àáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ"},
};

UpperHalf UpperHalfOf(const Encoding& encoding) {
  UpperHalf half;
  if (encoding.converter == nullptr) {
    for (size_t i = 0; i < half.size(); ++i) half[i] = 0xF780 + i;
    return half;
  }
  Converter converter(encoding.converter);
  for (size_t i = 0; i < half.size(); ++i) {
    const auto byte = static_cast<char>(0x80 + i);
    half[i] = converter.Character({&byte, 1});
    // The gaps of the Windows code pages stand for the C1 controls.
    if (half[i] == kInvalid && i < 0x20) half[i] = 0x80 + i;
  }
  for (const auto& [name, first_byte, characters] : kCorrections) {
    if (name == encoding.name)
      std::copy(characters.begin(), characters.end(), &half[first_byte - 0x80]);
  }
  return half;
}

std::string DecodeSingleByte(absl::string_view bytes, const Encoding& encoding) {
  const UpperHalf half = UpperHalfOf(encoding);
  std::string text;
  text.reserve(bytes.size() + bytes.size() / 8);
  for (const char c : bytes) {
    const auto byte = static_cast<uint8_t>(c);
    if (byte < 0x80) {
      text += c;
    } else {
      base::AppendUtf8(half[byte - 0x80], text);
    }
  }
  return text;
}

std::string EncodeSingleByte(const icu::UnicodeString& text, const Encoding& encoding) {
  const UpperHalf half = UpperHalfOf(encoding);
  std::string bytes;
  for (int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    const UChar32 c = text.char32At(i);
    const auto* const found = std::find(half.begin(), half.end(), static_cast<char32_t>(c));
    if (c < 0x80) {
      bytes += static_cast<char>(c);
    } else if (found != half.end() && c != kInvalid) {
      bytes += static_cast<char>(0x80 + (found - half.begin()));
    } else {
      bytes += UrlReference(c);
    }
  }
  return bytes;
}

// Cuts the bytes into characters as the standard does, and asks ICU only what each one is. ICU
// alone would swap some ASCII controls, and let a broken character swallow the ASCII after it.
class MultiByteDecoder {
 public:
  explicit MultiByteDecoder(const Encoding& encoding)
      : form_(encoding.form), converter_(form_ == Form::kGb18030 ? "gb18030" : encoding.converter) {
    if (form_ == Form::kBig5) hong_kong_.emplace("Big5-HKSCS");
  }

  std::string Decode(absl::string_view bytes) {
    std::string text;
    text.reserve(bytes.size() + bytes.size() / 4);
    while (!bytes.empty()) {
      if (static_cast<uint8_t>(bytes[0]) < 0x80) {
        text += bytes[0];
        bytes.remove_prefix(1);
      } else {
        bytes.remove_prefix(AppendCharacter(bytes.substr(0, Length(bytes)), text));
      }
    }
    return text;
  }

 private:
  // How many bytes the first character should have.
  size_t Length(absl::string_view bytes) const {
    const auto within = [&](size_t i, uint8_t low, uint8_t high) {
      return i < bytes.size() && static_cast<uint8_t>(bytes[i]) >= low &&
             static_cast<uint8_t>(bytes[i]) <= high;
    };
    if (form_ == Form::kShiftJis) return within(0, 0x81, 0x9F) || within(0, 0xE0, 0xFC) ? 2 : 1;
    if (form_ == Form::kEucJp) {
      if (within(0, 0x8F, 0x8F) && within(1, 0xA1, 0xFE)) return 3;
      return within(0, 0x8E, 0x8F) || within(0, 0xA1, 0xFE) ? 2 : 1;
    }
    if (!within(0, 0x81, 0xFE)) return 1;
    const bool four = within(1, '0', '9') && within(2, 0x81, 0xFE) && within(3, '0', '9');
    return form_ == Form::kGb18030 && four ? 4 : 2;
  }

  // Returns how many of the bytes it used.
  size_t AppendCharacter(absl::string_view bytes, std::string& text) {
    if (const char* special = Special(bytes)) {
      text += special;
      return bytes.size();
    }
    const char32_t c = bytes.size() > 1 || form_ == Form::kShiftJis ? Lookup(bytes) : kInvalid;
    base::AppendUtf8(c, text);
    const bool ends_in_ascii = static_cast<uint8_t>(bytes.back()) < 0x80;
    return bytes.size() - (c == kInvalid && ends_in_ascii && bytes.size() < 4 ? 1 : 0);
  }

  // What the standard has and ICU has not; else null.
  const char* Special(absl::string_view bytes) const {
    if (form_ == Form::kShiftJis && bytes == "\x80") return "\u0080";
    if (form_ == Form::kGb18030 && bytes == "\x80") return "€";
    if (form_ == Form::kGb18030 && bytes == "\xA3\xA0") return "\u3000";
    if (form_ != Form::kBig5) return nullptr;
    if (bytes == "\x88\x62") return "\u00CA\u0304";
    if (bytes == "\x88\x64") return "\u00CA\u030C";
    if (bytes == "\x88\xA3") return "\u00EA\u0304";
    return bytes == "\x88\xA5" ? "\u00EA\u030C" : nullptr;
  }

  char32_t Lookup(absl::string_view bytes) {
    if (const std::optional<char32_t> corrected = TwoByteCorrection(form_, bytes))
      return *corrected;
    char32_t c = converter_.Character(bytes);
    if (hong_kong_ && (c == kInvalid || IsPrivateUse(c))) c = hong_kong_->Character(bytes);
    const bool has_private_use = form_ == Form::kGb18030 || form_ == Form::kShiftJis;
    return IsPrivateUse(c) && !has_private_use ? kInvalid : c;
  }

  Form form_;
  Converter converter_;
  std::optional<Converter> hong_kong_;
};

}  // namespace

std::string Decode(absl::string_view bytes, absl::string_view encoding) {
  const Encoding* found = FindEncoding(encoding);
  if (found == nullptr || bytes.empty()) return base::RepairUtf8(bytes);
  switch (found->form) {
    case Form::kUtf8:
      return base::RepairUtf8(bytes);
    case Form::kReplacement:
      return "\uFFFD";
    case Form::kUtf16:
    case Form::kIso2022Jp:
      return Converter(found->converter).Decode(bytes);
    case Form::kSingleByte:
      return base::IsAscii(bytes) ? std::string(bytes) : DecodeSingleByte(bytes, *found);
    default:
      return MultiByteDecoder(*found).Decode(bytes);
  }
}

std::string EncodeForQuery(absl::string_view text, absl::string_view encoding) {
  const Encoding* found = FindEncoding(encoding);
  if (found == nullptr || found->form == Form::kUtf8 || found->form == Form::kUtf16 ||
      found->form == Form::kReplacement) {
    return std::string(text);
  }
  const icu::UnicodeString unicode = icu::UnicodeString::fromUTF8(
      icu::StringPiece(text.data(), static_cast<int32_t>(text.size())));
  return found->form == Form::kSingleByte ? EncodeSingleByte(unicode, *found)
                                          : Converter(found->converter).Encode(unicode);
}

}  // namespace parallax::web
