#include "base/text/text_file.h"

#include <unicode/ucnv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"

namespace parallax::base {
namespace {

absl::StatusOr<std::string> ReadAll(std::FILE* file, const std::string& path) {
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (file != nullptr && !std::feof(file) && !std::ferror(file)) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
  }
  if (file != nullptr && !std::ferror(file)) return bytes;
  return absl::InvalidArgumentError(absl::StrCat("cannot read ", path, ": ", std::strerror(errno)));
}

absl::Status NotText(absl::string_view bytes, absl::string_view name) {
  const bool is_workbook =
      absl::StartsWith(bytes, "PK\x03\x04") || absl::StartsWith(bytes, "\xD0\xCF\x11\xE0");
  return absl::InvalidArgumentError(
      absl::StrCat(name,
                   is_workbook ? " is a workbook or an archive"
                               : " is not text in UTF-8, or in UTF-16 with a byte-order mark",
                   "; save it as UTF-8 text (in a spreadsheet, as \"CSV UTF-8\")"));
}

}  // namespace

absl::StatusOr<std::string> ReadBytes(const std::string& path) {
  if (path == "-") return ReadAll(stdin, "standard input");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             &std::fclose);
  return ReadAll(file.get(), path);
}

absl::StatusOr<std::string> ReadUserFile(const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, ReadBytes(path));
  if (!absl::StrContains(bytes, '\0')) return bytes;
  return absl::InvalidArgumentError(
      absl::StrCat(path, " is UTF-16 or binary; save it as UTF-8 text"));
}

absl::StatusOr<std::string> DecodeTextFile(absl::string_view bytes, absl::string_view name) {
  const auto size = static_cast<int32_t>(bytes.size());
  UErrorCode error = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, nullptr, &error);
  const icu::LocalUConverterPointer converter(ucnv_open(marked ? marked : "UTF-8", &error));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &error);
  // No encoding with a mark grows by more than half.
  std::string text(marked == nullptr ? bytes.size() : bytes.size() * 3 / 2, '\0');
  text.resize(ucnv_toAlgorithmic(UCNV_UTF8, converter.getAlias(), text.data(),
                                 static_cast<int32_t>(text.size()), bytes.data(), size, &error));
  if (U_FAILURE(error) || absl::StrContains(text, '\0')) return NotText(bytes, name);
  // Files that were joined end to end have a byte-order mark at the start of each.
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}, {"\xEF\xBB\xBF", ""}});
}

absl::StatusOr<std::string> ReadTextFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(path));
  return DecodeTextFile(bytes, path);
}

}  // namespace parallax::base
