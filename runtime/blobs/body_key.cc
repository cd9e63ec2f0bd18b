#include "runtime/blobs/body_key.h"

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace parallax::runtime {

absl::Status CheckBodyKey(absl::string_view key) {
  for (const absl::string_view part : absl::StrSplit(key, '/')) {
    if (part.empty() || part[0] == '.' || part[0] == '@' || absl::StrContains(part, '\0')) {
      return absl::InvalidArgumentError(
          absl::StrCat("\"", absl::CHexEscape(key), "\" is not a body store key"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckBodyFolder(absl::string_view folder) {
  if (absl::EndsWith(folder, "/")) return CheckBodyKey(folder.substr(0, folder.size() - 1));
  return absl::InvalidArgumentError(absl::StrCat("\"", folder, "\" does not end in a slash"));
}

}  // namespace parallax::runtime
