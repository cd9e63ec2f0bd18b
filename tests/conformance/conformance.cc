// Runs public test sets against the parsers: `conformance FOLDER PAGES`. The folder holds
//   url/       urltestdata.json of web-platform-tests
//   encoding/  the .dat files of html5lib-tests
//   robots/    the correctness .textproto files of google/robotstxt-spec-test
//   sitemaps/  the sample sitemaps of crawler-commons
// PAGES is a folder of HTML files, on which the streaming pass must agree with Gumbo.

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "extractor/sitemap/sitemap.h"
#include "extractor/testing/parser_comparison.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "parallax/internal/fetch.pb.h"
#include "re2/re2.h"
#include "web/encoding/charset.h"
#include "web/robots/robots_txt.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax {
namespace {

namespace fs = std::filesystem;
using ::google::protobuf::io::Tokenizer;

class Tally {
 public:
  void Check(absl::string_view name, absl::string_view got, absl::string_view expected) {
    ++total_;
    if (got == expected) return;
    failures_.push_back(absl::StrCat(absl::Utf8SafeCHexEscape(name), ": got \"",
                                     absl::Utf8SafeCHexEscape(got), "\", expected \"",
                                     absl::Utf8SafeCHexEscape(expected), "\""));
  }

  // A set with no cases fails.
  bool Report(absl::string_view set) const {
    std::cout << set << ": " << total_ - failures_.size() << " of " << total_ << "\n";
    for (const std::string& failure : failures_) std::cout << "  FAILED " << failure << "\n";
    return total_ > 0 && failures_.empty();
  }

