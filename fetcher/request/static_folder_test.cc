#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "fetcher/http/headers.h"
#include "fetcher/request/redirect_rules.h"
#include "fetcher/request/static_folder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::fetcher {
namespace {

namespace fs = std::filesystem;

fs::path Root() {
  return fs::path(testing::TempDir()) /
         testing::UnitTest::GetInstance()->current_test_info()->name();
}

StaticFolder Folder(const std::map<std::string, std::string>& files, const std::string& base = "/",
                    bool omits_slash = false) {
  for (const auto& [name, content] : files) {
    fs::create_directories((Root() / name).parent_path());
    std::ofstream(Root() / name) << content;
  }
  return StaticFolder::Open(Root(), "https://shop.test" + base, omits_slash).value();
}

// The status, and the body or the location.
std::string Get(const StaticFolder& folder, const std::string& path) {
  const internal::HttpResponse response =
      folder.Answer(*web::Url::Parse("https://shop.test" + path), "GET", 100);
  return absl::StrCat(response.status_code(), " ", response.body(),
                      HeaderValue(response.headers(), "location"));
}

TEST(StaticFolder, NeitherServesNorListsDotFilesOrWhatIsOutside) {
  const StaticFolder folder = Folder({{".env", "x"},
                                      {".git/a.html", "x"},
                                      {".well-known/a.txt", "open"},
                                      {".well-known/.key", "x"},
                                      {"../outside.html", "x"},
                                      {"a/b.htm", "b"},
                                      {"_redirects", "/rewritten /.env 200"}});
  fs::create_symlink(Root() / ".env", Root() / "env.html");
  fs::create_symlink(Root() / "../outside.html", Root() / "out.html");
  for (const char* path : {"/.env", "/%2Eenv", "/.git/a", "/.well-known/.key", "/env.html",
                           "/out.html", "/rewritten", "/_redirects"}) {
    EXPECT_EQ(Get(folder, path), "404 ") << path;
  }
  EXPECT_EQ(Get(folder, "/.well-known/a.txt"), "200 open");
  EXPECT_THAT(folder.ListPages(), testing::ElementsAre("/a/b.htm"));
}

TEST(StaticFolder, ServesASubfolderWithOrWithoutItsSlash) {
  const std::map<std::string, std::string> files = {{"index.html", "home"}, {"a/index.html", "a"}};
  const StaticFolder with = Folder(files, "/d/");
  EXPECT_EQ(Get(with, "/d/a/"), "200 a");
  EXPECT_EQ(Get(with, "/d/a?q"), "301 https://shop.test/d/a/?q");
  const StaticFolder without = Folder(files, "/d/", /*omits_slash=*/true);
  EXPECT_EQ(Get(without, "/d/a"), "200 a");
  EXPECT_EQ(Get(without, "/d/a/?q"), "301 https://shop.test/d/a?q");
  EXPECT_EQ(Get(without, "/d/"), "200 home");
  EXPECT_EQ(Get(without, "/d"), "301 https://shop.test/d/");
  EXPECT_EQ(Get(without, "/d/b/"), "404 ");
}

TEST(StaticFolder, ObeysTheFirstRuleWhereNoFileAnswers) {
  const StaticFolder folder = Folder({{"index.html", "shell"},
                                      {"blog/kept.html", "kept"},
                                      {"forced.html", "hidden"},
                                      {"_redirects",
                                       "\xEF\xBB\xBF/old\t/new/  # moved\r\n"
                                       "/blog/* /news/:splat 302\r\n"
                                       "/café/:year/:id /p?y=:year&id=:id\n"
                                       "/forced https://other.test/ 308!\n"
                                       "/app/* /de/ 302 Country=de\n"
                                       "https://other.test/* /wrong\n"
                                       "/gone /index.html 410\n"
                                       "/app/* /index.html 200\n"}});
  EXPECT_EQ(Get(folder, "/old/?a=1"), "301 https://shop.test/new/?a=1");
  EXPECT_EQ(Get(folder, "/older"), "404 ");
  EXPECT_EQ(Get(folder, "/blog/2024/hi/"), "302 https://shop.test/news/2024/hi/");
  EXPECT_EQ(Get(folder, "/blog"), "302 https://shop.test/news/");
  EXPECT_EQ(Get(folder, "/blog/kept"), "200 kept");
  EXPECT_EQ(Get(folder, "/caf%c3%a9/2024/7"), "301 https://shop.test/p?y=2024&id=7");
  EXPECT_EQ(Get(folder, "/forced"), "308 https://other.test/");
  EXPECT_EQ(Get(folder, "/gone"), "410 shell");
  EXPECT_EQ(Get(folder, "/app/cart"), "200 shell");
}

TEST(StaticFolder, RulesMayRepeatTheBasePathOrNot) {
  const StaticFolder folder = Folder({{"_redirects", "/docs/a /docs/b\n/c /d"}}, "/docs/");
  EXPECT_EQ(Get(folder, "/docs/a"), "301 https://shop.test/docs/b");
  EXPECT_EQ(Get(folder, "/docs/c"), "301 https://shop.test/docs/d");
  EXPECT_EQ(Get(folder, "/c"), "404 ");
}

TEST(RedirectRules, AnyTextGivesSaneMatchesAndLeavesLaterRulesWhole) {
  constexpr absl::string_view kParts[] = {"/",  "/",   "*",    " ",  " /",      ":splat",
                                          ":a", "a",   "\n",   "#",  "!",       "%",
                                          "?",  "302", "\xFF", "..", "http://h"};
  std::mt19937 random(1);
  const auto noise = [&] {
    std::string text = "/";
    while (random() % 12 != 0) absl::StrAppend(&text, kParts[random() % std::size(kParts)]);
    return text;
  };
  for (int i = 0; i < 3000; ++i) {
    const std::string text = noise();
    const std::string path = noise();
    const std::optional<RedirectRules::Match> own = RedirectRules(text).Find("http://h", path);
    const std::optional<RedirectRules::Match> match =
        RedirectRules(text + "\n/* /new/:splat 307").Find("http://h", path);
    ASSERT_TRUE(match) << text;
    ASSERT_EQ(match->target, own ? own->target : "/new" + path) << text;
    ASSERT_THAT(match->status_code, testing::AllOf(testing::Ge(200), testing::Le(599)));
  }
}

}  // namespace
}  // namespace parallax::fetcher
