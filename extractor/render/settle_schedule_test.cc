#include "extractor/render/settle_schedule.h"

#include <numeric>
#include <vector>

#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

std::vector<absl::Duration> Budgets(const RoundOutcome& always) {
  SettleSchedule schedule;
  std::vector<absl::Duration> budgets;
  while (const auto budget = schedule.Next(always)) budgets.push_back(*budget);
  return budgets;
}

TEST(SettleSchedule, AQuietPageTakesFourTurns) { EXPECT_EQ(Budgets({}).size(), 4); }

TEST(SettleSchedule, EveryPageGetsItsFiveSecondsAndEnds) {
  for (int bits = 0; bits < 16; ++bits) {
    const std::vector<absl::Duration> budgets = Budgets({.was_active = (bits & 1) != 0,
                                                         .requested = (bits & 2) != 0,
                                                         .awaits_worker = (bits & 4) != 0,
                                                         .free_running = (bits & 8) != 0});
    const absl::Duration total = std::reduce(budgets.begin(), budgets.end());
    EXPECT_GT(total, absl::Seconds(5)) << bits;
    EXPECT_LT(total, absl::Seconds(8)) << bits;
    EXPECT_LT(budgets.size(), 120) << bits;
  }
}

}  // namespace
}  // namespace parallax::extractor
