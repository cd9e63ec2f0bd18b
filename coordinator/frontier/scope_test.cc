#include "coordinator/frontier/scope.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

Scope Seeded(v1::Scope kind, const std::string& seed) {
  Scope scope(kind, {});
  scope.AddSeed(seed);
  return scope;
}

v1::PageObservation Redirect(const std::string& from, int status, const std::string& to) {
  v1::PageObservation seen;
  seen.set_requested_url(from);
  seen.set_url(to);
  seen.add_redirect_chain()->set_url(from);
  seen.mutable_redirect_chain(0)->set_status_code(status);
  return seen;
}

TEST(Scope, HostTakesTheTwinAndBothSchemesButNoOtherPort) {
  const Scope scope = Seeded(v1::SCOPE_HOST, "https://www.shop.example/a");
  EXPECT_TRUE(scope.Contains("http://shop.example/"));
  EXPECT_FALSE(scope.Contains("https://shop.example:8443/"));
  EXPECT_FALSE(scope.Contains("https://blog.shop.example/"));
}

TEST(Scope, DomainTakesSubdomainsOnly) {
  const Scope scope = Seeded(v1::SCOPE_DOMAIN, "https://a.shop.co.uk/");
  EXPECT_TRUE(scope.Contains("https://b.c.shop.co.uk:8443/"));
  EXPECT_FALSE(scope.Contains("https://myshop.co.uk/"));
  EXPECT_FALSE(Seeded(v1::SCOPE_DOMAIN, "http://127.0.0.1:81/").Contains("http://127.0.0.1:82/"));
}

TEST(Scope, PrefixTakesWhatIsBelowTheSeedsDirectory) {
  const Scope scope = Seeded(v1::SCOPE_PREFIX, "https://shop.example/docs/intro.html?x=/y/");
  EXPECT_TRUE(scope.Contains("https://shop.example/docs/a/b?c=/"));
  EXPECT_FALSE(scope.Contains("https://shop.example/docs2/"));
  EXPECT_FALSE(scope.Contains("https://shop.example/"));
  EXPECT_TRUE(scope.HasHost("https://shop.example/"));
}

TEST(Scope, ASeedThatGainsASlashMeansThatDirectory) {
  Scope scope = Seeded(v1::SCOPE_PREFIX, "https://shop.example/docs");
  scope.FollowSeed(Redirect("https://shop.example/docs", 301, "https://shop.example/docs/"));
  EXPECT_TRUE(scope.Contains("https://shop.example/docs/a"));
  EXPECT_FALSE(scope.Contains("https://shop.example/blog/"));
}

TEST(Scope, ASeedsRedirectCountsIfPermanentOrWithinTheDomain) {
  const std::string seed = "https://shop.example/";
  Scope scope = Seeded(v1::SCOPE_HOST, seed);
  EXPECT_FALSE(scope.FollowSeed(Redirect(seed, 302, "https://login.example/")));
  EXPECT_TRUE(scope.FollowSeed(Redirect(seed, 302, "https://en.shop.example/")));
  EXPECT_TRUE(scope.FollowSeed(Redirect(seed, 308, "https://store.example/")));
  EXPECT_TRUE(scope.Contains("https://store.example/a"));
  EXPECT_EQ(scope.record().seed_hosts().size(), 1) << "headers stay with the seed's own host";
}

TEST(Trap, StartsJustBeyondEachLimit) {
  std::string deep = "https://shop.example/";
  for (int i = 0; i < 32; ++i) absl::StrAppend(&deep, i, "/");
  EXPECT_FALSE(IsTrap(deep));
  EXPECT_TRUE(IsTrap(deep + "x"));
  EXPECT_FALSE(IsTrap("https://shop.example/a/1/a/a/a/a?a/a/a"));
  EXPECT_TRUE(IsTrap("https://shop.example/a/1/a/a/a/a/a"));
  std::string longest = "https://shop.example/?";
  longest.resize(kMaxUrlBytes, 'x');
  EXPECT_FALSE(IsTrap(longest));
  EXPECT_TRUE(IsTrap(longest + "x"));
}

TEST(UrlFilter, ExcludeWins) {
  v1::CrawlOptions options;
  options.add_include("/blog/");
  options.add_exclude("draft");
  const UrlFilter filter(options);
  EXPECT_TRUE(filter.Allows("https://shop.example/blog/a"));
  EXPECT_FALSE(filter.Allows("https://shop.example/blog/draft"));
  EXPECT_FALSE(filter.Allows("https://shop.example/about"));
}

}  // namespace

}  // namespace parallax::coordinator
