#include "cli/flags/serve_flags.h"

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cli/args/command_line.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/endpoint.h"
#include "server/rpc/project_tokens.h"

namespace parallax::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

absl::StatusOr<server::ServePlan> Plan(std::vector<std::string> words) {
  const std::vector<Command> commands = {
      {.name = "serve", .operands = "ROLE", .groups = ServeFlags()}};
  words.insert(words.begin(), "serve");
  const auto invocation =
      ParseCommandLine(commands, words, [](const std::string&) { return std::string(); });
  if (!invocation.ok()) return invocation.status();
  return PlanServer(invocation->arguments);
}

absl::StatusOr<server::ServePlan> PlanOnKafka(std::vector<std::string> words) {
  words.insert(words.end(), {"--brokers", "kafka:9092", "--body-store", "bodies"});
  return Plan(words);
}

template <typename T>
std::string ErrorOf(const absl::StatusOr<T>& result) {
  return std::string(result.status().message());
}

TEST(Endpoint, ReadsNamesAndAddresses) {
  EXPECT_EQ(server::Endpoint::Parse("node-1.example:7070")->ToString(), "node-1.example:7070");
  EXPECT_EQ(server::Endpoint::Parse("[::1]:0")->ToString(), "[::1]:0");
  EXPECT_TRUE(server::Endpoint::Parse("[::1]:1")->IsLoopback());
  EXPECT_TRUE(server::Endpoint::Parse("localhost:1")->IsLoopback());
  EXPECT_FALSE(server::Endpoint::Parse("127.0.0.1.example:1")->IsLoopback());
  EXPECT_TRUE(server::Endpoint::Parse(":9090")->IsWildcard());
  for (const char* wrong : {"", "7070", "host", "host:", "host:65536", "::1:80", "http://a:1"}) {
    EXPECT_FALSE(server::Endpoint::Parse(wrong).ok()) << wrong;
  }
}

TEST(ServePlan, RolesOnOneMachineDoNotShareADefaultPort) {
  EXPECT_EQ(PlanOnKafka({"coordinator"})->listen->ToString(), "127.0.0.1:7070");
  EXPECT_EQ(PlanOnKafka({"fetcher"})->listen->ToString(), "127.0.0.1:0");
  EXPECT_EQ(PlanOnKafka({"auditor"})->listen->ToString(), "127.0.0.1:0");
  EXPECT_FALSE(PlanOnKafka({"extractor"})->listen.has_value());
}

TEST(ServePlan, AdvertisesAnAddressThatCanBeDialled) {
  const server::Endpoint listening = {"0.0.0.0", 4000};
  EXPECT_THAT(PlanOnKafka({"fetcher"})->AdvertisedAddress(listening), Not(HasSubstr("0.0.0.0")));
  EXPECT_EQ(PlanOnKafka({"fetcher", "--advertise", "a"})->AdvertisedAddress(listening), "a:4000");
  EXPECT_EQ(PlanOnKafka({"fetcher", "--advertise", "a:1"})->AdvertisedAddress(listening), "a:1");
  for (const char* address : {"fd00::7", "[fd00::7]"}) {
    EXPECT_EQ(PlanOnKafka({"fetcher", "--advertise", address})->AdvertisedAddress(listening),
              "[fd00::7]:4000");
  }
  EXPECT_FALSE(PlanOnKafka({"fetcher", "--advertise", "0.0.0.0:1"}).ok());
}

TEST(ServePlan, PublicServicesNeedTokensBeyondLoopback) {
  EXPECT_THAT(ErrorOf(Plan({"all", "--listen", "0.0.0.0:1"})), HasSubstr("--tokens-file"));
  EXPECT_FALSE(PlanOnKafka({"coordinator", "--listen", "node:1"}).ok());
  EXPECT_TRUE(Plan({"all", "--listen", "0.0.0.0:1", "--insecure"}).ok());
  EXPECT_TRUE(PlanOnKafka({"fetcher", "--listen", "0.0.0.0:1"}).ok());
}

TEST(ServePlan, NamesTheFlagThatIsMissing) {
  EXPECT_THAT(ErrorOf(Plan({"fetcher"})), HasSubstr("--brokers"));
  EXPECT_THAT(ErrorOf(Plan({"all", "--brokers", "kafka:9092"})), HasSubstr("--body-store"));
  EXPECT_THAT(ErrorOf(Plan({"all", "--secret-file", "/dev/null"})), HasSubstr("empty"));
}

TEST(ProjectTokens, ATokenOpensOnlyItsProjects) {
  const auto tokens =
      server::ProjectTokens::Parse("# Teams\nshop one\nblog\tone\n\nnews two\n* all\n", "f");
  ASSERT_TRUE(tokens.ok());
  EXPECT_TRUE(tokens->Check("one", "shop").ok());
  EXPECT_TRUE(tokens->Check("one", "blog").ok());
  EXPECT_TRUE(tokens->Check("all", "anything").ok());
  EXPECT_TRUE(absl::IsPermissionDenied(tokens->Check("two", "shop")));
  EXPECT_TRUE(absl::IsUnauthenticated(tokens->Check("on", "shop")));
  EXPECT_TRUE(absl::IsUnauthenticated(tokens->Check("", "shop")));
}

TEST(ProjectTokens, AnErrorNamesTheLineButNotTheToken) {
  const std::string error =
      ErrorOf(server::ProjectTokens::Parse("shop one\nhush-hush\n", "tokens"));
  EXPECT_THAT(error, HasSubstr("tokens:2"));
  EXPECT_THAT(error, Not(HasSubstr("hush")));
  EXPECT_FALSE(server::ProjectTokens::Parse("# Nobody\n", "tokens").ok());
}

}  // namespace
}  // namespace parallax::cli
