// Steps and the database, each against a simple model, and the disk body store's files.

#include <atomic>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/testing/test_folder.h"
#include "gmock/gmock.h"
#include "google/protobuf/timestamp.pb.h"
#include "gtest/gtest.h"
#include "runtime/blobs/disk_body_store.h"
#include "runtime/stage/stage.h"
#include "runtime/store/database.h"
#include "runtime/testing/memory_store.h"

namespace parallax::runtime {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Pairs = std::vector<std::pair<std::string, std::string>>;

constexpr StoreId kStore = {Role::kCoordinator, 255};

std::string RandomText(std::mt19937& random, const std::string& letters, size_t shortest) {
  std::string text(shortest + random() % 3, ' ');
  for (char& c : text) c = letters[random() % letters.size()];
  return text;
}

Pairs Scanned(StoreReader& store, const KeyRange& range) {
  Pairs pairs;
  for (Entry& entry : store.Scan(range)) pairs.emplace_back(entry.key, entry.value);
  return pairs;
}

Pairs Scanned(const std::map<std::string, std::string>& model, const KeyRange& range) {
  Pairs pairs;
  for (const auto& [key, value] : model) {
    if (key.starts_with(range.prefix) && key > range.after && pairs.size() < range.limit) {
      pairs.emplace_back(key, value);
    }
  }
  return pairs;
}

void Put(Database& database, StoreId store, const std::string& key, const std::string& value) {
  Database::Batch batch;
  batch.Put(store, key, value);
  ASSERT_TRUE(database.Write(batch).ok());
}

std::map<fs::path, fs::file_time_type> Listing(const std::string& folder) {
  std::map<fs::path, fs::file_time_type> files;
  for (const auto& file : fs::directory_iterator(folder)) files[file] = file.last_write_time();
  return files;
}

TEST(Step, ReadsLikeAMapOverEitherStore) {
  const auto database = Database::Open(base::FreshTestFolder()).value();
  Put(*database, {Role::kCoordinator, 256}, "a", "another shard's");
  Put(*database, {Role::kAuditor, 255}, "a", "another role's");
  const auto stored = database->Reader(kStore);
  MemoryStore memory;
  std::map<std::string, std::string> model;
  std::mt19937 random(1);
  const std::string letters("ab\0\xff", 4);
  for (int round = 0; round < 100; ++round) {
    Step step(round % 2 == 0 ? *stored : memory, absl::UnixEpoch());
    for (int i = 0; i < 40; ++i) {
      const std::string key = RandomText(random, letters, 1);
      if (random() % 2 == 0) {
        step.Put(key, model[key] = absl::StrCat(round, ".", i));
      } else {
        step.Delete(key);
        model.erase(key);
      }
      const KeyRange range{RandomText(random, letters, 0), RandomText(random, letters, 0),
                           random() % 8};
      ASSERT_EQ(Scanned(step, range), Scanned(model, range));
      ASSERT_EQ(step.Get(range.after).has_value(), model.contains(range.after));
    }
    Database::Batch batch;
    batch.Add(kStore, step.writes());
    ASSERT_TRUE(database->Write(batch).ok());
    memory.Commit(step);
  }
}

TEST(Step, DeleteSomeSaysWhenNothingIsLeft) {
  MemoryStore store;
  Step step(store, absl::UnixEpoch());
  for (int i = 0; i < 1200; ++i) step.Put(absl::StrCat("q/", i), "");
  step.Put("r", "");
  int visited = 0;
  step.ForEach("q/", [&](const Entry&) { return ++visited > 0; });
  EXPECT_EQ(visited, 1200);
  EXPECT_FALSE(step.DeleteSome("q/", 600));
  EXPECT_TRUE(step.DeleteSome("q/", 600));
  EXPECT_EQ(Scanned(step, {}), (Pairs{{"r", ""}}));
}

TEST(Step, AFailedReadOrABadValueFailsIt) {
  MemoryStore store;
  Step garbled(store, absl::UnixEpoch());
  garbled.Put("time", "\xff");
  google::protobuf::Timestamp time;
  EXPECT_FALSE(garbled.Read("time", time));
  EXPECT_TRUE(absl::IsDataLoss(garbled.status()));

  store.Fail(absl::InternalError("disk"));
  Step unread(store, absl::UnixEpoch());
  unread.Get("a");
  EXPECT_EQ(unread.status(), absl::InternalError("disk"));
}

TEST(Database, WipeEmptiesOneStoreForGood) {
  const std::string folder = base::FreshTestFolder();
  auto database = Database::Open(folder).value();
  for (const int shard : {254, 255, 256}) Put(*database, {Role::kCoordinator, shard}, "\xff", "v");
  ASSERT_TRUE(database->Wipe(kStore).ok());
  database.reset();
  database = Database::Open(folder).value();
  for (const int shard : {254, 255, 256}) {
    EXPECT_EQ(database->Reader({Role::kCoordinator, shard})->Scan({}).empty(), shard == 255);
  }
}

TEST(Database, ANewerFormatIsRefusedAndLeftAlone) {
  const std::string folder = base::FreshTestFolder();
  ASSERT_TRUE(Database::Open(folder).ok());
  std::ofstream(folder + "/FORMAT") << "3\n";
  const auto before = Listing(folder);
  EXPECT_THAT(Database::Open(folder).status().ToString(), HasSubstr("newer Parallax (format 3"));
  EXPECT_TRUE(absl::IsFailedPrecondition(Database::OpenReadOnly(folder).status()));
  EXPECT_EQ(Listing(folder), before);
}

TEST(Database, AReadOnlyViewWritesNothingAndBlocksNoWriter) {
  const std::string folder = base::FreshTestFolder();
  EXPECT_TRUE(absl::IsNotFound(Database::OpenReadOnly(folder).status()));
  Put(*Database::Open(folder).value(), kStore, "key", "old");
  const auto before = Listing(folder);
  const auto view = Database::OpenReadOnly(folder).value();
  EXPECT_EQ(Listing(folder), before);
  const auto writer = Database::Open(folder).value();
  Put(*writer, kStore, "key", "new");
  EXPECT_EQ(view->Reader(kStore)->Get("key"), "old");
  EXPECT_EQ(Database::OpenReadOnly(folder).value()->Reader(kStore)->Get("key"), "new");
}

TEST(Database, ViewsOfABusyWriterHaveNoHoles) {
  const std::string folder = base::FreshTestFolder();
  const auto database = Database::Open(folder).value();
  std::atomic<int> written = 0;
  constexpr int kWrites = 1500;
  std::jthread writer([&] {
    for (; written < kWrites; ++written) {
      Database::Batch batch;
      batch.Put(kStore, absl::StrCat("n", 10000 + written), "");
      batch.Put(kStore, absl::StrCat("padding", written % 50), std::string(100'000, 'x'));
      EXPECT_TRUE(database->Write(batch).ok());
      absl::SleepFor(absl::Microseconds(500));
    }
  });
  for (int known = 0; known < kWrites;) {
    known = written;
    const auto view = Database::OpenReadOnly(folder).value();
    const std::vector<Entry> seen = view->Reader(kStore)->Scan({.prefix = "n", .limit = kWrites});
    ASSERT_GE(seen.size(), known);
    if (!seen.empty()) ASSERT_EQ(seen.back().key, absl::StrCat("n", 9999 + seen.size()));
  }
}

TEST(DiskBodyStore, CompressesAndLeavesNoEmptyFolders) {
  const std::string folder = base::FreshTestFolder();
  const auto bodies = OpenDiskBodyStore(folder).value();
  const std::string key = BodyKey("shop", "site", "abc");
  ASSERT_TRUE(bodies->PutDurably(key, std::string(1 << 20, 'x')).ok());
  EXPECT_LT(fs::file_size(folder + "/shop/site/bodies/@ab/abc"), 1000);
  EXPECT_TRUE(bodies->Delete(key).ok());
  EXPECT_FALSE(fs::exists(folder + "/shop"));
}

TEST(DiskBodyStore, AFailedWriteNamesThePathAndLeavesNoDraft) {
  const std::string folder = base::FreshTestFolder();
  const auto bodies = OpenDiskBodyStore(folder).value();
  std::ofstream(folder + "/p") << "in the way";
  EXPECT_THAT(bodies->Put("p/abc", "x").ToString(), HasSubstr("/p/@ab/abc: Not a directory"));
  EXPECT_TRUE(fs::is_empty(folder + "/.incoming"));
}

}  // namespace
}  // namespace parallax::runtime
