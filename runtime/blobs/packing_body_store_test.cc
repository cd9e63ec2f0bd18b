#include "runtime/blobs/packing_body_store.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "base/ids.h"
#include "base/testing/test_folder.h"
#include "base/thread_pool.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/blobs/disk_body_store.h"
#include "runtime/blobs/pack.h"
#include "runtime/blobs/pack_queue.h"
#include "runtime/blobs/pack_sweep.h"

namespace parallax::runtime {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

constexpr char kFolder[] = "shop/site/bodies/";

NamedBlobs Blobs(int first, int count) {
  NamedBlobs blobs;
  for (int number = first; number < first + count; ++number) {
    std::string bytes = absl::StrCat("<p>Page ", number);
    blobs.emplace(base::Sha256Hex(bytes), bytes);
  }
  return blobs;
}

// Stops writing and deleting after so many times, as a process that is killed does.
class DyingStore final : public BodyStore {
 public:
  DyingStore(BodyStore& store, int changes) : store_(store), changes_(changes) {}

  absl::Status Put(absl::string_view key, absl::string_view bytes) override {
    return changes_-- > 0 ? store_.Put(key, bytes) : absl::AbortedError("killed");
  }
  absl::Status PutDurably(absl::string_view key, absl::string_view bytes) override {
    return Put(key, bytes);
  }
  absl::Status Delete(absl::string_view key) override {
    return changes_-- > 0 ? store_.Delete(key) : absl::AbortedError("killed");
  }
  absl::StatusOr<std::string> Get(absl::string_view key) override { return store_.Get(key); }
  absl::StatusOr<std::vector<std::string>> List(absl::string_view folder, absl::string_view after,
                                                size_t limit) override {
    return store_.List(folder, after, limit);
  }

 private:
  BodyStore& store_;
  int changes_;
};

class PackingTest : public testing::Test {
 protected:
  std::unique_ptr<BodyStore> AnotherProcess() const {
    return WithPacks(OpenDiskBodyStore(root_).value());
  }

  std::vector<std::string> Packs() { return store_->List(PackFolderOf(kFolder), "", 1000).value(); }

  static void ExpectToHold(BodyStore& store, const NamedBlobs& blobs) {
    for (const auto& [name, bytes] : blobs) {
      EXPECT_EQ(store.Get(kFolder + name).value_or("lost"), bytes);
    }
  }

  static absl::StatusOr<size_t> Sweep(BodyStore& store, const NamedBlobs& used) {
    size_t removed = 0;
    for (PackSweep sweep(store, kFolder, /*dry_run=*/false); !sweep.done();) {
      const auto piece =
          sweep.Continue([&](absl::string_view name) { return used.contains(name); });
      if (!piece.ok()) return piece.status();
      removed += *piece;
    }
    return removed;
  }

