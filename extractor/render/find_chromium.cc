#include "extractor/render/find_chromium.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"

namespace parallax::extractor {
namespace {

bool IsProgram(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::optional<std::string> Locate(const std::string& name) {
  if (absl::StrContains(name, '/')) return IsProgram(name) ? std::optional(name) : std::nullopt;
  const char* path = std::getenv("PATH");
  for (const absl::string_view folder :
       absl::StrSplit(path == nullptr ? "/usr/bin:/bin" : path, ':', absl::SkipEmpty())) {
    std::string candidate = absl::StrCat(folder, "/", name);
    if (IsProgram(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::string> FindChromium(const RendererOptions& options) {
  if (!options.chromium.empty()) {
    if (const std::optional<std::string> found = Locate(options.chromium)) return *found;
    return absl::FailedPreconditionError(
        absl::StrCat("cannot run Chromium: \"", options.chromium,
                     "\" is not a program; name another, or pass --render never"));
  }
  for (const char* name : {"chromium-headless-shell", "chrome-headless-shell", "chromium",
                           "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}) {
    if (const std::optional<std::string> found = Locate(name)) return *found;
  }
  return absl::FailedPreconditionError(
      "no Chromium on PATH: install it (on Debian, apt-get install chromium-headless-shell), or "
      "pass --render never");
}

}  // namespace parallax::extractor
