#include "cli/flags/audit_config.h"

#include <random>
#include <string>

#include "base/status_macros.h"
#include "cli/args/config_file.h"
#include "cli/input/baseline.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

absl::StatusOr<v1::AuditSettings> Read(const std::string& toml) {
  Arguments arguments;
  ASSIGN_OR_RETURN(arguments.config_sections, ParseConfig(toml, "p.toml", {"check"}));
  return ApplyAuditConfig(arguments);
}

std::string Error(const std::string& toml) { return std::string(Read(toml).status().message()); }

std::string Lost(const std::string& lines) { return "[checks.parity-content-lost]\n" + lines; }

v1::CheckSettings LostIn(const std::string& toml) {
  return Read(toml).value().checks().at("parity-content-lost");
}

TEST(AuditConfig, ACheckIsTurnedOffInAnySpelling) {
  for (const std::string& toml :
       {Lost("off = true"), Lost("enabled = false"), Lost("severity = 'OFF'"),
        std::string("[checks]\nparity_content_lost = false"),
        std::string("checks.parity-content-lost = 'off'")}) {
    EXPECT_TRUE(LostIn(toml).off()) << toml;
  }
  EXPECT_FALSE(LostIn(Lost("enabled = true\noff = false")).off());
}

TEST(AuditConfig, ThresholdsStandInTheCheckOrInTheirOwnTable) {
  const v1::CheckSettings check =
      LostIn(Lost("min-raw-words = 1_234_567\nthresholds = {min_kept_share = 0.12345678}"));
  EXPECT_EQ(check.thresholds().at("min_raw_words"), 1'234'567);
  EXPECT_EQ(check.thresholds().at("min_kept_share"), 0.12345678);
}

TEST(AuditConfig, AMistakeIsPlacedAndTheRightWordSuggested) {
  for (const auto& [line, message] : {std::pair{"min_raw_word = 1", "did you mean min_raw_words?"},
                                      {"severty = 'error'", "did you mean severity?"},
                                      {"severity = 'warn'", "did you mean warning?"},
                                      {"min_raw_words = -1", "from 0 up"},
                                      {"min_raw_words = '0,5'", "takes a number"},
                                      {"ignore = ['(']", "not valid RE2"},
                                      {"off\u00A0= true", "no-break space"},
                                      {"severity = “off”", "straight quotes"},
                                      {R"(ignore = "\?")", "'single quotes'"},
                                      {"ignore = ''", "none of them empty"},
                                      {"fail-on = 'error'", "flags go above"},
                                      {"[check.x]", "did you mean checks?"},
                                      {"[[agents]]", "needs a token and a purpose"}}) {
    EXPECT_THAT(Error(Lost(line)), testing::AllOf(HasSubstr("p.toml:2: "), HasSubstr(message)));
  }
  EXPECT_THAT(Error("[[agents]]\ntoken = 'Bot/1.0'"), HasSubstr("p.toml:2: token takes a name"));
}

TEST(AuditConfig, StagingHostsAreNormalised) {
  Arguments arguments;
  arguments.settings["staging-hosts"] = {Source::kFile,
                                         {"https://Stage.example/", "*.a.example", "qa:8080"}};
  EXPECT_THAT(ApplyAuditConfig(arguments).value().staging_hosts(),
              ElementsAre("stage.example", "*.a.example", "qa:8080"));
  arguments.settings["staging-hosts"].values = {"a.example/stage"};
  EXPECT_FALSE(ApplyAuditConfig(arguments).ok());
}

TEST(Baseline, IsTheIdsOfItsLines) {
  EXPECT_THAT(
      ParseBaseline("{\"findingId\":\"a\"}\n \n{\"x\":[],\"findingId\":\"b\"}", "f").value(),
      UnorderedElementsAre("a", "b"));
  EXPECT_TRUE(ParseBaseline("", "f").value().empty());
  for (const char* text : {"findingId,url", "[]", "{\"findingId\":1}", "{\"url\":\"a\"}"}) {
    EXPECT_THAT(ParseBaseline(text, "f").status().message(), HasSubstr("f:1: "));
  }
}

TEST(Baseline, DamageIsAnErrorOrLeavesOneId) {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    std::string line = R"({"findingId":"a1","evidence":{"raw":"\u00e9"},"relatedUrls":[]})";
    line[random() % line.size()] = static_cast<char>(random());
    const absl::StatusOr<Baseline> baseline = ParseBaseline(line, "f");
    EXPECT_TRUE(baseline.ok() ? baseline->size() == 1 : absl::IsInvalidArgument(baseline.status()));
  }
}

}  // namespace
}  // namespace parallax::cli
