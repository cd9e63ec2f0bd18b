#include <filesystem>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/index/storage/key_groups.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/string_interner.h"
#include "auditor/testing/test_site.h"
#include "base/testing/test_folder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr SiteMemory kTiny = {.scratch_bytes = 3 * Scratch::kBlockBytes, .sort_bytes = 512};

std::vector<v1::Finding> FindingsOf(const TestSite::Audit& audit, absl::string_view check) {
  std::vector<v1::Finding> findings;
  for (const Verdicts::Found& found : audit.verdicts.found) {
    if (found.finding.check_id() == check) findings.push_back(found.finding);
  }
  return findings;
}

std::map<std::string, std::string> ById(const TestSite::Audit& audit) {
  std::map<std::string, std::string> findings;
  for (const Verdicts::Found& found : audit.verdicts.found) {
    EXPECT_TRUE(findings.emplace(found.finding.finding_id(), found.finding.DebugString()).second);
  }
  return findings;
}

// A site with faults of all kinds.
TestSite RandomSite(uint32_t seed) {
  constexpr int kPages = 400;
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto any = [&] { return absl::StrCat("/", below(kPages)); };
  TestSite site;
  site.Page("/", "/0 /1 /2 /3");
  for (int i = 0; i < kPages; ++i) {
    const std::string path = absl::StrCat("/", i);
    const int kind = below(20);
    if (kind == 0) {
      site.Status(path, 404);
      continue;
    }
    const std::string links = absl::StrJoin({any(), any(), "js:" + any()}, " ");
    site.Page(kind < 3 ? any() : path, links).Both(Title(absl::StrCat(below(30))));
    site.Text(50 + below(300), below(10), below(8), below(3));
    if (kind < 3) site.From(path);
    if (kind == 3) site.Noindex();
    if (kind == 4) site.Both(Canonical(any()));
    if (kind > 15) site.Both(Hreflang("en", path) + Hreflang("de", any()));
    if (below(2) == 0) site.Sitemap(path);
  }
  return site;
}

TEST(SiteAnalysis, SpillingAndTheOrderOfArrivalChangeNothing) {
  const std::string folder = base::FreshTestFolder();
  const TestSite site = RandomSite(1).After(RandomSite(2));
  const TestSite::Audit plain = site.Run(folder);
  EXPECT_TRUE(std::filesystem::is_empty(folder));
  EXPECT_GT(plain.verdicts.found.size(), 1000);

  const TestSite::Audit spilt = site.Run(folder, kTiny, /*shuffle=*/7);
  EXPECT_EQ(spilt.status, absl::OkStatus());
  EXPECT_FALSE(std::filesystem::is_empty(folder));
  EXPECT_EQ(ById(spilt), ById(plain));
  EXPECT_EQ(spilt.verdicts.not_evaluated, plain.verdicts.not_evaluated);
}

TEST(SiteAnalysis, AScratchFileThatCannotBeMadeFailsTheAnalysis) {
  EXPECT_THAT(RandomSite(1).Run("/no/such/folder", kTiny).status.ToString(),
              HasSubstr("/no/such/folder"));
}

TEST(SiteAnalysis, ALongChainOfAlikePagesIsJudgedInPieces) {
  constexpr int kPages = 3000;
  TestSite site;
  site.Page("/", "/1");
  for (int i = 1; i <= kPages; ++i) {
    site.Page(absl::StrCat("/", i), absl::StrCat("/", i + 1)).Text(100, 0, 4, i);
  }
  const TestSite::Audit audit = site.Run(base::FreshTestFolder());
  EXPECT_GT(audit.pieces, 2);
  EXPECT_EQ(FindingsOf(audit, "page-too-deep").size(), kPages - 4);
  EXPECT_EQ(FindingsOf(audit, "content-duplicate").size(), kPages);
}

TEST(SiteAnalysis, AFindingCountsItsSourcesAndShowsTheLeast) {
  TestSite site;
  for (char name = 'z'; name >= 'a'; --name) site.Page(std::string("/") + name, "/gone /gone");
  const TestSite::Audit audit = site.Status("/gone", 404).Run(base::FreshTestFolder());
  const v1::Finding finding = FindingsOf(audit, "link-internal-broken").at(0);
  EXPECT_EQ(finding.message(), "26 pages link to this URL, which answers 404");
  EXPECT_EQ(finding.related_urls(0), "https://shop.example/a");
  EXPECT_EQ(finding.related_urls(9), "https://shop.example/j");
  EXPECT_EQ(FindingsOf(audit, "csp-missing").at(0).evidence().at("pages"), "26");
}

TEST(SiteAnalysis, ADuplicateNamesTheOthersButNotItsAlternates) {
  TestSite site;
  site.Page("/a").Both(Title("T") + Hreflang("de", "/b"));
  site.Page("/b").Both(Title("T")).Page("/c").Both(Title("T"));
  const std::vector<v1::Finding> found =
      FindingsOf(site.Run(base::FreshTestFolder()), "title-duplicate");
  ASSERT_EQ(found.size(), 3);
  EXPECT_THAT(found[0].related_urls(), ElementsAre("https://shop.example/c"));
  EXPECT_THAT(found[2].related_urls(),
              ElementsAre("https://shop.example/a", "https://shop.example/b"));
}

TEST(StringInterner, AgreesWithAMapWhileSpilling) {
  Scratch scratch(base::FreshTestFolder() + "/file", kTiny.scratch_bytes);
  StringInterner numbers(scratch);
  std::map<std::string, uint32_t> model;
  std::mt19937 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const size_t pick = random() % 8000;
    const std::string text = std::string(pick % 500 == 0 ? 9000 : 0, 'x') + absl::StrCat(pick);
    ASSERT_EQ(numbers.NumberOf(text), model.emplace(text, model.size() + 1).first->second);
  }
  for (const auto& [text, number] : model) ASSERT_EQ(numbers[number], text);
  EXPECT_EQ(scratch.status(), absl::OkStatus());
}

TEST(KeyGroups, AgreesWithAMapWhileSpilling) {
  Scratch scratch(base::FreshTestFolder() + "/file", kTiny.scratch_bytes);
  KeyGroups groups(scratch, kTiny.sort_bytes);
  std::map<uint64_t, std::set<uint32_t>> model;
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    const uint64_t key = random() % 2000;
    const auto member = static_cast<uint32_t>(1 + random() % 5);
    groups.Add(key, member);
    model[key].insert(member);
  }
  for (const auto& [key, members] : model) {
    ASSERT_TRUE(groups.NextGroup());
    ASSERT_EQ(groups.key(), key);
    ASSERT_EQ(groups.has_one_member(), members.size() == 1);
    for (uint64_t reading = 0; reading < key % 3; ++reading) {
      for (const uint32_t member : members) ASSERT_EQ(groups.NextMember(), member);
      ASSERT_EQ(groups.NextMember(), 0);
      groups.Rewind();
    }
  }
  EXPECT_FALSE(groups.NextGroup());
}

}  // namespace
}  // namespace parallax::auditor
