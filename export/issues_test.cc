#include "export/issues.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::exports {
namespace {

using ::testing::ElementsAre;

constexpr char kShop[] = "https://shop.example";

v1::Finding At(const std::string& path, const std::string& check = "title-long",
               v1::Severity severity = v1::SEVERITY_NOTICE) {
  v1::Finding finding;
  finding.set_check_id(check);
  finding.set_severity(severity);
  finding.set_url(path[0] == '/' ? kShop + path : path);
  finding.set_message("About " + path);
  return finding;
}

std::vector<v1::Issue> Group(const std::vector<v1::Finding>& findings, uint64_t pages = 0) {
  IssueGrouper grouper;
  for (const v1::Finding& finding : findings) grouper.Add(finding);
  std::vector<v1::Issue> issues = grouper.Finish({}, pages).value();
  std::vector<uint64_t> counts(issues.size());
  for (const v1::Finding& finding : findings) ++counts.at(grouper.IndexOf(finding).value_or(-1));
  for (size_t i = 0; i < issues.size(); ++i) EXPECT_EQ(counts[i], issues[i].count());
  return issues;
}

std::vector<std::string> Lines(const std::vector<v1::Finding>& findings, uint64_t pages = 0) {
  std::vector<std::string> lines;
  for (const v1::Issue& issue : Group(findings, pages)) {
    lines.push_back(
        absl::StrCat(issue.count(), " ", absl::StrReplaceAll(issue.url_pattern(), {{kShop, ""}})));
  }
  return lines;
}

std::vector<v1::Finding> InSections(int sections, int pages) {
  std::vector<v1::Finding> findings;
  findings.reserve(static_cast<size_t>(sections) * pages);
  for (int i = 0; i < sections * pages; ++i) {
    findings.push_back(At(absl::StrCat("/topic", i % sections, "/", i)));
  }
  return findings;
}

TEST(Issues, OneTemplateIsOneLine) {
  EXPECT_THAT(
      Lines({At("/product/red-boots"), At("/product/123"), At("/product/hat/?a=/b/"),
             At("/product/hat/index.html"), At("/blog/2024/a"), At("/blog/2025/b"), At("/about")}),
      ElementsAre("4 /product/*", "2 /blog/*", "1 /about"));
}

TEST(Issues, PatternIsAsNarrowAsItCanBe) {
  EXPECT_THAT(Lines({At("/docs/api/a"), At("/docs/api/b")}), ElementsAre("2 /docs/api/*"));
  EXPECT_THAT(Lines({At("/en/product/a"), At("/pt-BR/product/b"), At("/en/blog/a")}),
              ElementsAre("2 /*/product/*", "1 /en/blog/a"));
  EXPECT_THAT(Lines({At("/a"), At("/a")}), ElementsAre("2 /a"));
  EXPECT_THAT(Lines({At("https://a.example/x"), At("no URL")}), ElementsAre("2 *"));
}

TEST(Issues, FaultOnNearlyEveryPageIsOneLine) {
  EXPECT_THAT(Lines(InSections(2, 10), 22), ElementsAre("20 /*"));
  EXPECT_THAT(Lines(InSections(2, 10), 100), ElementsAre("10 /topic0/*", "10 /topic1/*"));
  EXPECT_THAT(Lines(InSections(50, 3)), ElementsAre("150 /*"));
  EXPECT_THAT(Lines(InSections(900, 2)), ElementsAre("1800 /*"));
}

TEST(Issues, DominantTemplateStandsOutFromScatteredFindings) {
  std::vector<v1::Finding> findings = InSections(20, 2);
  for (int i = 0; i < 100; ++i) findings.push_back(At(absl::StrCat("/product/", i)));
  EXPECT_THAT(Lines(findings), ElementsAre("100 /product/*", "40 /*"));
}

TEST(Issues, BlockedBotsAreGroupedByRule) {
  std::vector<v1::Finding> findings;
  for (const char* path : {"/a/x.pdf", "/b/y.pdf", "/a/cart"}) {
    findings.push_back(At(path, "ai-search-bot-blocked"));
    (*findings.back().mutable_evidence())["rule"] =
        findings.size() < 3 ? "Disallow: /*.pdf" : "Disallow: /a/cart";
  }
  const std::vector<v1::Issue> issues = Group(findings, 3);
  ASSERT_EQ(issues.size(), 2);
  EXPECT_EQ(issues[0].rule(), "Disallow: /*.pdf");
  EXPECT_EQ(issues[1].rule(), "Disallow: /a/cart");
}

TEST(Issues, WorstComesFirstAndIsDescribed) {
  std::vector<v1::Check> catalogue(1);
  catalogue[0].set_id("title-missing");
  catalogue[0].set_fix("Add one.");
  IssueGrouper grouper;
  for (const v1::Finding& finding : InSections(1, 9)) grouper.Add(finding);
  grouper.Add(At("/a/longer", "title-missing", v1::SEVERITY_ERROR));
  grouper.Add(At("/a/z", "title-missing", v1::SEVERITY_ERROR));
  const std::vector<v1::Issue> issues = grouper.Finish(catalogue, 0).value();
  ASSERT_EQ(issues.size(), 2);
  EXPECT_EQ(issues[0].fix(), "Add one.");
  EXPECT_EQ(issues[0].message(), "About /a/z");
  EXPECT_EQ(issues[1].example_urls_size(), 5);
}

v1::Finding Noindex(const std::string& path) {
  v1::Finding finding = At(path, "noindex-page");
  finding.set_finding_id("noindex " + path);
  return finding;
}

v1::Finding Listed(const std::string& path) {
  v1::Finding finding = At(path, "sitemap-url-not-indexable", v1::SEVERITY_ERROR);
  finding.set_finding_id("listed " + path);
  finding.set_caused_by("noindex " + path);
  return finding;
}

TEST(Issues, AFindingFoldsUnderItsCauseAndRaisesOnlyThatOne) {
  const std::vector<v1::Issue> issues = Group({Listed("/a"), Noindex("/a"), Noindex("/b")});
  ASSERT_EQ(issues.size(), 2);
  EXPECT_EQ(issues[0].check_id(), "noindex-page");
  EXPECT_EQ(issues[0].severity(), v1::SEVERITY_ERROR);
  EXPECT_EQ(issues[0].count(), 2);
  ASSERT_EQ(issues[0].consequences_size(), 1);
  EXPECT_EQ(issues[0].consequences(0).check_id(), "sitemap-url-not-indexable");
  EXPECT_EQ(issues[1].severity(), v1::SEVERITY_NOTICE);
  EXPECT_THAT(issues[1].example_urls(), ElementsAre("https://shop.example/b"));
}

TEST(Issues, ACauseThatAffectsNearlyEveryPageIsOneIssue) {
  std::vector<v1::Finding> findings = {Noindex("/top"), Noindex("/p/a"), Noindex("/p/b")};
  for (int i = 0; i < 8; ++i) {
    findings.push_back(At(absl::StrCat("/", i)));
    findings.back().set_caused_by("noindex /top");
  }
  EXPECT_THAT(Lines(findings, 10), ElementsAre("11 /*"));
  EXPECT_THAT(Lines(findings, 100), ElementsAre("9 /top", "2 /p/*"));
}

TEST(Issues, AFindingWhoseCauseWasFilteredOutIsItsOwnIssue) {
  EXPECT_EQ(Group({Listed("/a")}).at(0).check_id(), "sitemap-url-not-indexable");
}

TEST(Issues, FindingsThatOutgrowMemoryStillFold) {
  std::vector<v1::Finding> findings;
  for (int i = 0; i < 400; ++i) {
    findings.push_back(Listed(absl::StrCat("/p/", i)));
    findings.push_back(Noindex(absl::StrCat("/p/", i)));
    (*findings.back().mutable_evidence())["padding"] = std::string(50'000, 'x');
  }
  EXPECT_THAT(Lines(findings), ElementsAre("800 /p/*"));
}

TEST(Issues, OrderOfFindingsDoesNotMatter) {
  std::mt19937 random(7);
  const auto text = [](const std::vector<v1::Finding>& findings) {
    std::string all;
    for (const v1::Issue& issue : Group(findings)) all += issue.DebugString();
    return all;
  };
  for (const unsigned sections : {3, 9, 950}) {
    std::vector<v1::Finding> findings(1000);
    for (v1::Finding& finding : findings) {
      finding =
          At(absl::StrCat("/sec", random() % sections, random() % 2 ? "/a/" : "/", random() % 9));
      finding.set_message(absl::StrCat(random() % 3));
    }
    const std::string expected = text(findings);
    std::shuffle(findings.begin(), findings.end(), random);
    EXPECT_EQ(text(findings), expected);
  }
}

}  // namespace
}  // namespace parallax::exports
