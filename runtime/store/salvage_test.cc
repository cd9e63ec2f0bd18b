#include "runtime/store/salvage.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/ids.h"
#include "base/testing/test_folder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/store/damage.h"

namespace parallax::runtime {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// A database with most of its records in one table, and the latest in its log.
class Salvaging : public ::testing::Test {
 protected:
  static constexpr size_t kInTable = 5000;
  static constexpr size_t kInLog = 1000;

  Salvaging() {
    const auto database = Database::Open(folder_).value();
    for (size_t i = 0; i < kInTable + kInLog; ++i) {
      if (i == kInTable) EXPECT_TRUE(database->Compact().ok());
      const std::string key = "p" + base::Sha256Hex(absl::StrCat(i));
      Database::Batch batch;
      batch.Put({}, key, base::Sha256Hex(key));
      EXPECT_TRUE(database->Write(batch).ok());
    }
  }

  fs::path FileNamed(absl::string_view part) const {
    for (const fs::path& file : FilesIn(folder_)) {
      if (absl::StrContains(file.filename().native(), part)) return file;
    }
    return {};
  }

  static void Overwrite(const fs::path& file, size_t offset, size_t bytes) {
    std::fstream(file, std::ios::in | std::ios::out).seekp(static_cast<std::streamoff>(offset))
        << std::string(bytes, '\xa5');
  }

  std::map<std::string, std::string> Contents() const {
    std::map<std::string, std::string> contents;
    for (const fs::path& file : FilesIn(folder_))
      contents[file] = base::ReadWholeFile(file).value();
    return contents;
  }

  // Also expects that the damage is noticed, and that only true records are saved.
  Salvaged Save() {
    const auto before = Contents();
    const auto damaged = Database::OpenReadOnly(folder_);
    EXPECT_THAT((damaged.ok() ? (*damaged)->Verify() : damaged.status()).ToString(),
                HasSubstr("parallax repair"));
    const auto copy = Database::Open(root_ + "/copy").value();
    Salvaged salvaged = Salvage(folder_, root_ + "/scratch", *copy).value();
    copy->Reader({})->ForEach("", [](const Entry& entry) {
      EXPECT_EQ(entry.value, base::Sha256Hex(entry.key));
      return true;
    });
    EXPECT_TRUE(Contents() == before);
    return salvaged;
  }

  const std::string root_ = base::FreshTestFolder();
  const std::string folder_ = root_ + "/damaged";
};

TEST_F(Salvaging, AnOverwrittenManifestLosesNothing) {
  Overwrite(FileNamed("MANIFEST"), 0, fs::file_size(FileNamed("MANIFEST")));
  const Salvaged salvaged = Save();
  EXPECT_EQ(salvaged.records, kInTable + kInLog);
  EXPECT_THAT(salvaged.losses, IsEmpty());
}

TEST_F(Salvaging, ADatabaseWithoutCurrentIsNotTakenForAnEmptyFolder) {
  fs::remove(FileNamed("CURRENT"));
  EXPECT_THAT(Database::Open(folder_).status().ToString(), HasSubstr("parallax repair"));
  EXPECT_EQ(Save().records, kInTable + kInLog);
}

TEST_F(Salvaging, ABadBlockLosesOnlyItsOwnRecords) {
  Overwrite(FileNamed(".sst"), fs::file_size(FileNamed(".sst")) / 3, 4);
  const Salvaged salvaged = Save();
  EXPECT_GT(salvaged.records, kInTable + kInLog - 200);
  EXPECT_THAT(salvaged.losses, ::testing::ElementsAre(HasSubstr("a part of the table")));
}

TEST_F(Salvaging, AMissingTableIsNamedAsLost) {
  fs::remove(FileNamed(".sst"));
  const Salvaged salvaged = Save();
  EXPECT_EQ(salvaged.records, kInLog);
  EXPECT_THAT(salvaged.losses, ::testing::ElementsAre(HasSubstr("missing")));
}

TEST_F(Salvaging, ABadLogRecordLosesOnlyTheRestOfItsBlock) {
  Overwrite(FileNamed(".log"), 40'000, 4);
  const Salvaged salvaged = Save();
  EXPECT_GT(salvaged.records, kInTable + kInLog - 250);
  EXPECT_THAT(salvaged.losses, ::testing::ElementsAre(HasSubstr("log")));
}

TEST_F(Salvaging, ALogThatAKillCutShortIsNoDamage) {
  fs::resize_file(FileNamed(".log"), fs::file_size(FileNamed(".log")) - 5);
  EXPECT_TRUE(Database::Open(folder_).value()->Verify().ok());
}

}  // namespace
}  // namespace parallax::runtime
