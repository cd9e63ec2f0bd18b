#ifndef PARALLAX_WEB_ROBOTS_ROBOTS_TXT_H_
#define PARALLAX_WEB_ROBOTS_ROBOTS_TXT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"

namespace parallax::web {

// A robots.txt file, read by RFC 9309 as Google reads it. Any input parses. Immutable.
class RobotsTxt {
 public:
  // Bytes beyond this many are ignored.
  static constexpr size_t kMaxBytes = size_t{500} * 1024;

  struct Verdict {
    bool allowed = true;
    // The rule that decided, such as "Disallow: /cart"; empty if none matched.
    std::string rule;
  };

  // An empty file allows everything.
  explicit RobotsTxt(absl::string_view body = "");

  // `token` obeys the groups that name it; failing that those of `fallback`, then those of "*".
  Verdict Check(absl::string_view path_and_query, absl::string_view token,
                absl::string_view fallback = "") const;

  struct Crawler {
    absl::string_view token;
    absl::string_view fallback;
  };

  // As `Check` for each crawler, but those that obey the same groups cost one check together.
  std::vector<Verdict> CheckEach(absl::string_view path_and_query,
                                 absl::Span<const Crawler> crawlers) const;

  // Whether some group names `token`, which may be "*".
  bool Names(absl::string_view token) const;
  // The patterns of the Disallow rules in the groups that name `token`.
  std::vector<std::string> DisallowedPatterns(absl::string_view token) const;
  // The delay asked of `token`, or of "*" if no group names it. At most a day.
  std::optional<absl::Duration> CrawlDelay(absl::string_view token) const;
  // As written.
  const std::vector<std::string>& sitemaps() const { return sitemaps_; }

  bool has_rule_before_agent() const { return has_rule_before_agent_; }
  bool has_noindex_rule() const { return has_noindex_rule_; }

 private:
  class Parser;

  struct Rule {
    // The longer pattern wins, and "Allow" wins a tie.
    size_t priority() const { return 2 * pattern.size() + (allows ? 1 : 0); }

    bool allows = false;
    std::string pattern;
    // For `Verdict::rule`.
    std::string text;
  };

  struct Agent {
    // Indexes into `groups_`.
    std::vector<size_t> groups;
    std::optional<absl::Duration> crawl_delay;
  };

  const Agent* Find(absl::string_view token) const;
  const Agent* Obeyed(const Crawler& crawler) const;
  Verdict Decide(absl::string_view path_and_query, const Agent* agent) const;

  // Each group's rules, highest priority first.
  std::vector<std::vector<Rule>> groups_;
  // By lower-case token.
  absl::flat_hash_map<std::string, Agent> agents_;
  std::vector<std::string> sitemaps_;
  bool has_rule_before_agent_ = false;
  bool has_noindex_rule_ = false;
};

}  // namespace parallax::web

#endif  // PARALLAX_WEB_ROBOTS_ROBOTS_TXT_H_
