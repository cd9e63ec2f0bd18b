#include "export/pages/sitemap_files.h"

#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::exports {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string Folder() {
  std::string folder =
      testing::TempDir() + "/" + testing::UnitTest::GetInstance()->current_test_info()->name();
  std::filesystem::create_directories(folder);
  return folder;
}

void Fill(SitemapFiles& files, int count) {
  for (int i = 0; i < count; ++i)
    ASSERT_TRUE(files.Add(absl::StrCat("https://a.example/?b&n=", i), std::nullopt).ok());
}

TEST(SitemapFiles, AFullFileNeedsNoIndex) {
  SitemapFiles files(Folder() + "/map.xml", {.urls = 2});
  Fill(files, 2);
  EXPECT_EQ(files.Commit("https://a.example").value(), 0);
  EXPECT_THAT(base::ReadWholeFile(Folder() + "/map.xml").value(),
              AllOf(HasSubstr("<urlset"), HasSubstr("?b&amp;n=1</loc>")));
}

TEST(SitemapFiles, OneMoreUrlMakesAnIndexAndParts) {
  SitemapFiles files(Folder() + "/my map.xml", {.urls = 2});
  Fill(files, 3);
  EXPECT_TRUE(std::filesystem::is_empty(Folder()));
  EXPECT_EQ(files.Commit("https://a.example/maps/").value(), 2);
  EXPECT_THAT(base::ReadWholeFile(Folder() + "/my map.xml").value(),
              AllOf(HasSubstr("<sitemapindex"),
                    HasSubstr("<loc>https://a.example/maps/my%20map-2.xml</loc>")));
  EXPECT_THAT(base::ReadWholeFile(Folder() + "/my map-2.xml").value(),
              AllOf(HasSubstr("n=2"), Not(HasSubstr("n=1"))));
}

TEST(SitemapFiles, NoFilePassesTheLimitOfBytes) {
  SitemapFiles files(Folder() + "/map.xml", {.bytes = 1000});
  Fill(files, 40);
  EXPECT_EQ(files.Commit("https://a.example").value(), 3);
  for (const auto& file : std::filesystem::directory_iterator(Folder()))
    EXPECT_LE(file.file_size(), 1000);
}

}  // namespace
}  // namespace parallax::exports
