#include "runtime/store/damage.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace parallax::runtime {
namespace {

namespace fs = std::filesystem;

// RocksDB's log format: blocks of records, each with a checksum (4 bytes), a length (2,
// little-endian) and a type (1). No record crosses the end of a block.
constexpr size_t kBlockBytes = size_t{32} << 10;
constexpr size_t kHeaderBytes = 7;
constexpr uint8_t kLastRecordType = 4;

}  // namespace

absl::Status DamageError(absl::string_view folder, absl::string_view cause) {
  return absl::DataLossError(absl::StrCat("the database in ", folder, " is damaged (", cause,
                                          "): run `parallax repair` to save what can be read"));
}

std::vector<fs::path> FilesIn(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

bool EndsInGarbage(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  if (!stream) return false;
  const std::streamoff size = stream.tellg();
  stream.seekg(size - size % static_cast<std::streamoff>(kBlockBytes));
  std::array<uint8_t, kBlockBytes> block{};
  stream.read(reinterpret_cast<char*>(block.data()), block.size());
  for (size_t at = 0; at + kHeaderBytes <= static_cast<size_t>(stream.gcount());) {
    const uint8_t type = block[at + 6];
    at += kHeaderBytes + block[at + 4] + size_t{256} * block[at + 5];
    if (type > kLastRecordType || at > kBlockBytes) return true;
  }
  return false;
}

absl::Status CheckFiles(const std::string& folder) {
  const std::vector<fs::path> files = FilesIn(folder);
  if (std::ranges::none_of(files, IsLog)) {
    return std::ranges::any_of(files, IsTable) ? DamageError(folder, "its log is missing")
                                               : absl::OkStatus();
  }
  for (const char* name : {"FORMAT", "CURRENT"}) {
    if (std::ranges::count(files, fs::path(name), &fs::path::filename) == 0) {
      return DamageError(folder, absl::StrCat(name, " is missing"));
    }
  }
  for (const fs::path& file : files) {
    const std::string name = file.filename();
    if ((IsLog(file) || absl::StartsWith(name, "MANIFEST-")) && EndsInGarbage(file)) {
      return DamageError(folder, absl::StrCat(name, " is overwritten"));
    }
  }
  return absl::OkStatus();
}

}  // namespace parallax::runtime
