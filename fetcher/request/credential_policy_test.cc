#include "fetcher/request/credential_policy.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::fetcher {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

web::Url At(const std::string& href) { return *web::Url::Parse(href); }

class CredentialPolicy : public testing::Test {
 protected:
  CredentialPolicy() {
    policy_.set_sealed_headers("sealed");
    policy_.add_header_hosts()->set_host("shop.example");
    policy_.mutable_options()->add_exclude("/admin/");
    policy_.mutable_options()->add_post_with_headers("/graphql$");
  }

  bool MayCarry(Initiator initiator, const std::string& method, const std::string& path) const {
    return MayCarryCredentials(policy_, RedirectChain(At("https://shop.example" + path)), initiator,
                               method);
  }

  internal::Policy policy_;
};

TEST_F(CredentialPolicy, APageIsTrustedOnlyWithWhatReads) {
  EXPECT_TRUE(MayCarry(Initiator::kPage, "GET", "/api"));
  EXPECT_TRUE(MayCarry(Initiator::kPage, "POST", "/graphql"));
  EXPECT_FALSE(MayCarry(Initiator::kPage, "POST", "/api"));
  EXPECT_FALSE(MayCarry(Initiator::kPage, "GET", "/admin/count"));
  EXPECT_FALSE(MayCarry(Initiator::kPage, "POST", "/admin/graphql"));
  EXPECT_FALSE(MayCarry(Initiator::kPage, "GET", "/account/logout"));
  EXPECT_FALSE(MayCarry(Initiator::kForeignFrame, "GET", "/api"));
}

TEST_F(CredentialPolicy, ASeedIsExemptFromExcludeButItsRedirectIsNot) {
  EXPECT_TRUE(MayCarry(Initiator::kCrawler, "GET", "/admin/"));
  RedirectChain chain(At("https://shop.example/"));
  chain.Advance({}, At("https://shop.example/admin/"));
  EXPECT_FALSE(MayCarryCredentials(policy_, chain, Initiator::kCrawler, "GET"));
}

TEST_F(CredentialPolicy, APasswordGoesToTheHostThatItWasGivenFor) {
  web::Credentials given = {.headers = {"X-Key: 1", "authorization: Bearer t"},
                            .authorization_by_origin = {{"https://shop.example", "Basic shop"},
                                                        {"https://other.example", "Basic other"},
                                                        {"https://preview.example", "Basic pre"}}};
  const auto meant_for = [&](const char* href) {
    return HeadersMeantFor(policy_, given, At(href));
  };
  EXPECT_THAT(meant_for("https://shop.example/"),
              ElementsAre("X-Key: 1", "Authorization: Basic shop"));
  EXPECT_EQ(meant_for("https://www.shop.example/"), given.headers);
  EXPECT_THAT(meant_for("https://other.example/"), IsEmpty());

  v1::OriginMapping& mapping = *policy_.mutable_options()->add_map_origins();
  mapping.set_production("https://shop.example");
  mapping.set_preview("https://preview.example");
  EXPECT_THAT(meant_for("https://shop.example/"),
              ElementsAre("X-Key: 1", "Authorization: Basic pre"));
  EXPECT_THAT(meant_for("https://preview.example/"), ElementsAre("Authorization: Basic pre"));
}

TEST(UserCookies, AreRemovedByNameWhenTheSiteHasRenewedThem) {
  Headers headers;
  AddHeader(headers, "Cookie", "theme=dark; session=renewed; csrf=1");
  RemoveUserCookies({"X-Key: 1", "cookie: other=2; session=given"}, headers);
  EXPECT_EQ(HeaderValue(headers, "cookie"), "theme=dark; csrf=1");
}

}  // namespace
}  // namespace parallax::fetcher
