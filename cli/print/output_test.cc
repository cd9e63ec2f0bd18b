#include "cli/print/output.h"

#include <fcntl.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/testing/test_folder.h"
#include "base/text/text_file.h"
#include "cli/print/file_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

TEST(Output, AFileIsReplacedOnlyOnceThereIsAResult) {
  const std::string path = ::testing::TempDir() + "/out";
  std::ofstream(path) << "earlier";
  EXPECT_TRUE(Output(path).Drain().ok());
  EXPECT_EQ(base::ReadTextFile(path).value(), "earlier");
  EXPECT_TRUE(Output(path).Close().ok());
  EXPECT_EQ(base::ReadTextFile(path).value(), "");
}

TEST(Output, NothingShowsInTheFolderUntilTheEnd) {
  const std::string folder = base::FreshTestFolder();
  Output output(folder + "/out");
  output.buffer() = std::string(1 << 20, 'x');
  ASSERT_TRUE(output.Drain().ok());
  EXPECT_FALSE(fs::exists(folder + "/out"));
  ASSERT_TRUE(output.Close().ok());
  EXPECT_EQ(fs::file_size(folder + "/out"), 1 << 20);
}

TEST(Output, ALinkAndItsFilesPermissionsAreKept) {
  const std::string folder = base::FreshTestFolder();
  fs::create_symlink("real", folder + "/link");
  ASSERT_TRUE(Output(folder + "/link").Close().ok());
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder + "/real", private_file);
  Output output(folder + "/link");
  output.buffer() = "new";
  ASSERT_TRUE(output.Close().ok());
  EXPECT_TRUE(fs::is_symlink(folder + "/link"));
  EXPECT_EQ(base::ReadTextFile(folder + "/real").value(), "new");
  EXPECT_EQ(fs::status(folder + "/real").permissions(), private_file);
}

TEST(Output, AnOpenDescriptorIsWrittenInPlace) {
  base::File file = base::File::Open(base::FreshTestFolder() + "/out", O_RDWR | O_CREAT).value();
  Output output(absl::StrCat("/dev/fd/", file.descriptor()));
  output.buffer() = "new";
  ASSERT_TRUE(output.Close().ok());
  EXPECT_EQ(file.ReadAll().value(), "new");
}

TEST(FileFormat, OnlyAnExtensionOfAnotherFormatIsRefused) {
  for (const char* path : {"a.PDF", "a.xlsx", "a.jsonl", "a.csv.gz", "a.Html"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(CheckExtension(path, kCsvFormat))) << path;
  }
  for (const char* path : {"", "-", "a.CSV", "a.txt", "a.pdf/b", "shop.example", "/dev/stdout"}) {
    EXPECT_TRUE(CheckExtension(path, kCsvFormat).ok()) << path;
  }
}

TEST(Output, AWriteErrorNamesTheFileAndTheCause) {
  Output output("/dev/full");
  output.buffer() = "x";
  const absl::Status status = output.Close();
  EXPECT_THAT(std::string(status.message()), HasSubstr("/dev/full: No space left"));
  EXPECT_FALSE(IsClosedPipe(status));
}

}  // namespace
}  // namespace parallax::cli
