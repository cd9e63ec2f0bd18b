#include "export/tables/record_writer.h"

#include <string>

#include "absl/strings/match.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parallax/v1/export.pb.h"
#include "parallax/v1/page.pb.h"

namespace parallax::exports {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

v1::PageText WithText(const std::string& text) {
  v1::PageText record;
  record.set_text(text);
  return record;
}

// The cell that holds `text`, with the end of its line.
std::string CellOf(const std::string& text, bool for_terminal = false) {
  std::string out;
  const auto writer = MakeCsvWriter({v1::PageText::descriptor()}, for_terminal, out);
  out.clear();
  const v1::PageText record = WithText(text);
  writer->Write({&record});
  return out.substr(1);
}

TEST(CsvWriter, QuotesWhatWouldEndACell) {
  EXPECT_EQ(CellOf("plain é"), "plain é\r\n");
  EXPECT_EQ(CellOf("null"), "null\r\n");
  EXPECT_EQ(CellOf("a, \"b\"\nc"), "\"a, \"\"b\"\"\nc\"\r\n");
}

TEST(CsvWriter, NoTextIsReadAsAFormula) {
  for (const std::string text : {"=1", "+1", "-1", "@a", " =1"}) {
    EXPECT_EQ(CellOf(text), "'" + text + "\r\n");
  }
  EXPECT_EQ(CellOf("\t=1"), "\"'\t'=1\"\r\n");
  EXPECT_EQ(CellOf("a;=1;b\t@c; +2"), "\"a;'=1;b\t'@c;' +2\"\r\n");
  EXPECT_EQ(CellOf("\r@a"), "\"'\r@a\"\r\n");
  EXPECT_EQ(CellOf("1-1"), "1-1\r\n");
}

TEST(CsvWriter, NoTextSteersATerminal) {
  EXPECT_EQ(CellOf("a\033[2J\u009B©"), "a\uFFFD[2J\uFFFD©\r\n");
  EXPECT_EQ(CellOf("a\r\nb\u202E", /*for_terminal=*/true), "a b\uFFFD\n");
}

TEST(CsvWriter, CutsACellByUtf16UnitsAndSaysSo) {
  std::string out;
  const auto writer = MakeCsvWriter({v1::PageText::descriptor()}, false, out);
  const v1::PageText fits = WithText(std::string(32'764, 'a') + "é😀");
  writer->Write({&fits});
  EXPECT_THAT(writer->Warnings(), IsEmpty());
  const v1::PageText too_long = WithText(std::string(32'765, 'b') + "😀c");
  writer->Write({&too_long});
  EXPECT_TRUE(absl::EndsWith(out, "," + std::string(32'765, 'b') + "…\r\n"));
  EXPECT_THAT(writer->Warnings(), ElementsAre(HasSubstr("cut 1 cell")));
}

TEST(RecordWriter, PutsTheFieldsOfARecordsPartsSideBySide) {
  v1::Page page;
  page.set_etag("\"v\xFF\"");
  page.mutable_first_seen()->set_seconds(1);
  const v1::PageText text = WithText("t");
  std::string out;
  MakeCsvWriter({v1::Page::descriptor(), v1::PageText::descriptor()}, false, out)
      ->Write({&page, &text});
  EXPECT_THAT(out, HasSubstr("redirectsTo,textHash,text\r\n,,,,,,\"\"\"v\uFFFD\"\"\",,"
                             "1970-01-01T00:00:01.000Z,,,,,,,false,0,,0,,,t\r\n"));
  MakeJsonLinesWriter(out)->Write({&page, &text});
  EXPECT_TRUE(absl::EndsWith(out, "\"redirectsTo\":null,\"textHash\":null,\"text\":\"t\"}\n"));
}

}  // namespace
}  // namespace parallax::exports
