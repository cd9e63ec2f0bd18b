#include "runtime/rpc/rpc.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/rpc/secret.h"

namespace parallax::runtime {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Secret, OnlyTheSameSecretOpensAValue) {
  const std::string sealed = Secret("one").Seal("Cookie: id=7");
  EXPECT_THAT(sealed, Not(HasSubstr("id=7")));
  EXPECT_NE(sealed, Secret("one").Seal("Cookie: id=7"));
  EXPECT_EQ(Secret("one").Open(sealed).value(), "Cookie: id=7");
  EXPECT_FALSE(Secret("two").Open(sealed).ok());
  EXPECT_FALSE(Secret::Random().Open(Secret::Random().Seal("x")).ok());
  EXPECT_EQ(Secret("one").Seal(""), "");
  EXPECT_EQ(Secret("two").Open("").value(), "");
}

TEST(Secret, AnyChangeOrCutIsRefused) {
  const Secret secret("one");
  const std::string sealed = secret.Seal("Cookie: id=7");
  for (size_t i = 1; i < sealed.size(); ++i) {
    std::string changed = sealed;
    changed[i] ^= 1;
    EXPECT_FALSE(secret.Open(changed).ok());
    EXPECT_FALSE(secret.Open(sealed.substr(0, i)).ok());
  }
}

TEST(Rpc, ProjectNamesAreSafeAsFolderNames) {
  EXPECT_EQ(ProjectName("").value(), "default");
  EXPECT_EQ(ProjectName("Shop_2.eu-west").value(), "Shop_2.eu-west");
  for (const char* name : {"..", "a/b", "-a", "a b", "caf\xc3\xa9"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ProjectName(name).status())) << name;
  }
  EXPECT_FALSE(ProjectName(std::string(65, 'a')).ok());
}

TEST(Rpc, StatusSurvivesGrpc) {
  EXPECT_EQ(FromGrpc(ToGrpc(absl::NotFoundError("no crawl"))), absl::NotFoundError("no crawl"));
  EXPECT_TRUE(FromGrpc(ToGrpc(absl::OkStatus())).ok());
}

}  // namespace
}  // namespace parallax::runtime
