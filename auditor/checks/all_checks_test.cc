#include "auditor/checks/all_checks.h"

#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

TEST(AllChecks, AreDescribedOnceAndGroupedByCategory) {
  std::set<absl::string_view> ids;
  std::set<absl::string_view> categories;
  absl::string_view current;
  for (const Check& check : AllChecks().checks) {
    EXPECT_TRUE(ids.insert(check.id).second) << check.id;
    EXPECT_FALSE(check.summary.empty() || check.why.empty() || check.fix.empty()) << check.id;
    EXPECT_TRUE(check.category == current || categories.insert(check.category).second) << check.id;
    current = check.category;
  }
}

}  // namespace
}  // namespace parallax::auditor
