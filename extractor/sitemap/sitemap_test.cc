#include "extractor/sitemap/sitemap.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <zlib.h>

#include <cstdint>
#include <fstream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/text/utf8.h"

namespace parallax::extractor {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr char kA[] = "https://shop.example/a";
constexpr char kB[] = "https://shop.example/b";

// All chunks, merged.
internal::SitemapChunk Read(const std::string& body) {
  internal::SitemapChunk all;
  ReadSitemap("https://shop.example/maps/1.xml", body, [&](const internal::SitemapChunk& chunk) {
    EXPECT_FALSE(all.has_outcome());
    EXPECT_EQ(chunk.url(), "https://shop.example/maps/1.xml");
    EXPECT_LE(chunk.ByteSizeLong(), 256 * 1024);
    all.MergeFrom(chunk);
  });
  EXPECT_TRUE(all.has_outcome());
  return all;
}

std::vector<std::string> Pages(const internal::SitemapChunk& chunk) {
  std::vector<std::string> urls;
  for (const internal::SitemapUrl& page : chunk.pages()) urls.push_back(page.url());
  return urls;
}

std::vector<std::string> CleanPages(const std::string& body) {
  const internal::SitemapChunk all = Read(body);
  EXPECT_EQ(all.outcome().parse_error(), "");
  EXPECT_EQ(all.outcome().invalid_url_count(), 0);
  return Pages(all);
}

std::string Entry(absl::string_view url) { return absl::StrCat("<url><loc>", url, "</loc></url>"); }
std::string UrlSet(absl::string_view entries) {
  return absl::StrCat("<urlset>", entries, "</urlset>");
}

std::string Repeat(const std::string& text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) repeated += text;
  return repeated;
}

std::string Gzip(std::string bytes) {
  z_stream stream = {};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string Utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Sitemap, QuotesALastmodThatIsNoW3cDate) {
  const auto quoted = [](const std::string& date) {
    return Read(UrlSet(absl::StrCat("<url><loc>", kA, "</loc><lastmod>", date, "</lastmod></url>")))
        .pages(0)
        .invalid_lastmod();
  };
  for (const char* date : {"", " 2024-02-29\n", "2024-03", "2024-03-05T10:00",
                           "2024-03-05T10:00+02:00", "2024-03-05T10:00:00.123Z"}) {
    EXPECT_EQ(quoted(date), "") << date;
  }
  for (const char* date :
       {"03/05/2024", "2023-02-29", "2024-3-5", "2024-03-05 10:00:00", "2024-03-05T25:00Z"}) {
    EXPECT_EQ(quoted(date), date);
  }
  const auto feed = Read(absl::StrCat(
      "<rss><channel><item><link>", kA,
      "</link><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate></item></channel></rss>"));
  EXPECT_EQ(feed.pages(0).invalid_lastmod(), "");
  const auto index = Read(absl::StrCat("<sitemapindex><sitemap><loc>", kA,
                                       "</loc><lastmod>now</lastmod></sitemap></sitemapindex>"));
  EXPECT_EQ(index.dated_sitemaps(0).invalid_lastmod(), "now");
}

TEST(Sitemap, ReadsAnyPrefixAndLeavesExtensionsOut) {
  EXPECT_THAT(CleanPages("\uFEFF\n <?xml version='1.0'?><s:urlset xmlns:s='urn:odd'><s:url>"
                         "<image:loc>https://shop.example/1.png</image:loc>"
                         "<image:image><loc>https://shop.example/2.png</loc></image:image>"
                         "<s:loc>\n https://shop.example/?a=1&amp;<![CDATA[b=2&c]]>\n</s:loc>"
                         "</s:url></s:urlset>"),
              ElementsAre("https://shop.example/?a=1&b=2&c"));
}

TEST(Sitemap, IndexNamesSitemaps) {
  const auto all =
      Read(absl::StrCat("<sitemapindex><sitemap><loc>", kA, "</loc></sitemap><sitemap>\n", kB,
                        "\n</sitemap></sitemapindex>"));
  EXPECT_THAT(all.sitemaps(), ElementsAre(kA, kB));
  EXPECT_THAT(all.pages(), IsEmpty());
  EXPECT_EQ(all.outcome().entry_count(), 2);
}

