#ifndef PARALLAX_WEB_URL_MEANING_SECTION_H_
#define PARALLAX_WEB_URL_MEANING_SECTION_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::web {

// The origin, then the directories. /a/b, /a/b/ and /a/b/index.html are all pages of /a/.
std::vector<absl::string_view> DirectoriesOf(absl::string_view url);

// The origin and the first directory that names something. Pages that share them tend to share a
// template.
std::string SectionOf(const std::vector<absl::string_view>& directories);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_MEANING_SECTION_H_
