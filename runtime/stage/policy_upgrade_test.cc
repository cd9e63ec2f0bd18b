#include "runtime/stage/policy_upgrade.h"

#include "gtest/gtest.h"

namespace parallax::runtime {
namespace {

TEST(PolicyUpgrade, TheFieldsOfTheFirstReleaseBecomeOptions) {
  internal::Policy policy;
  // Fields 7 to 11, 13 and 14, as that release wrote them.
  ASSERT_TRUE(policy.ParseFromString(
      "\x38\x04\x42\x02\x08\x01\x4A\x02\x08\x1E\x50\x01\x5A\x03\x0A\x01p\x68\x03\x72\x02\x08\x14"));
  UpgradePolicy(policy);
  EXPECT_EQ(policy.options().ShortDebugString(),
            "render: RENDER_MODE_NEVER ignore_robots: true concurrency: 4 delay { seconds: 1 } "
            "timeout { seconds: 30 } render_timeout { seconds: 20 } "
            "map_origins { production: \"p\" }");
}

TEST(PolicyUpgrade, APolicyWithOptionsKeepsThem) {
  internal::Policy policy;
  policy.mutable_options()->set_concurrency(2);
  UpgradePolicy(policy);
  EXPECT_EQ(policy.options().ShortDebugString(), "concurrency: 2");
}

}  // namespace
}  // namespace parallax::runtime