TEST(Sitemap, KeepsLastmodAndAlternates) {
  const auto all = Read(UrlSet(absl::StrCat(
      "<url><loc>", kA, "</loc><lastmod> 1970-01-02T01:00:00.5+01:00 </lastmod>",
      "<xhtml:link rel='alternate' hreflang='de-AT' href='/de?a&amp;b'/><xhtml:link rel='amphtml' "
      "hreflang='de' href='/amp'/></url><url><loc>",
      kB, "</loc><lastmod>soon</lastmod></url>")));
  ASSERT_THAT(Pages(all), ElementsAre(kA, kB));
  EXPECT_EQ(all.pages(0).lastmod().seconds(), 86400);
  EXPECT_EQ(all.pages(0).lastmod().nanos(), 500'000'000);
  ASSERT_EQ(all.pages(0).alternates_size(), 1);
  EXPECT_EQ(all.pages(0).alternates(0).lang(), "de-AT");
  EXPECT_EQ(all.pages(0).alternates(0).href(), "https://shop.example/de?a&b");
  EXPECT_EQ(all.pages(0).alternates(0).written_href(), "/de?a&b");
  EXPECT_FALSE(all.pages(1).has_lastmod());
}

TEST(Sitemap, FeedsGiveTheirItemsOnly) {
  const auto rss = Read(
      absl::StrCat("<rss><channel><link>https://shop.example/</link><item><link>", kA,
                   "</link><pubDate>Fri, 02 Jan 1970 00:00:00 GMT</pubDate></item><item><guid>", kB,
                   "</guid></item><item><guid>17</guid></item></channel></rss>"));
  ASSERT_THAT(Pages(rss), ElementsAre(kA, kB));
  EXPECT_EQ(rss.pages(0).lastmod().seconds(), 86400);
  EXPECT_THAT(
      CleanPages("<feed><link href='/'/><entry><link rel='edit' href='/e'/><link href='../a'/>"
                 "</entry></feed>"),
      ElementsAre(kA));
}

TEST(Sitemap, AtomLinksResolveAgainstTheNearestXmlBase) {
  EXPECT_THAT(CleanPages("<feed xml:base='https://shop.example/blog/'>"
                         "<entry xml:base='2025/'><link xml:base='05/' href='a'/></entry>"
                         "<entry><author xml:base='/people/'/><link href='b'/></entry></feed>"),
              ElementsAre("https://shop.example/blog/2025/05/a", "https://shop.example/blog/b"));
}

TEST(Sitemap, ReadsTextInUtf8AndUtf16) {
  EXPECT_THAT(CleanPages(absl::StrCat("\uFEFF", kA, "\r\n\r\n # note\r  ", kB)),
              ElementsAre(kA, kB));
  for (const bool big_endian : {false, true}) {
    // The padding puts a surrogate pair across two blocks.
    EXPECT_THAT(
        CleanPages(Utf16(std::u16string(32745, u'\n') + u"https://shop.example/😀", big_endian)),
        ElementsAre("https://shop.example/%F0%9F%98%80"));
  }
}

TEST(Sitemap, ReadsXmlInItsEncoding) {
  const auto expected = ElementsAre("https://shop.example/%C3%A9");
  EXPECT_THAT(CleanPages(Utf16(u"<?xml version='1.0' encoding='UTF-16'?><urlset><url><loc>"
                               u"https://shop.example/é</loc></url></urlset>",
                               true)),
              expected);
  EXPECT_THAT(CleanPages("<?xml version='1.0' encoding='ISO-8859-1'?>" +
                         UrlSet(Entry("https://shop.example/\xE9"))),
              expected);
  EXPECT_THAT(CleanPages("<?xml version='1.0' encoding='utf-16'?>" +
                         UrlSet(Entry("https://shop.example/é"))),
              expected);
}

TEST(Sitemap, UndoesLayersAndMembersOfGzip) {
  const std::string xml = UrlSet(Entry(kA) + Entry(kB));
  EXPECT_THAT(CleanPages(Gzip(Gzip(Gzip(xml)))), ElementsAre(kA, kB));
  EXPECT_THAT(CleanPages(Gzip(xml.substr(0, 30)) + Gzip(xml.substr(30)) + "\n"),
              ElementsAre(kA, kB));
  EXPECT_EQ(Read(Gzip(xml)).outcome().byte_count(), xml.size());
}

TEST(Sitemap, CutGzipKeepsWholeLinesOnly) {
  const std::string packed = Gzip(absl::StrCat(kA, "\n", kB, "/and/a/good/deal/more"));
  const auto all = Read(packed.substr(0, packed.size() - 14));
  EXPECT_THAT(Pages(all), ElementsAre(kA));
  EXPECT_THAT(all.outcome().parse_error(), HasSubstr("cut off"));
}

TEST(Sitemap, KeepsWhatPrecedesASyntaxError) {
  for (const std::string& body :
       {UrlSet(Entry(kA) + Entry("https://shop.example/?a&b=") + Entry(kB)),
        "<urlset>" + Entry(kA) + "<url><loc>https://shop.example/cu",
        UrlSet(Entry(kA) + Entry("https://shop.example/\xFF"))}) {
    const auto all = Read(body);
    EXPECT_THAT(Pages(all), ElementsAre(kA)) << body;
    EXPECT_THAT(all.outcome().parse_error(), HasSubstr("XML"));
  }
}

