#include "base/text/text_file.h"

#include <fstream>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::base {
namespace {

using ::testing::HasSubstr;
using namespace std::string_literals;

std::string Error(const absl::StatusOr<std::string>& result) {
  EXPECT_TRUE(absl::IsInvalidArgument(result.status())) << result.status();
  return std::string(result.status().message());
}

std::string FileWith(const std::string& bytes) {
  std::string path = testing::TempDir() + "text_file";
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

TEST(TextFile, Utf8AndMarkedUtf16GiveTheSameText) {
  for (const std::string& bytes :
       {"é\n"s, "é\r"s, "\xEF\xBB\xBFé\r\n"s, "\xFF\xFE\xE9\0\r\0\n\0"s, "\xFE\xFF\0\xE9\0\n"s}) {
    EXPECT_EQ(ReadTextFile(FileWith(bytes)).value(), "é\n");
  }
  EXPECT_EQ(ReadTextFile(FileWith("")).value(), "");
}

TEST(TextFile, OtherEncodingsAreRefusedAndNotGuessed) {
  for (const std::string& bytes : {"caf\xE9\n"s, "caf\xE9"s, "a\0\n\0"s, "\xFF\xFE\xE9"s}) {
    EXPECT_THAT(Error(DecodeTextFile(bytes, "f")), HasSubstr("f is not text in UTF-8"));
  }
}

TEST(TextFile, AWorkbookIsNamedAsOne) {
  for (const std::string& bytes : {"PK\x03\x04\x14\0"s, "\xD0\xCF\x11\xE0\xA1"s}) {
    EXPECT_THAT(Error(DecodeTextFile(bytes, "f")), HasSubstr("f is a workbook"));
  }
}

TEST(TextFile, AFileForALibraryIsReadAsItIsUnlessItIsUtf16) {
  const std::string marked = "\xEF\xBB\xBFx = 1\r\n";
  EXPECT_EQ(ReadUserFile(FileWith(marked)).value(), marked);
  EXPECT_THAT(Error(ReadUserFile(FileWith("\xFF\xFEx\0"s))), HasSubstr("is UTF-16"));
}

TEST(TextFile, AMissingFileIsNamed) {
  EXPECT_THAT(Error(ReadTextFile("no-such-file")), HasSubstr("cannot read no-such-file"));
}

}  // namespace
}  // namespace parallax::base
