#include "runtime/blobs/body_budget.h"

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/blobs/spool.h"

namespace parallax::runtime {
namespace {

using enum BodyBudget::Use;
using ::testing::HasSubstr;

constexpr size_t kMiB = size_t{1} << 20;

TEST(BodyBudget, AFullShareRefusesUntilRoomIsGivenBackAndHoldsUpNoOther) {
  const auto budget = std::make_shared<BodyBudget>();
  auto all = budget->TryReserve(kWaiting, BodyBudget::kWaitingBytes);
  ASSERT_TRUE(all);
  EXPECT_FALSE(budget->TryReserve(kWaiting, 1));
  EXPECT_TRUE(budget->TryReserve(kWorking, 16 * kMiB));
  EXPECT_TRUE(budget->TryReserve(kRendering, 16 * kMiB));
  all.reset();
  EXPECT_TRUE(budget->TryReserve(kWaiting, 1));
}

TEST(BodyBudget, BodiesTooLargeForTheShareAreWorkedOnOneAtATime) {
  const auto budget = std::make_shared<BodyBudget>();
  std::atomic<int> working = 0;
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 100; ++i) {
        const BodyBudget::Reservation room = budget->ReserveForWork(100 * kMiB);
        EXPECT_EQ(++working, 1);
        std::this_thread::yield();
        --working;
      }
    });
  }
}

TEST(Spool, GivesBackItsBytesWhateverRoomTheBudgetHasAndLeavesNoFile) {
  const std::string folder = ::testing::TempDir() + "/spool";
  std::filesystem::create_directories(folder);
  const auto budget = std::make_shared<BodyBudget>(folder);
  std::mt19937 random(1);
  for (const size_t room : {size_t{0}, size_t{100'000}, BodyBudget::kWaitingBytes}) {
    const auto rest = budget->TryReserve(kWaiting, BodyBudget::kWaitingBytes - room);
    ASSERT_TRUE(rest);
    Spool spool(*budget);
    std::string all;
    while (all.size() < 3 * kMiB) {
      const std::string piece(random() % 70'000, static_cast<char>(random()));
      spool.Append(piece);
      all += piece;
    }
    EXPECT_TRUE(spool.ReadAll().value() == all) << room;
    EXPECT_TRUE(std::filesystem::is_empty(folder));
  }
}

TEST(Spool, AFailedWriteFailsReadingAndNamesTheFolder) {
  const auto budget = std::make_shared<BodyBudget>("/no/such/folder");
  Spool spool(*budget);
  spool.Append(std::string(3 * kMiB, 'x'));
  EXPECT_THAT(std::string(spool.ReadAll().status().message()), HasSubstr("/no/such/folder"));
}

}  // namespace
}  // namespace parallax::runtime
