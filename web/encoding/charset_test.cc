#include "web/encoding/charset.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "base/text/utf8.h"
#include "web/encoding/transcode.h"

namespace parallax::web {
namespace {

TEST(Utf8, RepairReplacesEachLongestBrokenStart) {
  EXPECT_EQ(base::RepairUtf8("é\xE2\x82|\xC0\x80|\xED\xA0\x80|\xF4\x90|😀"), "é�|��|���|��|😀");
  for (size_t at = 0; at < 40; ++at) {
    std::string text(40, 'a');
    text[at] = '\x80';
    EXPECT_FALSE(base::IsValidUtf8(text));
  }
}

TEST(Utf8, TextIsCutCollapsedAndMadePrintable) {
  EXPECT_EQ(base::TruncateUtf8("a€b", 3), "a");
  EXPECT_EQ(base::TruncateUtf8("a€b", 4), "a€");
  EXPECT_EQ(base::CollapseWhitespace("\n a \t\r\fb\u00A0 "), "a b\u00A0");
  EXPECT_EQ(base::Printable("é\x1B[1m\n\u009B\u202E\u202C\xFF~"), "é�[1m�����~");
}

TEST(Charset, MarkBeatsHeaderBeatsMeta) {
  const std::string meta = "<meta charset=koi8-r>";
  EXPECT_EQ(SniffEncoding("\uFEFF" + meta, "text/html; charset=latin1"), "UTF-8");
  EXPECT_EQ(SniffEncoding(meta, "text/html; Charset=\"latin1\""), "windows-1252");
  EXPECT_EQ(SniffEncoding(meta, "text/html; charset=utf-88"), "KOI8-R");
}

TEST(Charset, MetaCountsHoweverLateButNotAsText) {
  EXPECT_EQ(SniffEncoding("<!-- <meta charset=gbk> -->"
                          "<p title='<meta charset=gbk>'><meta content='charset=gbk'>" +
                              std::string(9000, ' ') +
                              "<script>'<meta charset=gbk>'</script>"
                              "<META content='text/html; charset=sjis' http-equiv=Content-Type>",
                          ""),
            "Shift_JIS");
  EXPECT_EQ(SniffEncoding("<meta charset=utf-16>", ""), "UTF-8");
  EXPECT_EQ(SniffEncoding("<meta charset=x-user-defined>", ""), "windows-1252");
  EXPECT_EQ(SniffEncoding("<?xml version='1.0' encoding='l2'?><html>", ""), "ISO-8859-2");
}

TEST(Charset, UndeclaredUtf8CountsEvenIfCut) {
  EXPECT_EQ(SniffEncoding("Köln \xE2\x82", ""), "UTF-8");
  EXPECT_EQ(SniffEncoding("Caf\xE9", ""), "windows-1252");
  EXPECT_EQ(SniffEncoding("plain", ""), "windows-1252");
}

TEST(Charset, DetectsUndeclaredLegacyText) {
  const auto detected = [](absl::string_view text, absl::string_view encoding) {
    return SniffEncoding("<p>" + EncodeForQuery(text, encoding) + "</p>", "text/html");
  };
  EXPECT_EQ(detected("Наш магазин открыт каждый день, и мы всегда рады помочь вам с выбором.",
                     "windows-1251"),
            "windows-1251");
  EXPECT_EQ(detected("私たちの店は毎日開いています。いつでもお気軽にお越しください。", "Shift_JIS"),
            "Shift_JIS");
  EXPECT_EQ(detected("Le café est fermé en été, mais la crêperie à côté reste ouverte après Noël.",
                     "windows-1252"),
            "windows-1252");
}

TEST(Charset, DecodesAsTheStandardWhereIcuDiffers) {
  EXPECT_EQ(DecodeToUtf8("\x80\x81\x9D", "windows-1252"), "€\u0081\u009D");
  EXPECT_EQ(DecodeToUtf8("\\~\x1A\x7F\x87\x40\xB1\x82<", "Shift_JIS"), "\\~\x1A\x7F①ｱ�<");
  EXPECT_EQ(DecodeToUtf8("\x80\xD6\xD0\x94\x39\xFC\x36\x81\x30<", "GBK"), "€中😀�0<");
  EXPECT_EQ(DecodeToUtf8("\xB0\xA1\x81\x41\xC9\xA1", "EUC-KR"), "가갂�");
  EXPECT_EQ(DecodeToUtf8("\xA4\xA4\x88\x62\x87\x40\x81\x40", "Big5"), "中\u00CA\u0304䏰�@");
  EXPECT_EQ(DecodeToUtf8("\x8E\x7E\xFA\x5F\xFE\xDD\xF9\xFE", "Big5"), "糎倩砉￭");
  EXPECT_EQ(DecodeToUtf8("\xA6\xD9\xFE\xA0", "GBK"), "\uFE10\u9FBB");
  EXPECT_EQ(DecodeToUtf8("\xC6\xFC\x8E\xB1\x8F\xB0\xA1\xA1\xC1", "EUC-JP"), "日ｱ丂～");
  EXPECT_EQ(DecodeToUtf8("\x1B$BF|\x1B(B\x80", "ISO-2022-JP"), "日�");
  EXPECT_EQ(DecodeToUtf8("\xAA\xFE\xBF", "ISO-8859-16"), "Șțż");
  EXPECT_EQ(DecodeToUtf8("a\x80", "x-user-defined"), "a\uF780");
  EXPECT_EQ(DecodeToUtf8("<p>", "replacement"), "�");
  EXPECT_EQ(DecodeToUtf8("\xFF\xFE\x16\x04\x01\xD8\x16\x04\x01", "UTF-16LE"), "Ж�Ж�");
}

TEST(Charset, AnyBytesInAnyEncodingGiveValidUtf8) {
  std::mt19937 random(1);
  for (const char* encoding :
       {"UTF-8",        "IBM866",       "ISO-8859-2",   "ISO-8859-3",     "ISO-8859-4",
        "ISO-8859-5",   "ISO-8859-6",   "ISO-8859-7",   "ISO-8859-8",     "ISO-8859-8-I",
        "ISO-8859-10",  "ISO-8859-13",  "ISO-8859-14",  "ISO-8859-15",    "ISO-8859-16",
        "KOI8-R",       "KOI8-U",       "macintosh",    "windows-874",    "windows-1250",
        "windows-1251", "windows-1252", "windows-1253", "windows-1254",   "windows-1255",
        "windows-1256", "windows-1257", "windows-1258", "x-mac-cyrillic", "GBK",
        "gb18030",      "Big5",         "EUC-JP",       "ISO-2022-JP",    "Shift_JIS",
        "EUC-KR",       "UTF-16BE",     "UTF-16LE",     "x-user-defined"}) {
    std::string bytes(4001, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    EXPECT_EQ(SniffEncoding(bytes, std::string("text/html;charset=") + encoding), encoding);
    const std::string text = DecodeToUtf8(bytes, encoding);
    EXPECT_TRUE(base::IsValidUtf8(text)) << encoding;
    EXPECT_FALSE(EncodeForQuery(text, encoding).empty()) << encoding;
  }
}

}  // namespace
}  // namespace parallax::web
