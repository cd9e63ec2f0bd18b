#include "base/text/text_file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"
#include "web/encoding/charset.h"

namespace parallax {
namespace {

std::string Decode(absl::string_view bytes) {
  if (absl::ConsumePrefix(&bytes, "\xEF\xBB\xBF")) return RepairUtf8(bytes);
  if (absl::ConsumePrefix(&bytes, "\xFF\xFE")) return DecodeToUtf8(bytes, "UTF-16LE");
  if (absl::ConsumePrefix(&bytes, "\xFE\xFF")) return DecodeToUtf8(bytes, "UTF-16BE");
  // These files are largely ASCII, which in UTF-16 has a zero in every other byte.
  const absl::string_view start = bytes.substr(0, 4096);
  std::array<size_t, 2> zeros = {};
  for (size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == '\0';
  if (zeros[0] + zeros[1] > start.size() / 8) {
    return DecodeToUtf8(bytes, zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE");
  }
  return IsValidUtf8(bytes) ? std::string(bytes) : DecodeToUtf8(bytes, "windows-1252");
}

absl::StatusOr<std::string> ReadAll(std::FILE* file, const std::string& path) {
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (file != nullptr && !std::feof(file) && !std::ferror(file)) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
  }
  if (file != nullptr && !std::ferror(file)) return bytes;
  return absl::InvalidArgumentError(absl::StrCat("cannot read ", path, ": ", std::strerror(errno)));
}

absl::StatusOr<std::string> ReadBytes(const std::string& path) {
  if (path == "-") return ReadAll(stdin, "standard input");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             &std::fclose);
  return ReadAll(file.get(), path);
}

}  // namespace

std::string DecodeTextFile(absl::string_view bytes) {
  // Files that were joined end to end have a byte-order mark at the start of each.
  return absl::StrReplaceAll(Decode(bytes), {{"\r\n", "\n"}, {"\r", "\n"}, {"\xEF\xBB\xBF", ""}});
}

absl::StatusOr<std::string> ReadTextFile(const std::string& path) {
  absl::StatusOr<std::string> bytes = ReadBytes(path);
  if (!bytes.ok()) return bytes;
  if (absl::StartsWith(*bytes, "PK\x03\x04") || absl::StartsWith(*bytes, "\xD0\xCF\x11\xE0")) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, " is a workbook or an archive; save it as CSV or plain text"));
  }
  std::string text = DecodeTextFile(*bytes);
  if (absl::StrContains(text, '\0')) {
    return absl::InvalidArgumentError(absl::StrCat(path, " is not a text file"));
  }
  return text;
}

}  // namespace parallax
