#include "web/url/url.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iterator>
#include <optional>
#include <random>
#include <string>

#include "absl/strings/str_replace.h"
#include "web/url/address.h"
#include "web/url/site_host.h"

namespace parallax::web {
namespace {

using ::testing::HasSubstr;

std::string Resolved(absl::string_view input, absl::string_view encoding = "UTF-8") {
  const std::optional<Url> url =
      Url::Parse("https://shop.example/a/b?q=/1")->Resolve(input, encoding);
  return url ? url->href() : "none";
}

TEST(Url, ResolvesReferences) {
  EXPECT_EQ(Resolved("#top"), "https://shop.example/a/b?q=/1");
  EXPECT_EQ(Resolved("?"), "https://shop.example/a/b?");
  EXPECT_EQ(Resolved(" c\n/d "), "https://shop.example/a/c/d");
  EXPECT_EQ(Resolved("../../x/%2E/y/.."), "https://shop.example/x/");
  EXPECT_EQ(Resolved("\\x\\\\y"), "https://shop.example/x//y");
  EXPECT_EQ(Resolved("//CDN.example:443"), "https://cdn.example/");
  EXPECT_EQ(Resolved("https:c"), "https://shop.example/a/c");
  EXPECT_EQ(Resolved("http:c"), "http://c/");
  EXPECT_EQ(Resolved("/ü {'}%?ü {'}"), "https://shop.example/%C3%BC%20%7B'%7D%?%C3%BC%20{%27}");
}

TEST(Url, NormalisesHosts) {
  EXPECT_EQ(Resolved("//BÜCHER。example"), "https://xn--bcher-kva.example/");
  EXPECT_EQ(Resolved("//straße.example"), "https://xn--strae-oqa.example/");
  EXPECT_EQ(Resolved("//0x7F.1"), "https://127.0.0.1/");
  EXPECT_EQ(Resolved("//2130706434"), "https://127.0.0.2/");
  EXPECT_EQ(Resolved("//0177.0.0.01."), "https://127.0.0.1/");
  EXPECT_EQ(Resolved("//[0:0::FFFF:127.0.0.1]:081"), "https://[::ffff:7f00:1]:81/");
  EXPECT_EQ(Resolved("//[1:0:0:2:0:0:0:3]"), "https://[1:0:0:2::3]/");
}

TEST(Url, RefusesWhatIsNoHttpUrl) {
  for (const char* input : {"mailto:a@b", "//", "//a b", "//a%2Fb", "//a:65536", "//a:-1", "//a.09",
                            "//1.2.3.4.5", "//256.0.0.1", "//[::1", "//[1.2.3.4]", "//u@"}) {
    EXPECT_EQ(Resolved(input), "none") << input;
  }
  EXPECT_THAT(Url::Parse("htp://\x1B").status().ToString(),
              HasSubstr("\"htp://\uFFFD\" is not an http(s) URL"));
  EXPECT_THAT(Url::Parse("http://a:b/").status().ToString(), HasSubstr("port"));
}

TEST(Url, OnlyTheQueryTakesThePageEncoding) {
  EXPECT_EQ(Resolved("/é?é€Ж", "windows-1252"), "https://shop.example/%C3%A9?%E9%80%26%231046%3B");
  EXPECT_EQ(Resolved("/?日😀", "Shift_JIS"), "https://shop.example/?%93%FA%26%23128512%3B");
  EXPECT_EQ(Resolved("/?日", "ISO-2022-JP"), "https://shop.example/?%1B$BF|%1B(B");
  EXPECT_EQ(Resolved("/?é", "UTF-16LE"), "https://shop.example/?%C3%A9");
}

TEST(Url, CredentialsStayInTheHrefOnly) {
  const Url url = *Url::Parse("HTTP://me@x:p:w@www.Shop.example:8080/p@q?r");
  EXPECT_EQ(url.href(), "http://me%40x:p%3Aw@www.shop.example:8080/p@q?r");
  EXPECT_EQ(url.origin(), "http://www.shop.example:8080");
  EXPECT_EQ(url.host(), "www.shop.example");
  EXPECT_EQ(url.port(), 8080);
  EXPECT_EQ(url.path(), "/p@q");
  EXPECT_EQ(url.query(), "r");
  EXPECT_EQ(SiteHost(url.href()), "shop.example:8080");
}

// Capitals in a host and backslashes in a path change nothing, but rule the shortcuts out.
TEST(Url, ShortcutsAgreeWithTheGeneralPath) {
  constexpr const char* kPieces[] = {"a", "x", "0", "7", ".", "..",  "/",   "/",
                                     "-", ":", "@", " ", "é", "%2e", "xn--"};
  std::mt19937 random(1);
  for (int i = 0; i < 20'000; ++i) {
    std::string input = i % 2 == 0 ? "//" : "";
    for (int n = static_cast<int>(random() % 8); n > 0; --n)
      input += kPieces[random() % std::size(kPieces)];
    const std::string href = Resolved(input);
    ASSERT_EQ(Resolved(absl::StrReplaceAll(input, {{"/", "\\"}})), href) << input;
    if (input.find_first_of("/@") == std::string::npos) {
      ASSERT_EQ(Resolved("//" + input),
                Resolved("//" + absl::StrReplaceAll(input, {{"a", "A"}, {"x", "X"}})))
          << input;
    }
    if (href == "none") continue;
    ASSERT_EQ(Resolved(href), href) << input;
  }
}

TEST(SiteHost, AHostNamedWwwKeepsItsName) {
  EXPECT_EQ(SiteHost("http://www./a"), "www.");
  EXPECT_EQ(SiteHost("http://www.:81/"), "www.:81");
}

TEST(SiteHost, RegistrableDomainFollowsThePublicSuffixList) {
  EXPECT_EQ(RegistrableDomain("https://a.b.shop.co.uk:8443/x"), "shop.co.uk");
  EXPECT_EQ(RegistrableDomain("https://me.github.io/"), "me.github.io");
  EXPECT_EQ(RegistrableDomain("http://localhost:81/"), "localhost:81");
  EXPECT_EQ(RegistrableDomain("http://127.0.0.1:81/"), "127.0.0.1:81");
  EXPECT_EQ(RegistrableDomain("http://[::1]:81/"), "[::1]:81");
}

TEST(Address, OnlyRoutedAddressesArePublic) {
  for (const char* text :
       {"0.0.0.0", "10.1.2.3", "100.127.0.1", "127.0.0.2", "169.254.1.1", "172.31.0.1",
        "192.168.0.1", "255.255.255.255", "::", "[::1]", "::10.0.0.1", "::ffff:10.0.0.1",
        "64:ff9b::a00:1", "2002:a00:1::", "2001::1", "fd00::1", "fe80::1", "ff02::1"}) {
    EXPECT_FALSE(IpAddress::Parse(text).value().IsPublic()) << text;
  }
  for (const char* text : {"11.0.0.1", "172.32.0.1", "100.128.0.1", "2a00::1", "64:ff9b::b00:1"}) {
    EXPECT_TRUE(IpAddress::Parse(text).value().IsPublic()) << text;
  }
}

TEST(Address, MappedAndDottedFormsAreOne) {
  const IpAddress address = IpAddress::Parse("[::ffff:7f00:2]").value();
  EXPECT_EQ(address.ToString(), "127.0.0.2");
  EXPECT_TRUE(address.IsLoopback());
  EXPECT_TRUE(Network::Parse("127.0.0.0/30")->Contains(address));
  EXPECT_FALSE(Network::Parse("127.0.0.0/31")->Contains(address));
  EXPECT_FALSE(Network::Parse("127.0.0.1")->Contains(address));
  for (const char* text : {"", "shop", "10.0.0.0/", "10.0.0.0/33", "10.0.0.0/-1", "::/129"}) {
    EXPECT_FALSE(Network::Parse(text).ok()) << text;
  }
}

}  // namespace
}  // namespace parallax::web