  const std::string root_ = base::FreshTestFolder();
  const std::unique_ptr<BodyStore> store_ = AnotherProcess();
};

TEST_F(PackingTest, EveryProcessFindsBlobsInPacksAndByThemselves) {
  const auto other = AnotherProcess();
  const auto [name, bytes] = *Blobs(100, 1).begin();
  EXPECT_TRUE(absl::IsNotFound(other->Get(kFolder + name).status()));
  ASSERT_TRUE(store_->Put(kFolder + name, bytes).ok());
  ASSERT_TRUE(store_->PutTogether(kFolder, Blobs(0, 100)).ok());
  EXPECT_THAT(Packs(), SizeIs(1));
  ExpectToHold(*store_, Blobs(0, 101));
  ExpectToHold(*other, Blobs(0, 101));
}

TEST_F(PackingTest, WhatIsPackedIsNotWrittenAgain) {
  ASSERT_TRUE(store_->PutTogether(kFolder, Blobs(0, 10)).ok());
  ASSERT_TRUE(AnotherProcess()->PutTogether(kFolder, Blobs(2, 5)).ok());
  EXPECT_THAT(Packs(), SizeIs(1));
}

TEST_F(PackingTest, WhatAnotherProcessSweptAwayIsWrittenAgain) {
  ASSERT_TRUE(store_->PutTogether(kFolder, Blobs(0, 10)).ok());
  EXPECT_EQ(Sweep(*AnotherProcess(), {}).value(), 10);
  EXPECT_THAT(Packs(), IsEmpty());
  ASSERT_TRUE(store_->PutTogether(kFolder, Blobs(0, 10)).ok());
  ExpectToHold(*AnotherProcess(), Blobs(0, 10));
}

TEST_F(PackingTest, ACorruptPackIsLostUntilItsBlobsComeAgain) {
  ASSERT_TRUE(store_->PutTogether(kFolder, Blobs(0, 1)).ok());
  ASSERT_TRUE(store_->Put(Packs()[0], "rubbish").ok());
  EXPECT_TRUE(IsBlobLost(store_->Get(kFolder + Blobs(0, 1).begin()->first).status()));
  ASSERT_TRUE(store_->PutTogether(kFolder, Blobs(0, 1)).ok());
  ExpectToHold(*store_, Blobs(0, 1));
}

TEST_F(PackingTest, ASweepThatIsKilledAtAnyPointLosesNothing) {
  for (int pack = 0; pack < 5; ++pack) {
    ASSERT_TRUE(store_->PutTogether(kFolder, Blobs(10 * pack, 10)).ok());
  }
  const NamedBlobs used = Blobs(5, 30);
  bool is_through = false;
  for (int changes = 0; !is_through; ++changes) {
    DyingStore dying(*store_, changes);
    is_through = Sweep(dying, used).ok();
    ExpectToHold(*store_, used);
    ExpectToHold(*AnotherProcess(), used);
  }
  ASSERT_THAT(Packs(), SizeIs(1));
  EXPECT_EQ(Unpack(store_->Get(Packs()[0]).value()).value(), used);
}

TEST_F(PackingTest, PagesShareAPackAndHearOfItOnlyOnceItIsStored) {
  base::ThreadPool threads(1);
  PackQueue queue(*store_, threads, absl::Hours(1));
  int stored = 0;
  for (int page = 0; page < 3; ++page) {
    EXPECT_EQ(stored, 0);
    queue.Add(kFolder, Blobs(page, 1), /*pages=*/3, [&](const absl::Status& status) {
      stored += status.ok() ? 1 : 0;
      ExpectToHold(*AnotherProcess(), Blobs(0, 3));
    });
  }
  EXPECT_EQ(stored, 3);
  EXPECT_THAT(Packs(), SizeIs(1));
}

TEST_F(PackingTest, APageThatNoOtherJoinsIsStoredAfterItsWait) {
  base::ThreadPool threads(1);
  PackQueue queue(*store_, threads, absl::Milliseconds(1));
  absl::Notification stored;
  queue.Add(kFolder, Blobs(0, 1), /*pages=*/3, [&](const absl::Status&) { stored.Notify(); });
  stored.WaitForNotification();
  threads.Stop();
  ExpectToHold(*store_, Blobs(0, 1));
}

TEST(Pack, DamageNeverGivesOtherBytesForABlob) {
  const NamedBlobs blobs = Blobs(0, 12);
  const std::string pack = MakePack(blobs).value();
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string damaged = pack;
    damaged[random() % pack.size()] = static_cast<char>(random());
    if (round % 4 == 0) damaged.resize(random() % pack.size());
    const absl::StatusOr<NamedBlobs> unpacked = Unpack(damaged);
    refused += unpacked.ok() ? 0 : 1;
    for (const auto& [name, bytes] : unpacked.value_or(NamedBlobs())) {
      const auto original = blobs.find(name);
      ASSERT_TRUE(original == blobs.end() || original->second == bytes);
      ASSERT_EQ(UnpackOne(damaged, name).value(), bytes);
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace parallax::runtime
