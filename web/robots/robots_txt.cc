#include "web/robots/robots_txt.h"

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"

namespace parallax::web {
namespace {

constexpr size_t kNotFound = absl::string_view::npos;
// Google reads this much of a line.
constexpr size_t kMaxLineBytes = 16663;

struct Field {
  // Google takes any key that starts with a known one.
  bool Is(std::initializer_list<absl::string_view> spellings) const {
    return std::any_of(spellings.begin(), spellings.end(), [this](absl::string_view spelling) {
      return absl::StartsWithIgnoreCase(key, spelling);
    });
  }

  absl::string_view key;
  absl::string_view value;
};

// The key is empty if the line holds no field. Two words need no colon between them.
Field ParseLine(absl::string_view line) {
  line = line.substr(0, kMaxLineBytes);
  line = absl::StripAsciiWhitespace(line.substr(0, line.find('#')));
  const size_t colon = line.find(':');
  const size_t separator = colon != kNotFound ? colon : line.find_first_of(" \t");
  if (separator == kNotFound) return {};
  const absl::string_view value = absl::StripAsciiWhitespace(line.substr(separator + 1));
  if (colon == kNotFound && value.find_first_of(" \t") != kNotFound) return {};
  return {line.substr(0, separator), value};
}

// The lines within the size limit, less a byte-order mark or the start of one. Half a rule would
// match more than its author meant, so a line that the limit cuts is left out.
absl::string_view Readable(absl::string_view body) {
  if (body.size() > RobotsTxt::kMaxBytes) {
    body = body.substr(0, body.find_last_of("\r\n", RobotsTxt::kMaxBytes) + 1);
  }
  for (const absl::string_view byte : {"\xEF", "\xBB", "\xBF"}) {
    if (!absl::ConsumePrefix(&body, byte)) break;
  }
  return body;
}

void UpperCaseEscapes(std::string& text) {
  for (size_t i = text.find('%'); i != kNotFound && i + 2 < text.size();
       i = text.find('%', i + 1)) {
    if (!absl::ascii_isxdigit(text[i + 1]) || !absl::ascii_isxdigit(text[i + 2])) continue;
    text[i + 1] = absl::ascii_toupper(text[i + 1]);
    text[i + 2] = absl::ascii_toupper(text[i + 2]);
  }
}

std::string NormalPattern(absl::string_view written) {
  std::string pattern;
  for (const char c : written) {
    if (absl::ascii_isascii(c)) {
      pattern += c;
    } else {
      absl::StrAppendFormat(&pattern, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  UpperCaseEscapes(pattern);
  return pattern;
}

// Taking the first place where each piece between two stars fits never loses a match, so nothing is
// tried twice, and `memmem` takes linear time.
bool Matches(absl::string_view pattern, absl::string_view path) {
  const bool anchored = absl::ConsumeSuffix(&pattern, "$");
  size_t star = pattern.find('*');
  if (!absl::ConsumePrefix(&path, pattern.substr(0, star))) return false;
  if (star == kNotFound) return !anchored || path.empty();
  while (star != kNotFound) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    const absl::string_view piece = pattern.substr(0, star);
    if (star == kNotFound && anchored) return absl::EndsWith(path, piece);
    const void* found = memmem(path.data(), path.size(), piece.data(), piece.size());
    if (found == nullptr) return false;
    path.remove_prefix(static_cast<const char*>(found) - path.data() + piece.size());
  }
  return true;
}

absl::string_view ProductToken(absl::string_view value, bool with_digits) {
  const auto* const end = std::find_if_not(value.begin(), value.end(), [&](char c) {
    return absl::ascii_isalpha(c) || c == '-' || c == '_' ||
           (with_digits && absl::ascii_isdigit(c));
  });
  return value.substr(0, end - value.begin());
}

}  // namespace

class RobotsTxt::Parser {
 public:
  explicit Parser(RobotsTxt& robots) : robots_(robots) {}

  void Add(const Field& field) {
    if (field.Is({"user-agent", "useragent", "user agent"})) {
      AddAgent(field.value);
    } else if (field.Is({"allow"})) {
      AddRule(true, field.value);
    } else if (field.Is({"disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"})) {
      AddRule(false, field.value);
    } else if (field.Is({"crawl-delay"})) {
      AddDelay(field.value);
    } else if (field.Is({"sitemap", "site-map"})) {
      if (!field.value.empty()) robots_.sitemaps_.push_back(base::RepairUtf8(field.value));
    } else if (field.Is({"noindex"})) {
      robots_.has_noindex_rule_ = true;
    }
  }

 private:
  void AddAgent(absl::string_view value) {
    if (std::exchange(group_closed_, false)) {
      robots_.groups_.emplace_back();
      awaiting_delay_.clear();
    }
    if (value.substr(0, value.find_first_of(" \t")) == "*") {
      Name("*");
      return;
    }
    // The RFC's tokens end at a digit, but some crawlers' names hold one.
    Name(ProductToken(value, /*with_digits=*/false));
    Name(ProductToken(value, /*with_digits=*/true));
  }

  void Name(absl::string_view token) {
    if (token.empty()) return;
    std::string key = absl::AsciiStrToLower(token);
    std::vector<size_t>& groups = robots_.agents_[key].groups;
    const size_t group = robots_.groups_.size() - 1;
    if (groups.empty() || groups.back() != group) groups.push_back(group);
    awaiting_delay_.push_back(std::move(key));
  }

  void AddRule(bool allows, absl::string_view value) {
    if (robots_.groups_.empty()) {
      robots_.has_rule_before_agent_ = true;
      return;
    }
    group_closed_ = true;
    if (value.empty()) return;
    std::vector<Rule>& rules = robots_.groups_.back();
    const std::string text =
        absl::StrCat(allows ? "Allow: " : "Disallow: ", base::RepairUtf8(value));
    rules.push_back({allows, NormalPattern(value), text});
    // To Google, allowing a directory's index page allows the directory's own URL.
    const size_t slash = value.rfind('/');
    if (allows && slash != kNotFound && absl::StartsWith(value.substr(slash), "/index.htm")) {
      rules.push_back({allows, NormalPattern(value.substr(0, slash + 1)) + "$", text});
    }
  }

  // Google does not know this field, so it closes no group; it binds the agents above it only.
  void AddDelay(absl::string_view value) {
    double seconds = 0;
    if (absl::SimpleAtod(value, &seconds) && seconds >= 0) {
      for (const std::string& token : awaiting_delay_) {
        robots_.agents_[token].crawl_delay = std::min(absl::Seconds(seconds), absl::Hours(24));
      }
    }
    awaiting_delay_.clear();
  }

  RobotsTxt& robots_;
  // The next agent line starts a group.
  bool group_closed_ = true;
  std::vector<std::string> awaiting_delay_;
};

RobotsTxt::RobotsTxt(absl::string_view body) {
  Parser parser(*this);
  for (const absl::string_view line : absl::StrSplit(Readable(body), absl::ByAnyChar("\r\n"))) {
    parser.Add(ParseLine(line));
  }
  for (std::vector<Rule>& rules : groups_) {
    std::sort(rules.begin(), rules.end(),
              [](const Rule& a, const Rule& b) { return a.priority() > b.priority(); });
  }
}

RobotsTxt::Verdict RobotsTxt::Check(absl::string_view path_and_query, absl::string_view token,
                                    absl::string_view fallback) const {
  return Decide(path_and_query, Obeyed({token, fallback}));
}

std::vector<RobotsTxt::Verdict> RobotsTxt::CheckEach(absl::string_view path_and_query,
                                                     absl::Span<const Crawler> crawlers) const {
  std::vector<const Agent*> agents;
  std::vector<Verdict> verdicts;
  agents.reserve(crawlers.size());
  verdicts.reserve(crawlers.size());
  for (const Crawler& crawler : crawlers) {
    const Agent* agent = Obeyed(crawler);
    const auto same = std::find(agents.begin(), agents.end(), agent);
    verdicts.push_back(same == agents.end() ? Decide(path_and_query, agent)
                                            : verdicts[same - agents.begin()]);
    agents.push_back(agent);
  }
  return verdicts;
}

bool RobotsTxt::Names(absl::string_view token) const { return Find(token) != nullptr; }

std::vector<std::string> RobotsTxt::DisallowedPatterns(absl::string_view token) const {
  std::vector<std::string> patterns;
  const Agent* agent = Find(token);
  if (agent == nullptr) return patterns;
  for (const size_t group : agent->groups) {
    for (const Rule& rule : groups_[group]) {
      if (!rule.allows) patterns.push_back(rule.pattern);
    }
  }
  return patterns;
}

std::optional<absl::Duration> RobotsTxt::CrawlDelay(absl::string_view token) const {
  const Agent* agent = Obeyed({token, ""});
  return agent != nullptr ? agent->crawl_delay : std::nullopt;
}

const RobotsTxt::Agent* RobotsTxt::Find(absl::string_view token) const {
  if (token.empty() || agents_.empty()) return nullptr;
  const auto found = agents_.find(absl::AsciiStrToLower(token));
  return found == agents_.end() ? nullptr : &found->second;
}

const RobotsTxt::Agent* RobotsTxt::Obeyed(const Crawler& crawler) const {
  if (const Agent* own = Find(crawler.token)) return own;
  if (const Agent* fallback = Find(crawler.fallback)) return fallback;
  return Find("*");
}

RobotsTxt::Verdict RobotsTxt::Decide(absl::string_view path_and_query, const Agent* agent) const {
  // RFC 9309, section 2.2.2: the file itself is always allowed.
  if (agent == nullptr || path_and_query == "/robots.txt") return {};
  absl::string_view path = path_and_query.empty() ? "/" : path_and_query;
  std::string normal;
  if (absl::StrContains(path, '%')) {
    normal = std::string(path);
    UpperCaseEscapes(normal);
    path = normal;
  }
  const Rule* best = nullptr;
  for (const size_t group : agent->groups) {
    for (const Rule& rule : groups_[group]) {
      if (best != nullptr && rule.priority() <= best->priority()) break;
      if (Matches(rule.pattern, path)) best = &rule;
    }
  }
  return best == nullptr ? Verdict{} : Verdict{best->allows, best->text};
}

}  // namespace parallax::web
