#ifndef PARALLAX_WEB_ROBOTS_ROBOTS_DIRECTIVES_H_
#define PARALLAX_WEB_ROBOTS_ROBOTS_DIRECTIVES_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::web {

// The indexing rules that Googlebot takes from a page's headers and meta tags. The strictest wins.
struct RobotsDirectives {
  // Adds one X-Robots-Tag line, whose rules may stand behind an agent prefix.
  void AddHeader(absl::string_view line);
  // Adds a meta tag, if `name` is "robots" or "googlebot".
  void AddMeta(absl::string_view name, absl::string_view content);

  bool noindex = false;
  bool nofollow = false;
  // From "nosnippet" or "max-snippet:0".
  bool nosnippet = false;
  // "index" is written out.
  bool index = false;
  // The date of each "unavailable_after", as written.
  std::vector<std::string> unavailable_after;
  // Rules that no search engine knows.
  std::vector<std::string> unknown;
};

}  // namespace parallax::web

#endif  // PARALLAX_WEB_ROBOTS_ROBOTS_DIRECTIVES_H_
