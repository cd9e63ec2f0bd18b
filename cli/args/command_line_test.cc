#include "cli/args/command_line.h"

#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "base/text/units.h"
#include "cli/args/help.h"
#include "cli/flags/crawl_flags.h"
#include "cli/flags/target_flags.h"
#include "client/target.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

const std::vector<Command>& Commands() {
  static const std::vector<Command> kCommands = {
      {.name = "crawl", .operands = "URL...", .groups = CrawlFlags()},
      {.name = "status", .groups = {TargetFlags()}},
      {.name = "export", .operands = "KIND", .operand_choices = {"observations", "findings"}}};
  return kCommands;
}

absl::StatusOr<Invocation> Parse(const Words& words, Variables variables = {}) {
  return ParseCommandLine(Commands(), words,
                          [&](const std::string& name) { return variables[name]; });
}

Arguments Parsed(const Words& words, const Variables& variables = {}) {
  return Parse(words, variables).value().arguments;
}

std::string Error(const Words& words, const Variables& variables = {}) {
  return std::string(Parse(words, variables).status().message());
}

std::string Config(const std::string& bytes) {
  std::string path = ::testing::TempDir() + "/p.toml";
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

TEST(CommandLine, FlagsAndOperandsMixInAnyOrder) {
  const Arguments got = Parsed({"crawl", "--max-pages=5", "a", "--list", "b", "-H", "A: 1",
                                "-HB: 2", "--delay", "1.5s", "--seeds-file", "-", "--", "--c"});
  EXPECT_THAT(got.operands, ElementsAre("a", "b", "--c"));
  EXPECT_THAT(got.List("header"), ElementsAre("A: 1", "B: 2"));
  EXPECT_EQ(got.Count("max-pages"), 5);
  EXPECT_EQ(got.Duration("delay"), absl::Milliseconds(1500));
  EXPECT_EQ(got.Text("seeds-file"), "-");
  EXPECT_TRUE(got.Switch("list"));
  EXPECT_EQ(got.Count("max-depth"), std::nullopt);
}

TEST(CommandLine, FlagBeatsEnvironmentBeatsFileBeatsDefault) {
  const std::string file = Config(
      "retries = 1\nmax_depth = 1\nmax-pages = 1\nlist = true\n"
      "exclude = ['a', 'b']\ninclude = ['a', 'b']\n");
  const Arguments got =
      Parsed({"crawl", "--retries", "3", "--list=false"}, {{"PARALLAX_CONFIG", file},
                                                           {"PARALLAX_RETRIES", "2"},
                                                           {"PARALLAX_MAX_DEPTH", "2"},
                                                           {"PARALLAX_INCLUDE", "x{1,2}\ny"}});
  EXPECT_EQ(got.Count("retries"), 3);
  EXPECT_EQ(got.Count("max-depth"), 2);
  EXPECT_EQ(got.Count("max-pages"), 1);
  EXPECT_EQ(got.Count("concurrency"), 4);
  EXPECT_FALSE(got.Switch("list"));
  EXPECT_THAT(got.List("exclude"), ElementsAre("a", "b"));
  EXPECT_THAT(got.List("include"), ElementsAre("x{1,2}", "y"));
}

TEST(CommandLine, MistakesAreNamedWithTheNearestWord) {
  EXPECT_THAT(Error({"crwal"}), HasSubstr("did you mean crawl?"));
  EXPECT_THAT(Error({"crawl", "--max-page", "1"}),
              HasSubstr("--max-page; did you mean --max-pages?"));
  EXPECT_THAT(Error({"crawl", "-list"}), HasSubstr("did you mean --list?"));
  EXPECT_THAT(Error({"export", "finding"}), HasSubstr("did you mean findings?"));
  EXPECT_THAT(Error({"--project", "a", "status"}), HasSubstr("flags follow the command"));
  EXPECT_THAT(Error({"status", "x"}), HasSubstr("takes only flags"));
}

TEST(CommandLine, WrongValuesNameTheirSource) {
  EXPECT_THAT(Error({"crawl", "--render", "x"}),
              HasSubstr("--render takes auto, always, never or sample"));
  EXPECT_THAT(Error({"crawl", "--timeout", "30"}), HasSubstr("--timeout takes a duration"));
  EXPECT_THAT(Error({"crawl", "--timeout", "--list"}), HasSubstr("--timeout needs a value"));
  EXPECT_THAT(Error({"crawl", "--retries", "-1"}), HasSubstr("whole number"));
  EXPECT_THAT(Error({"crawl", "--retries", "4294967296"}), HasSubstr("up to"));
  EXPECT_THAT(Error({"crawl"}, {{"PARALLAX_LIST", "maybe"}}), HasSubstr("PARALLAX_LIST takes"));
  EXPECT_THAT(Error({"crawl", "--config", Config("\nconcurrency = 0")}),
              HasSubstr("p.toml:2: concurrency takes"));
}

TEST(CommandLine, ErrorsNeverQuoteAHeader) {
  for (const std::string& error :
       {Error({"crawl", "--heder=K: sesame"}), Error({"crawl", "--header", "K: sesame\xFF"}),
        Error({"status", "-HK: sesame"}), Error({"--header=K: sesame"}),
        Error({"crawl", "--config", Config("header = sesame")}),
        Error({"crawl", "--config", Config("header = tsesame")}),
        Error({"crawl", "--config", Config("header = {K = 'sesame'}")})}) {
    EXPECT_NE(error, "");
    EXPECT_THAT(error, Not(HasSubstr("ses")));
  }
}

TEST(ConfigFile, TakesKeysOfOtherCommandsButNotUnknownOnes) {
  EXPECT_EQ(Parsed({"status", "--config", Config("retries=1\nproject='a'")}).Text("project"), "a");
  EXPECT_THAT(Error({"status", "--config", Config("max_page = 1")}),
              HasSubstr("p.toml:1: unknown key \"max_page\"; did you mean max-pages?"));
  EXPECT_THAT(Error({"status", "--config", "missing.toml"}), HasSubstr("cannot read missing.toml"));
}

TEST(ConfigFile, TakesAByteOrderMarkAndCrlfButNotUtf16) {
  const std::string text = "# shop\r\nproject = \"a\"\r\n";
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  EXPECT_EQ(Parsed({"status", "--config", Config("\xEF\xBB\xBF" + text)}).Text("project"), "a");
  EXPECT_THAT(Error({"status", "--config", Config(wide)}), HasSubstr("is UTF-16"));
}

TEST(Help, WinsOverMistakesAndListsEveryFlagWithinTheWidth) {
  const Invocation asked = Parse({"crawl", "--nonsense", "-h"}).value();
  ASSERT_EQ(asked.action, Invocation::Action::kHelp);
  const std::string help = CommandHelp("parallax", *asked.command);
  for (const Flag* flag : asked.command->AllFlags()) EXPECT_THAT(help, HasSubstr(Synopsis(*flag)));
  for (const absl::string_view line : absl::StrSplit(help, '\n')) EXPECT_LE(line.size(), 80);
}

TEST(Target, TheStrongerOfServerAndDataDirCounts) {
  const Variables server = {{"PARALLAX_SERVER", "h:1"}};
  EXPECT_TRUE(TargetOf(Parsed({"status"}, server))->is_remote());
  EXPECT_FALSE(TargetOf(Parsed({"status", "--data-dir", "d"}, server))->is_remote());
  EXPECT_FALSE(TargetOf(Parsed({"status", "--data-dir", "d", "--server", "h:1"})).ok());
}

TEST(Target, SuggestedCommandsCanBePasted) {
  EXPECT_EQ(TargetOf(Parsed({"status"}))->CommandLine("crawls"), "parallax crawls");
  const Arguments arguments = Parsed({"status", "--data-dir", "Jo's data", "--project", "a"},
                                     {{"PARALLAX_COMMAND", "tools/run"}});
  EXPECT_EQ(TargetOf(arguments)->CommandLine("crawls"),
            R"(tools/run crawls --data-dir 'Jo'\''s data' --project a)");
}

TEST(Units, DurationsNeedAUnit) {
  EXPECT_EQ(base::ReadDuration("500ms"), absl::Milliseconds(500));
  EXPECT_EQ(base::ReadDuration("1h30m"), absl::Minutes(90));
  EXPECT_EQ(base::ReadDuration("7d"), absl::Hours(168));
  EXPECT_EQ(base::ReadDuration("0"), absl::ZeroDuration());
  for (const char* text : {"", "5", "s", "-1s", "1w", "1.2.3s", "inf", "99999999999d"}) {
    EXPECT_EQ(base::ReadDuration(text), std::nullopt) << text;
  }
}

TEST(Units, NumbersReadEasily) {
  EXPECT_EQ(base::Counted(1, "page"), "1 page");
  EXPECT_EQ(base::Counted(1'002'030, "page"), "1,002,030 pages");
  EXPECT_EQ(base::RoughBytes(12'345'678), "12.3 MB");
  EXPECT_EQ(base::RoughDuration(absl::Seconds(185)), "3m 05s");
}

}  // namespace
}  // namespace parallax::cli
