#include "web/encoding/charset.h"

#include <uchardet/uchardet.h>

#include <algorithm>
#include <cstddef>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text/utf8.h"
#include "web/encoding/encoding_label.h"
#include "web/encoding/meta_charset.h"
#include "web/encoding/transcode.h"
#include "web/http/media_type.h"

namespace parallax::web {
namespace {

constexpr absl::string_view kDefaultEncoding = "windows-1252";

struct ByteOrderMark {
  absl::string_view bytes;
  absl::string_view encoding;
};

const ByteOrderMark* FindByteOrderMark(absl::string_view body) {
  static constexpr ByteOrderMark kMarks[] = {
      {"\xEF\xBB\xBF", "UTF-8"}, {"\xFE\xFF", "UTF-16BE"}, {"\xFF\xFE", "UTF-16LE"}};
  for (const ByteOrderMark& mark : kMarks) {
    if (absl::StartsWith(body, mark.bytes)) return &mark;
  }
  return nullptr;
}

// The first runs of text that are not ASCII. Markup would pass for English.
std::string DetectionSample(absl::string_view body) {
  constexpr size_t kSampleBytes = size_t{16} * 1024;
  std::string sample;
  for (const absl::string_view run : absl::StrSplit(body, absl::ByAnyChar("<>\"\n"))) {
    if (!base::IsAscii(run)) absl::StrAppend(&sample, run.substr(0, kSampleBytes), " ");
    if (sample.size() >= kSampleBytes) break;
  }
  return sample;
}

absl::string_view Detect(absl::string_view body) {
  // With less to go on, a guess is wrong more often than the default.
  constexpr int kMinEvidence = 8;
  const std::string sample = DetectionSample(body);
  if (std::count_if(sample.begin(), sample.end(), [](char c) { return !absl::ascii_isascii(c); }) <
      kMinEvidence) {
    return kDefaultEncoding;
  }
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(),
                                                                       uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  const absl::string_view guess = uchardet_get_charset(detector.get());
  if (guess == "UHC") return "EUC-KR";
  if (guess == "MAC-CYRILLIC") return "x-mac-cyrillic";
  // Browsers never guess these, which are rare and easily confused with the default.
  for (const absl::string_view rare :
       {"ISO-8859-3", "ISO-8859-4", "ISO-8859-10", "ISO-8859-15", "ISO-8859-16"}) {
    if (guess == rare) return kDefaultEncoding;
  }
  const Encoding* encoding = FindEncoding(guess);
  const bool usable = encoding != nullptr && encoding->form != Encoding::Form::kReplacement;
  return usable ? encoding->name : kDefaultEncoding;
}

}  // namespace

absl::string_view SniffEncoding(absl::string_view body, absl::string_view content_type) {
  return SniffEncodingAndSource(body, content_type).name;
}

SniffedEncoding SniffEncodingAndSource(absl::string_view body, absl::string_view content_type) {
  if (const ByteOrderMark* mark = FindByteOrderMark(body)) {
    return {mark->encoding, v1::CHARSET_SOURCE_BYTE_ORDER_MARK};
  }
  if (const Encoding* sent = FindEncoding(CharsetOf(content_type))) {
    return {sent->name, v1::CHARSET_SOURCE_HEADER};
  }
  if (const Encoding* declared = DeclaredEncoding(body)) {
    return {declared->name, v1::CHARSET_SOURCE_DOCUMENT};
  }
  // XML has a default of its own.
  if (MediaTypeOf(content_type) == "application/xhtml+xml") {
    return {"UTF-8", v1::CHARSET_SOURCE_DOCUMENT};
  }
  const absl::string_view whole = base::DropCutCharacter(body);
  if (base::IsAscii(whole)) return {kDefaultEncoding, v1::CHARSET_SOURCE_GUESS};
  return {base::IsValidUtf8(whole) ? "UTF-8" : Detect(body), v1::CHARSET_SOURCE_GUESS};
}

std::string DecodeToUtf8(absl::string_view bytes, absl::string_view encoding) {
  const ByteOrderMark* mark = FindByteOrderMark(bytes);
  return mark == nullptr ? Decode(bytes, encoding)
                         : Decode(bytes.substr(mark->bytes.size()), mark->encoding);
}

}  // namespace parallax::web
