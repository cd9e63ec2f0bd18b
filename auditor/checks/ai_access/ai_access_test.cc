#include <string>

#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/response_cases.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

TEST(AiAccess, BlockingSearchIsAFaultAndBlockingTrainingIsNot) {
  const std::string open = Allowed("Googlebot");
  const std::string two = open + Blocked("OAI-SearchBot") + Blocked("PerplexityBot");
  const std::string policy = "agents { token: 'PerplexityBot' purpose: AGENT_PURPOSE_TRAINING }";
  const std::string added = "agents { token: 'ExampleBot' purpose: AGENT_PURPOSE_AI_SEARCH }";
  ExpectOutcomes(
      "ai-search-bot-blocked",
      {{"one rule", Page(two), "warning"},
       {"two rules", Page(two + Blocked("Bingbot", "Disallow: /p")), "warning warning"},
       {"training", Page(open + Blocked("GPTBot") + Blocked("Google-Extended")), kPasses},
       {"user fetches", Page(open + Blocked("ChatGPT-User")), kPasses},
       {"policy", VerdictsOn(Observed().With(open + Blocked("PerplexityBot")), policy), kPasses},
       {"closed to all", Page(Blocked("Googlebot") + Blocked("Bingbot")), kPasses},
       {"noindex", Page(two + Tagged("noindex")), kPasses},
       {"agent added later", VerdictsOn(Observed().With(open), added), kNotEvaluated},
       {"unknown rules", Page(""), kNotEvaluated}});
}

TEST(AiAccess, ANamedGroupShouldRepeatTheWildcardRules) {
  const auto groups = [](const std::string& all, const std::string& token, const std::string& own) {
    return RobotsFile(
        Body(R"(User-agent: *\n)" + all + R"(\nUser-agent: )" + token + R"(\n)" + own));
  };
  const std::string cart = "Disallow: /cart";
  ExpectOutcomes("ai-group-skips-wildcard-rules",
                 {{"allows all", groups(cart, "GPTBot", "Allow: /"), "notice"},
                  {"empty Disallow", groups(cart, "claudebot", "Disallow:"), "notice"},
                  {"other rules", groups("Disallow: /*.pdf$", "GPTBot", cart), "notice"},
                  {"repeats them", groups(cart, "GPTBot", cart), kPasses},
                  {"blocks all", groups(cart, "GPTBot", "Disallow: /"), kPasses},
                  {"allow-list", groups(cart + R"(\nDisallow: /)", "GPTBot", "Allow: /"), kPasses},
                  {"specific Allow", groups(cart, "GPTBot", "Allow: /cart"), kPasses},
                  {"not an AI crawler", groups(cart, "Googlebot", "Allow: /"), kPasses},
                  {"unreachable", RobotsFile(Status(500)), kNotEvaluated}});
}

TEST(AiAccess, LlmsTxtIsAbsentOnlyWhenTheServerSaysSo) {
  ExpectOutcomes("llms-txt-missing",
                 {{"404", LlmsFile(Status(404)), "notice"},
                  {"410", LlmsFile(Status(410)), "notice"},
                  {"present", LlmsFile(Body("# Shop")), kPasses},
                  {"not checked",
                   LlmsFile("fetch_error: 'blocked-by-robots' "
                            "fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS"),
                   kNotEvaluated},
                  {"401", LlmsFile(Status(401)), kNotEvaluated},
                  {"403", LlmsFile(Status(403)), kNotEvaluated},
                  {"429", LlmsFile(Status(429)), kNotEvaluated},
                  {"5xx", LlmsFile(Status(500)), kNotEvaluated}});
}

TEST(AiAccess, LlmsTxtIsMarkdownWithAHeading) {
  ExpectOutcomes("llms-txt-invalid",
                 {{"page", LlmsFile(Body("<!DOCTYPE html><p>App")), "warning"},
                  {"no heading", LlmsFile(Body(R"(Welcome\n# Shop)")), "notice"},
                  {"H2", LlmsFile(Body("## Shop")), "notice"},
                  {"only an H1", LlmsFile(Body("# Shop") + "content_type: 'text/plain'"), kPasses},
                  {"byte-order mark", LlmsFile(Body("\uFEFF\\n# Shop")), kPasses},
                  {"underlined H1", LlmsFile(Body(R"(Shop\n====\n)")), kPasses},
                  {"sent as HTML", LlmsFile(Body("# Shop") + "content_type: 'text/html'"), kPasses},
                  {"absent", LlmsFile(Status(404)), kPasses}});
}

}  // namespace
}  // namespace parallax::auditor