TEST(Sitemap, SaysWhyAFileIsNone) {
  std::string attributes;
  for (int i = 0; i < 200; ++i) absl::StrAppend(&attributes, " a", i, "=''");
  std::string layered = kA;
  for (int i = 0; i < 9; ++i) layered = Gzip(layered);
  for (const auto& [body, why] : std::vector<std::pair<std::string, std::string>>{
           {" \n", "empty"},
           {"<!DOCTYPE html><p>Not found", "HTML"},
           {"{}", "neither"},
           {"<error/>", "<error>"},
           {Repeat("<urlset>", 500), "nested"},
           {layered, "layers"},
           {"<urlset" + attributes + "/>", "attributes"},
           {"<urlset a='" + std::string(1 << 20, 'x') + "'/>", "too long"}}) {
    EXPECT_THAT(Read(body).outcome().parse_error(), HasSubstr(why));
  }
  EXPECT_THAT(CleanPages("<urlset/>"), IsEmpty());
}

TEST(Sitemap, CountsEntriesThatAreNoAbsoluteUrls) {
  const auto all = Read(UrlSet(Entry(" /a ") + Entry("ftp://shop.example/") + Entry(kB) +
                               Entry(kA + std::string(20'000, 'a'))));
  EXPECT_THAT(Pages(all), ElementsAre(kB));
  EXPECT_EQ(all.outcome().entry_count(), 4);
  EXPECT_EQ(all.outcome().invalid_url_count(), 3);
  EXPECT_EQ(all.outcome().first_invalid_url(), "/a");
}

TEST(Sitemap, NeverLoadsOrExpandsAnEntity) {
  const std::string folder = testing::TempDir();
  std::ofstream(folder + "/text") << "loaded";
  std::ofstream(folder + "/dtd") << "<!ENTITY e 'loaded'>";
  for (const std::string& doctype :
       {std::string("[<!ENTITY e 'loaded'>]"), "[<!ENTITY e SYSTEM '" + folder + "/text'>]",
        "SYSTEM '" + folder + "/dtd'"}) {
    const auto all = Read("<!DOCTYPE urlset " + doctype + ">" +
                          UrlSet(Entry(kA) + Entry("https://shop.example/&e;")));
    EXPECT_THAT(Pages(all), ElementsAre(kA)) << doctype;
    EXPECT_THAT(all.outcome().parse_error(), HasSubstr("'e'"));
  }
}

TEST(Sitemap, StopsAtTwiceTheEntryLimit) {
  EXPECT_EQ(CleanPages(UrlSet(Repeat(Entry(kA), 100'100))).size(), 100'000);
}

TEST(Sitemap, StopsAtTwiceTheSizeLimit) {
  const auto all =
      Read(Gzip("<urlset>" + Entry(kA)) + Repeat(Gzip(std::string(1 << 20, ' ')), 101) +
           Gzip(Entry(kB) + "</urlset>"));
  EXPECT_THAT(Pages(all), ElementsAre(kA));
  EXPECT_EQ(all.outcome().byte_count(), uint64_t{100} << 20);
  EXPECT_FALSE(all.outcome().has_parse_error());
}

TEST(Sitemap, DamagedFilesGiveConsistentOutcomes) {
  std::mt19937 random(1);
  const std::string xml =
      "<?xml version='1.0' encoding='Shift_JIS'?>" + UrlSet(Repeat(Entry(kA), 4));
  for (int i = 0; i < 2000; ++i) {
    std::string body = i % 4 == 0 ? Gzip(xml) : xml;
    for (int n = 0; n < 2; ++n) body[random() % body.size()] = static_cast<char>(random());
    const auto all = Read(body);
    EXPECT_EQ(all.outcome().entry_count(), all.pages_size() + all.outcome().invalid_url_count());
    EXPECT_TRUE(base::IsValidUtf8(all.outcome().parse_error() + all.outcome().first_invalid_url()));
  }
}

TEST(ListsUrls, TellsASitemapOrAFeedFromAPage) {
  EXPECT_TRUE(ListsUrls("", "<rss><channel><item><link>http://s.test/</link></item>"));
  EXPECT_TRUE(ListsUrls("", "http://s.test/a\nhttp://s.test/b\n"));
  for (const char* page : {"", "<p>http://s.test/", "See\nhttp://s.test/\n", "<urlset/>"}) {
    EXPECT_FALSE(ListsUrls("", page)) << page;
  }
}

}  // namespace
}  // namespace parallax::extractor
