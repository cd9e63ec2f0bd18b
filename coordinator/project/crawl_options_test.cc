#include "coordinator/project/crawl_options.h"

#include <string>

#include "coordinator/project/option_field.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::StartsWith;

v1::CrawlOptions Options(const std::string& text) {
  v1::CrawlOptions options;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &options)) << text;
  return options;
}

std::string Error(const std::string& text) {
  return std::string(CompleteOptions(Options(text)).status().message());
}

TEST(CrawlOptions, EveryFieldThatUsersSetDeclaresAFlag) {
  // `audit`, `from_folder`, and the digests of the redirect map and the Search Console table.
  constexpr int kOthers = 4;
  EXPECT_EQ(OptionField::All().size(), v1::CrawlOptions::descriptor()->field_count() - kOthers);
}

TEST(CrawlOptions, OnlyUnsetFieldsTakeTheirDefaults) {
  const v1::CrawlOptions options = CompleteOptions(Options("retries: 0")).value();
  EXPECT_EQ(options.retries(), 0);
  EXPECT_EQ(options.concurrency(), 4);
  EXPECT_EQ(options.render(), v1::RENDER_MODE_AUTO);
  EXPECT_EQ(options.timeout().seconds(), 30);
  EXPECT_FALSE(options.has_max_depth());
}

TEST(CrawlOptions, AValueOutsideItsDeclarationIsNamed) {
  EXPECT_EQ(Error("concurrency: 0"), "concurrency must be from 1 to 256");
  EXPECT_EQ(Error("retries: 101"), "retries must be at most 100");
  EXPECT_EQ(Error("max_pages: 0"), "max-pages must be at least 1");
  EXPECT_EQ(Error("render_timeout {}"), "render-timeout must be above zero");
  EXPECT_EQ(Error("delay { seconds: -1 }"), "delay must not be negative");
  EXPECT_EQ(Error("render: 9"), "render 9 is not a known RenderMode");
  EXPECT_EQ(Error("user_agent: 'a\\nb'"), "user-agent must be one line");
  EXPECT_THAT(Error("exclude: ['a', '(']"), StartsWith("exclude \"(\" is not a regular"));
}

TEST(CrawlOptions, AResumeMayChangeOnlyWhatIsDeclaredSo) {
  EXPECT_THAT(FixedOptionsThatDiffer({}, Options("concurrency: 9 exclude: 'a' max_pages: 1")),
              IsEmpty());
  EXPECT_THAT(FixedOptionsThatDiffer({}, Options("include: 'a' no_sitemaps: true")),
              ElementsAre("include", "no-sitemaps"));
}

TEST(CrawlOptions, AnOptionThatAStoredCrawlLacksCountsAsItsDefault) {
  EXPECT_THAT(FixedOptionsThatDiffer({}, CompleteOptions({}).value()), IsEmpty());
}

TEST(CrawlOptions, WorkersGetNoHeadersOrPatterns) {
  EXPECT_EQ(OptionsForWorkers(Options("headers: 'K: v' exclude: 'a' audit {} force: true"))
                .ShortDebugString(),
            "force: true");
}

}  // namespace
}  // namespace parallax::coordinator
