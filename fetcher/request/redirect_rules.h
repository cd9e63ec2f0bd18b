#ifndef PARALLAX_FETCHER_REQUEST_REDIRECT_RULES_H_
#define PARALLAX_FETCHER_REQUEST_REDIRECT_RULES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::fetcher {

// A folder's `_redirects` file: lines of "FROM TO [STATUS]". FROM may end in "*" and hold ":name"
// segments, which TO repeats as ":splat" and ":name". Immutable.
class RedirectRules {
 public:
  struct Match {
    // TO, filled in.
    std::string target;
    // 200, 404 and 410 serve the target in place.
    int status_code = 0;
    // "301!": the rule goes before a file.
    bool is_forced = false;
  };

  // Any text is accepted. Lines that are no rules, or have conditions, are left out.
  explicit RedirectRules(absl::string_view text);

  // The first rule for a URL's `origin` and `path`. A slash at the end of either path is ignored.
  std::optional<Match> Find(absl::string_view origin, absl::string_view path) const;

 private:
  struct Rule {
    // "" for any.
    std::string origin;
    std::vector<std::string> segments;
    bool has_splat = false;
    Match result;
  };

  static std::optional<Rule> ParseLine(absl::string_view line);

  std::vector<Rule> rules_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_REDIRECT_RULES_H_
