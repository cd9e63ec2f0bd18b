#include "cli/input/folder_layout.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

TEST(InferBaseUrl, FindsThePathUnderWhichUrlsNameTheFiles) {
  const std::vector<std::string> urls = {"https://s.test/docs/", "https://s.test/docs/a"};
  EXPECT_EQ(InferBaseUrl(urls, {"/a.html", "/index.html"}), "https://s.test/docs/");
  EXPECT_EQ(InferBaseUrl(urls, {"/docs/a.html", "/docs/index.html", "/index.html"}),
            "https://s.test/");
  EXPECT_EQ(InferBaseUrl({"https://s.test/a/", "https://s.test/b/"}, {"/index.html"}),
            "https://s.test/");
}

TEST(InferBaseUrl, NeedsAgreementButForAStrayUrl) {
  std::vector<std::string> urls = {"https://other.test/", "https://s.test/"};
  EXPECT_FALSE(InferBaseUrl({}, {"/index.html"}));
  EXPECT_FALSE(InferBaseUrl(urls, {"/index.html"}));
  urls.resize(10, "https://s.test/");
  EXPECT_EQ(InferBaseUrl(urls, {"/index.html"}), "https://s.test/");
}

TEST(UrlOfPage, SpellsAFileAsTheSiteDoes) {
  EXPECT_TRUE(OmitsExtensions({"http://h/a"}, "http://h/", {"/a.html", "/b.html"}));
  EXPECT_FALSE(OmitsExtensions({"http://h/"}, "http://h/", {"/index.html", "/b.html"}));
  EXPECT_EQ(UrlOfPage("http://h/d/", "/a/index.html", true), "http://h/d/a/");
  EXPECT_EQ(UrlOfPage("http://h/", "/reindex.html", true), "http://h/reindex");
  EXPECT_EQ(UrlOfPage("http://h/", "/é 5%?.html", false), "http://h/%C3%A9%205%25%3F.html");
}

}  // namespace
}  // namespace parallax::cli
