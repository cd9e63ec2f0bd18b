#include "auditor/checks/all_checks.h"

#include <algorithm>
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
  for (const Check& check : AllChecks()) {
    EXPECT_TRUE(ids.insert(check.id).second) << check.id;
    EXPECT_FALSE(check.summary.empty() || check.why.empty() || check.fix.empty()) << check.id;
    EXPECT_TRUE(check.category == current || categories.insert(check.category).second) << check.id;
    current = check.category;
  }
}

TEST(AllChecks, HaveRulesThatFitTheirNeedsAndScope) {
  for (const Check& check : AllChecks()) {
    SCOPED_TRACE(std::string(check.id));
    const bool reads_response =
        check.page != nullptr || check.request != nullptr || check.documents != nullptr;
    const bool reads_file =
        check.robots_txt != nullptr || check.llms_txt != nullptr || check.sitemap != nullptr;
    EXPECT_EQ(check.scope == Scope::kPage, reads_response);
    EXPECT_TRUE(check.scope == Scope::kSiteFile || !reads_file);
    EXPECT_LE(check.facts_version, runtime::kCurrentFacts);
    if (reads_response || reads_file) {
      EXPECT_EQ(check.needs & (kWholeCrawl | kAllLinks | kEarlierCrawl), 0);
    } else {
      EXPECT_TRUE(check.site != nullptr);
    }
    EXPECT_EQ((check.needs & kAllLinks) != 0,
              std::ranges::count(check.thresholds, kMaxUnreadPages.name, &Threshold::name) == 1);
    EXPECT_EQ((check.needs & kAllLinks) != 0,
              std::ranges::count(check.thresholds, kMaxUnreadShare.name, &Threshold::name) == 1);
    if (check.reports != Cause::kNone) {
      EXPECT_TRUE(check.follows == Cause::kNone && check.site == nullptr);
    }
  }
}

}  // namespace
}  // namespace parallax::auditor
