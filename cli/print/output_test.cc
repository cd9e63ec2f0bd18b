#include "cli/print/output.h"

#include <fstream>
#include <string>

#include "base/text/text_file.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

using ::testing::HasSubstr;

TEST(Output, AFileIsReplacedOnlyOnceThereIsAResult) {
  const std::string path = ::testing::TempDir() + "/out";
  std::ofstream(path) << "earlier";
  EXPECT_TRUE(Output(path).Drain().ok());
  EXPECT_EQ(base::ReadTextFile(path).value(), "earlier");
  EXPECT_TRUE(Output(path).Close().ok());
  EXPECT_EQ(base::ReadTextFile(path).value(), "");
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
