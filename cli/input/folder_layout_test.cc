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
  EXPECT_EQ(UrlOfPage("http://h/d/", "/a/index.html", {.omits_extension = true}), "http://h/d/a/");
  EXPECT_EQ(UrlOfPage("http://h/", "/reindex.html", {.omits_extension = true}), "http://h/reindex");
  EXPECT_EQ(UrlOfPage("http://h/", "/é 5%?.html"), "http://h/%C3%A9%205%25%3F.html");
}

TEST(UrlOfPage, OmitsTheSlashOfASubfolderIfTheSiteDoes) {
  const std::vector<std::string> pages = {"/index.html", "/a/index.html", "/b/index.html"};
  EXPECT_TRUE(OmitsSlashes({"http://h/", "http://h/a", "http://h/b"}, "http://h/", pages));
  EXPECT_FALSE(OmitsSlashes({"http://h/a", "http://h/b/"}, "http://h/", pages));
  EXPECT_FALSE(OmitsSlashes({"http://h/", "http://h/none"}, "http://h/", pages));
  EXPECT_EQ(UrlOfPage("http://h/d/", "/a/index.html", {.omits_slash = true}), "http://h/d/a");
  EXPECT_EQ(UrlOfPage("http://h/d/", "/index.html", {.omits_slash = true}), "http://h/d/");
  EXPECT_EQ(InferBaseUrl({"http://h/d/a", "http://h/d/b"}, pages), "http://h/d/");
}

}  // namespace
}  // namespace parallax::cli
