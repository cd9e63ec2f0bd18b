#include "cli/flags/crawl_plan.h"

#include <fstream>
#include <string>
#include <vector>

#include "cli/args/command_line.h"
#include "cli/flags/crawl_flags.h"
#include "cli/flags/target_flags.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class CrawlPlanTest : public ::testing::Test {
 protected:
  absl::StatusOr<CrawlPlan> Plan(std::vector<std::string> words) {
    const std::vector<Command> commands = {
        {.name = "crawl", .operands = "URL", .groups = CrawlFlags()}};
    words.insert(words.begin(), "crawl");
    const Arguments arguments =
        ParseCommandLine(commands, words, [](const std::string&) { return ""; }).value().arguments;
    return PlanCrawl(arguments, TargetOf(arguments).value(), warnings_);
  }

  std::string Error(const std::vector<std::string>& words) {
    return std::string(Plan(words).status().message());
  }

  const std::string folder_ = ::testing::TempDir();
  std::vector<std::string> warnings_;
};

TEST_F(CrawlPlanTest, EveryFlagChangesTheRequest) {
  const std::string plain = Plan({"s.example"})->request.DebugString();
  for (const char* flag :
       {"--list",          "--scope=domain",      "--include=a",
        "--exclude=a",     "--no-sitemaps",       "--follow-nofollow",
        "--ignore-robots", "--check-external",    "--max-pages=1",
        "--max-depth=0",   "--max-duration=1s",   "--max-query-variants=1",
        "--concurrency=1", "--delay=1s",          "--timeout=1s",
        "--retries=0",     "--header=A: b",       "--user-agent=googlebot",
        "--render=never",  "--render-timeout=1s", "--max-age=1d",
        "--force",         "--restart",           "--map-origin=s.example=p.example",
        "--ignore-noindex"}) {
    EXPECT_NE(Plan({"s.example", flag}).value().request.DebugString(), plain) << flag;
  }
}

TEST_F(CrawlPlanTest, ALocalCrawlMayReachItsSeedsAndPreviews) {
  const CrawlPlan plan =
      *Plan({"s.example/a", "http://s.example:81", "--map-origin",
             "s.example=http://localhost:3000/", "--allow-network", "10.0.0.0/8,::1"});
  EXPECT_THAT(plan.seed_hosts, ElementsAre("localhost", "s.example"));
  EXPECT_EQ(plan.allowed_networks.size(), 2);
  EXPECT_EQ(plan.request.options().map_origins(0).preview(), "http://localhost:3000");
  EXPECT_EQ(plan.request.if_unfinished(), v1::IF_UNFINISHED_RESUME);
}

TEST_F(CrawlPlanTest, AServerResumesOnlyTheSameSeeds) {
  EXPECT_EQ(Plan({"s.example", "--server=h:1", "--no-sandbox"})->request.if_unfinished(),
            v1::IF_UNFINISHED_RESUME_SAME_SEEDS);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("--no-sandbox has no effect")));
}

TEST_F(CrawlPlanTest, AFolderIsSeededAtItsBaseUrlAndOpensNoAddress) {
  const CrawlPlan plan = *Plan({folder_, "--base-url", "https://s.example/docs"});
  EXPECT_TRUE(plan.folder.has_value());
  EXPECT_THAT(plan.request.seeds(), ElementsAre("https://s.example/docs/"));
  EXPECT_THAT(plan.seed_hosts, IsEmpty());
}

TEST_F(CrawlPlanTest, WrongInputIsNamed) {
  const std::string file = folder_ + "/urls.txt";
  std::ofstream(file) << "nonsense\n";
  EXPECT_THAT(Error({}), HasSubstr("nothing to crawl"));
  EXPECT_THAT(Error({"s.example", "htp://s.example"}), HasSubstr("\"htp://s.example\""));
  EXPECT_THAT(Error({"./dist"}), HasSubstr("existing folder"));
  EXPECT_THAT(Error({file}), HasSubstr("--seeds-file " + file));
  EXPECT_THAT(Error({folder_, "s.example"}), HasSubstr("alone"));
  EXPECT_THAT(Error({folder_, "--server=h:1"}), HasSubstr("through --server"));
  EXPECT_THAT(Error({"s.example", "--detach"}), HasSubstr("needs --server"));
  EXPECT_THAT(Error({"s.example", "--exclude", "*.pdf"}), HasSubstr("--exclude \"*.pdf\""));
  EXPECT_THAT(Error({"s.example", "--map-origin", "s.example"}), HasSubstr("two origins"));
  EXPECT_THAT(Error({"--seeds-file", file}), HasSubstr("holds no URL"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("urls.txt:1: \"nonsense\"")));
}

TEST_F(CrawlPlanTest, ABadHeaderIsRefusedWithoutItsValue) {
  const auto discreet = AllOf(HasSubstr("--header"), Not(HasSubstr("sesame")));
  EXPECT_THAT(Error({"s.example", "--header", "K:", "open.sesame"}), discreet);
  EXPECT_THAT(Error({"s.example", "--header", "Bearer sesame"}), discreet);
  EXPECT_THAT(Error({"s.example", "--header", "K: sesame\r\nL: 1"}), discreet);
}

}  // namespace
}  // namespace parallax::cli
