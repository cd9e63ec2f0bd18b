// The input is a path and a crawler's token, each on a line, and then a robots.txt file.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "base/text/utf8.h"
#include "tests/fuzz/fuzz_target.h"
#include "web/robots/robots_txt.h"

namespace parallax {

void Fuzz(absl::string_view input) {
  const absl::string_view path = TakeFirstLine(input);
  const absl::string_view token = TakeFirstLine(input);
  const web::RobotsTxt robots(input);

  const web::RobotsTxt::Verdict verdict = robots.Check(path, token);
  REQUIRE(base::IsValidUtf8(verdict.rule));
  REQUIRE(verdict.allowed != absl::StartsWith(verdict.rule, "Disallow: "));
  REQUIRE(verdict.allowed || !robots.DisallowedPatterns(robots.Names(token) ? token : "*").empty());
  REQUIRE(robots.Check("/robots.txt", token).allowed);

  const std::vector<web::RobotsTxt::Verdict> each =
      robots.CheckEach(path, {{"*", ""}, {token, ""}, {"", token}});
  REQUIRE(each[1].rule == verdict.rule && each[2].rule == verdict.rule);

  const web::RobotsTxt with_other_line_ends(absl::StrReplaceAll(input, {{"\n", "\r\n"}}));
  REQUIRE(with_other_line_ends.Check(path, token).rule == verdict.rule);

  const absl::Duration delay = robots.CrawlDelay(token).value_or(absl::ZeroDuration());
  REQUIRE(delay >= absl::ZeroDuration() && delay <= absl::Hours(24));
  REQUIRE(std::ranges::all_of(robots.sitemaps(), base::IsValidUtf8));
  REQUIRE(std::ranges::all_of(robots.DisallowedPatterns(token), base::IsAscii));
}

}  // namespace parallax