 private:
  size_t total_ = 0;
  std::vector<std::string> failures_;
};

std::string ReadFile(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::string ReadUnpacked(const fs::path& path) {
  std::string content;
  std::array<char, 4096> block = {};
  gzFile file = gzopen(path.c_str(), "rb");
  for (int length = 0; (length = gzread(file, block.data(), block.size())) > 0;) {
    content.append(block.data(), length);
  }
  gzclose(file);
  return content;
}

bool IsHttp(absl::string_view url) {
  url = absl::StripLeadingAsciiWhitespace(url);
  return absl::StartsWithIgnoreCase(url, "http:") || absl::StartsWithIgnoreCase(url, "https:");
}

std::optional<web::Url> ParseAgainst(const std::string& input, const std::string& base) {
  if (const absl::StatusOr<web::Url> parsed = web::Url::Parse(base); parsed.ok())
    return parsed->Resolve(input);
  absl::StatusOr<web::Url> url = web::Url::Parse(input);
  return url.ok() ? std::optional<web::Url>(*std::move(url)) : std::nullopt;
}

void RunUrls(const fs::path& file, Tally& tally) {
  for (const nlohmann::json& test : nlohmann::json::parse(ReadFile(file))) {
    if (!test.is_object()) continue;
    const std::string input = test.at("input");
    const std::string base = test.at("base").is_string() ? test.at("base") : "";
    const std::string href = test.value("href", "");
    if (href.empty() ? !IsHttp(input) && !IsHttp(base) : !IsHttp(href)) continue;
    std::string expected = "failure";
    if (!href.empty()) {
      expected = absl::StrCat(href.substr(0, href.find('#')), " ", test.value("hostname", ""), " ",
                              test.value("pathname", ""));
    }
    const std::optional<web::Url> url = ParseAgainst(input, base);
    tally.Check(absl::StrCat("<", input, "> against <", base, ">"),
                url ? absl::StrCat(url->href(), " ", url->host(), " ", url->path()) : "failure",
                expected);
  }
}

void RunEncodings(const fs::path& file, Tally& tally) {
  int number = 0;
  for (const absl::string_view test :
       absl::StrSplit(ReadFile(file), "#data\n", absl::SkipWhitespace())) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(test, "\n#encoding\n");
    tally.Check(absl::StrCat(file.filename().string(), " case ", ++number),
                absl::AsciiStrToLower(web::SniffEncoding(parts.first, "text/html")),
                absl::AsciiStrToLower(absl::StripAsciiWhitespace(parts.second)));
  }
}

// The scalar fields of a text-format protobuf in order, which needs no schema.
std::vector<std::pair<std::string, std::string>> ScalarFields(const std::string& text) {
  struct Errors : google::protobuf::io::ErrorCollector {
    void AddError(int line, int, const std::string& message) override {
      std::cerr << "line " << line + 1 << ": " << message << "\n";
    }
  } errors;
  google::protobuf::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  Tokenizer tokens(&stream, &errors);
  tokens.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
  std::vector<std::pair<std::string, std::string>> fields;
  while (tokens.Next()) {
    const Tokenizer::Token& token = tokens.current();
    if (token.type == Tokenizer::TYPE_IDENTIFIER && tokens.previous().text != ":") {
      fields.emplace_back(token.text, "");
    } else if (token.type == Tokenizer::TYPE_IDENTIFIER && !fields.empty()) {
      fields.back().second = token.text;
    } else if (token.type == Tokenizer::TYPE_STRING && !fields.empty()) {
      Tokenizer::ParseStringAppend(token.text, &fields.back().second);
    }
  }
  return fields;
}

void RunRobots(const fs::path& file, Tally& tally) {
  web::RobotsTxt robots;
  std::string url;
  std::string agent;
  for (const auto& [name, value] : ScalarFields(ReadFile(file))) {
    if (name == "robotstxt") robots = web::RobotsTxt(value);
    if (name == "testurl") url = value;
    if (name == "useragent") agent = value;
    if (name != "expected_outcome") continue;
    tally.Check(absl::StrCat(file.filename().string(), " ", agent, " ", url),
                robots.Check(web::PathAndQuery(url), agent).allowed ? "ALLOWED" : "DISALLOWED",
                value);
  }
}

// The samples come without answers, so a pattern for each format finds their URLs independently.
std::vector<std::string> UrlsByPattern(std::string text) {
  text = absl::StrReplaceAll(text, {{"<![CDATA[", ""}, {"]]>", ""}, {"&amp;", "&"}});
  RE2::GlobalReplace(&text, "(?s)<!--.*?-->", "");
  const RE2 pattern(absl::StrContains(text, "<feed") ? R"re((?s)<entry>.*?<link href="([^"]+)")re"
                    : absl::StrContains(text, "<rss")
                        ? R"((?s)<item>.*?<(?:link|guid)[^>]*>(http[^<]+))"
                    : absl::StrContains(text, "<") ? R"(<(?:loc|sit:loc|sitemap)>\s*(http[^<\s]+))"
                                                   : R"((http\S+))");
  std::vector<std::string> urls;
  re2::StringPiece rest(text);
  for (std::string url; RE2::FindAndConsume(&rest, pattern, &url);) {
    const absl::StatusOr<web::Url> parsed = web::Url::Parse(url);
    urls.push_back(parsed.ok() ? parsed->href() : url);
  }
  return urls;
}

void RunSitemap(const fs::path& file, Tally& tally) {
  std::vector<std::string> found;
  extractor::ReadSitemap(
      "https://example.com/sitemap", ReadFile(file), [&](const internal::SitemapChunk& chunk) {
        for (const internal::SitemapUrl& page : chunk.pages()) found.push_back(page.url());
        found.insert(found.end(), chunk.sitemaps().begin(), chunk.sitemaps().end());
        if (chunk.outcome().has_parse_error()) found.push_back(chunk.outcome().parse_error());
      });
  tally.Check(file.filename().string(), found.empty() ? "nothing" : absl::StrJoin(found, " "),
              absl::StrJoin(UrlsByPattern(ReadUnpacked(file)), " "));
}

bool RunSet(const fs::path& folder, void (*run)(const fs::path&, Tally&)) {
  std::vector<fs::path> files(fs::directory_iterator(folder), {});
  std::sort(files.begin(), files.end());
  Tally tally;
  for (const fs::path& file : files) {
    if (file.filename() != "LICENSE") run(file, tally);
  }
  return tally.Report(folder.filename().string());
}

bool RunPages(const fs::path& folder) {
  Tally tally;
  size_t streamed = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path& file = entry.path();
    if (file.extension() != ".html") continue;
    const extractor::ParserComparison comparison = extractor::CompareParsers(ReadFile(file));
    streamed += comparison.was_streamed ? 1 : 0;
    tally.Check(file.filename().string(), comparison.difference, "");
  }
  const bool passed = tally.Report("pages alike by both routes");
  std::cout << "  " << streamed << " of them were streamed\n";
  return passed;
}

}  // namespace
}  // namespace parallax

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: conformance FOLDER PAGES\n";
    return 2;
  }
  const std::filesystem::path data = argv[1];
  bool passed = parallax::RunSet(data / "url", parallax::RunUrls);
  passed &= parallax::RunSet(data / "encoding", parallax::RunEncodings);
  passed &= parallax::RunSet(data / "robots", parallax::RunRobots);
  passed &= parallax::RunSet(data / "sitemaps", parallax::RunSitemap);
  passed &= parallax::RunPages(argv[2]);
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "cannot read the test sets: " << error.what() << "\n";
  return 2;
}
