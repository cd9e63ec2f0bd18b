#include "auditor/checks/ai_access/ai_access.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "parallax/internal/fetch.pb.h"
#include "re2/re2.h"
#include "web/robots/agents.h"
#include "web/robots/robots_txt.h"

namespace parallax::auditor {
namespace {

bool Searches(const v1::Agent& agent) {
  return agent.purpose() == v1::AGENT_PURPOSE_SEARCH ||
         agent.purpose() == v1::AGENT_PURPOSE_AI_SEARCH;
}

void SearchBotBlocked(const AuditedPage& page, Reporter& report) {
  if (!page.indexable()) return;
  const auto& access = page.seen.robots_txt_access_by_agent();
  if (access.empty()) return report.NotEvaluated("robots.txt could not be read");
  for (const v1::Agent& agent : report.settings().agents()) {
    if (Searches(agent) && access.count(agent.token()) == 0) {
      report.NotEvaluated("an agent was added after the crawl");
    }
  }
  std::set<std::string> blocked;
  for (const auto& [token, verdict] : access) {
    if (verdict == v1::ACCESS_BLOCKED) blocked.insert(token);
  }
  if (blocked.empty()) return;

  std::map<std::string, std::vector<std::string>> tokens_by_rule;
  for (const v1::Agent& agent : web::TrackedAgents(report.settings().agents())) {
    if (Searches(agent) && blocked.contains(agent.token())) {
      tokens_by_rule[std::string(page.RuleFor(agent.token()))].push_back(agent.token());
    }
  }
  for (const auto& [rule, tokens] : tokens_by_rule) {
    const std::string agents = absl::StrJoin(tokens, ", ");
    report.Fail({.message = absl::StrCat("\"", rule, "\" closes the page to ", agents),
                 .variant = rule,
                 .evidence = {{"rule", rule}, {"agents", agents}}});
  }
}

bool MatchesEverything(absl::string_view pattern) {
  return absl::StripPrefix(pattern, "/").find_first_not_of('*') == absl::string_view::npos;
}

// A path that `pattern` matches.
std::string PathMatching(absl::string_view pattern) {
  const std::string path = absl::StrReplaceAll(absl::StripSuffix(pattern, "$"), {{"*", "x"}});
  return absl::StartsWith(path, "/") ? path : "/" + path;
}

// Whether `token` may fetch `path` for want of a rule, and not by an Allow meant for it.
bool IsAllowedByDefault(const web::RobotsTxt& robots, const std::string& path,
                        const std::string& token) {
  const web::RobotsTxt::Verdict verdict = robots.Check(path, token);
  return verdict.allowed && MatchesEverything(absl::StripPrefix(verdict.rule, "Allow: "));
}

void SkipsWildcardRules(const internal::SiteFile& file, Reporter& report) {
  // Each costs a pass over all rules for each agent.
  constexpr size_t kMaxPatterns = 100;
  if (file.has_fetch_error() || file.status_code() == 429 || file.status_code() >= 500) {
    return report.NotEvaluated("robots.txt could not be read");
  }
  const web::RobotsTxt robots(file.body());
  std::vector<std::string> patterns = robots.DisallowedPatterns("*");
  if (std::ranges::any_of(patterns, MatchesEverything)) return;
  std::ranges::sort(patterns);
  patterns.resize(std::min(patterns.size(), kMaxPatterns));
  std::erase_if(patterns, [&](const std::string& pattern) {
    return robots.Check(PathMatching(pattern), "*").allowed;
  });

  std::set<std::string> tokens;
  std::set<std::string> skipped;
  for (const v1::Agent& agent : web::TrackedAgents(report.settings().agents())) {
    if (agent.purpose() == v1::AGENT_PURPOSE_SEARCH || !robots.Names(agent.token())) continue;
    for (const std::string& pattern : patterns) {
      if (!IsAllowedByDefault(robots, PathMatching(pattern), agent.token())) continue;
      tokens.insert(agent.token());
      skipped.insert(pattern);
    }
  }
  if (tokens.empty()) return;
  const std::string agents = absl::StrJoin(tokens, ", ");
  report.Fail({.message = absl::StrCat(
                   agents, " may fetch what \"User-agent: *\" may not, such as ", *skipped.begin()),
               .evidence = {{"agents", agents}, {"paths", absl::StrJoin(skipped, ", ")}}});
}

void SnippetSuppressed(const AuditedPage& page, Reporter& report) {
  if (!page.indexable()) return;
  for (const AuditedPass* pass : page.passes()) {
    if (pass->robots.nosnippet) return report.Fail({.evidence = {{"robots", pass->robots_text}}});
  }
}

bool IsAbsent(const internal::SiteFile& file) {
  return file.status_code() == 404 || file.status_code() == 410;
}

bool WasRead(const internal::SiteFile& llms_txt, Reporter& report) {
  if (llms_txt.status_code() == 200 || IsAbsent(llms_txt)) return true;
  report.NotEvaluated("llms.txt could not be read");
  return false;
}

void LlmsTxtMissing(const internal::SiteFile& file, Reporter& report) {
  if (!WasRead(file, report) || !IsAbsent(file)) return;
  report.Fail({.evidence = {{"status", absl::StrCat(file.status_code())}}});
}

// In either of Markdown's forms, after any comments.
bool StartsWithH1(absl::string_view markdown) {
  static const LazyRE2 kHeading = {
      R"(^\s*(<!--(?s:.*?)-->\s*)*(#[ \t]+\S|[^\r\n]+\r?\n=+[ \t]*(\r?\n|$)))", RE2::Latin1};
  markdown = absl::StripPrefix(markdown, "\uFEFF");
  return RE2::PartialMatch({markdown.data(), markdown.size()}, *kHeading);
}

void LlmsTxtInvalid(const internal::SiteFile& file, Reporter& report) {
  constexpr size_t kQuotedBytes = 100;
  if (!WasRead(file, report) || IsAbsent(file) || StartsWithH1(file.body())) return;
  const bool is_page = IsPageInsteadOfFile(file.content_type(), file.body());
  report.Fail(
      {.message = is_page ? "llms.txt is an HTML page" : "llms.txt does not start with a heading",
       .severity = is_page ? kWarning : kNotice,
       .evidence = {{"start", file.body().substr(0, kQuotedBytes)}}});
}

}  // namespace

std::vector<Check> AiAccessChecks() {
  return {
      {.id = "ai-search-bot-blocked",
       .severity = kWarning,
       .summary = "A page that Google may index is closed to another search or AI search crawler",
       .why = "That service cannot show or cite the page. Rules meant to refuse AI training often "
              "catch search crawlers too.",
       .fix = "Allow the crawler in robots.txt. If blocking it is your policy, give it the purpose "
              "\"training\" among the agents in the config file.",
       .when = IsLivePage,
       .page = SearchBotBlocked},

      {.id = "ai-group-skips-wildcard-rules",
       .severity = kNotice,
       .scope = Scope::kSiteFile,
       .summary = "An AI crawler's own group in robots.txt opens what is closed to all others",
       .why = "A crawler that is named obeys only its own group, and nothing under "
              "\"User-agent: *\".",
       .fix = "Repeat the Disallow rules in the named group, or remove that group.",
       .robots_txt = SkipsWildcardRules},

      {.id = "ai-snippet-suppressed",
       .severity = kNotice,
       .summary = "The page forbids snippets",
       .why = "Its search result has no text, and Google's AI answers cannot draw on it.",
       .fix = "Remove nosnippet or max-snippet:0. To withhold a passage, mark it data-nosnippet.",
       .when = IsLivePage,
       .page = SnippetSuppressed},

      {.id = "llms-txt-missing",
       .severity = kNotice,
       .scope = Scope::kSiteFile,
       .summary = "The site has no llms.txt",
       .why = "Some AI tools read this optional guide to a site. It has no known effect on rank.",
       .fix = "If you want one, publish Markdown at /llms.txt: the site's name as a heading, and "
              "links to its main pages.",
       .llms_txt = LlmsTxtMissing},

      {.id = "llms-txt-invalid",
       .severity = kWarning,
       .scope = Scope::kSiteFile,
       .summary = "llms.txt is an HTML page",
       .why = "Tools expect Markdown. A page there is usually a route that answers every URL. The "
              "finding is a notice if it is text without a first heading.",
       .fix = "Serve Markdown that starts with \"# \" and the site's name, or answer 404.",
       .llms_txt = LlmsTxtInvalid},
  };
}

}  // namespace parallax::auditor
