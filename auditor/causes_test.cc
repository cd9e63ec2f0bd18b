#include <algorithm>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "auditor/api/stored_crawl.h"
#include "auditor/auditor.h"
#include "auditor/testing/test_auditors.h"
#include "base/testing/test_folder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/blobs/disk_body_store.h"

namespace parallax::auditor {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// The audit of one site, whose pages come one at a time.
class Audit {
 public:
  explicit Audit(const std::vector<Observed>& pages, const std::string& listed = "",
                 const std::string& settings = "") {
    const TestAuditors::Site site;
    Send(site.Event("started { options { audit {" + settings + "}}}"));
    for (const Observed& page : pages) Send(site.Observation(page));
    if (!listed.empty()) {
      Send(site.Event(absl::StrCat("sitemap_chunk { url: 'https://shop.example/sitemap.xml' ",
                                   "pages { url: '", Observed::kOrigin, listed, "' }}")));
    }
    Send(site.Event(absl::StrCat("ended { observation_count: ", pages.size(), "}")));
  }

  // "CHECK PATH < CHECK PATH" for each published finding that has a cause.
  std::vector<std::string> Links() const {
    std::map<std::string, std::string> names;
    for (const v1::Finding& finding : auditors_.published()) {
      names[finding.finding_id()] = absl::StrCat(
          finding.check_id(), " ", absl::StripPrefix(finding.url(), Observed::kOrigin));
    }
    std::vector<std::string> links;
    for (const v1::Finding& finding : auditors_.published()) {
      if (!finding.has_caused_by()) continue;
      links.push_back(names[finding.finding_id()] + " < " + names[finding.caused_by()]);
    }
    return links;
  }

  v1::Summary Summary() {
    return StoredCrawl(auditors_, *bodies_, TestAuditors::kProject, "crawl1").Summarize().value();
  }

 private:
  void Send(const runtime::Record& record) { EXPECT_EQ(auditors_.Run({record}), absl::OkStatus()); }

  const std::string folder_ = base::FreshTestFolder();
  std::unique_ptr<runtime::BodyStore> bodies_ = *runtime::OpenDiskBodyStore(folder_ + "/bodies");
  TestAuditors auditors_{AuditorStage(*bodies_, folder_ + "/scratch"), 1, /*restarts=*/false};
};

Observed Shell() {
  return Observed("/app").Words(0, 200, 0).Raw(Title("App")).Rendered(Title("Boots"));
}
Observed Gone() {
  return Observed("/gone").NotRendered(v1::RENDER_STATUS_NOT_NEEDED).With("status_code: 404");
}
Observed CopyOf(const char* target, const char* path = "/copy") {
  return Observed(path).Both(Canonical(target));
}
Observed LinkToGone() {
  return Observed("/").With("internal_links { href: 'https://shop.example/gone' }");
}

std::string Setting(const char* check, const char* fields) {
  return absl::StrCat("checks { key: '", check, "' value { ", fields, " }}");
}

TEST(Causes, WhatScriptsAddToAShellFollowsFromIt) {
  EXPECT_THAT(Audit({Shell().Rendered(Canonical("/app"))}).Links(),
              UnorderedElementsAre("parity-title-differs /app < parity-content-js-only /app",
                                   "parity-canonical-js-only /app < parity-content-js-only /app"));
}

TEST(Causes, AShortPageFollowsTheFirstThatReportsTheSameShell) {
  const auto route = [](const char* path, int words, const char* body) {
    return Observed(path).Words(0, words, 0).With(absl::StrCat("content_hash: '", body, "'"));
  };
  EXPECT_THAT(Audit({route("/short", 30, "app").Rendered(Title("A")), route("/z", 200, "app"),
                     route("/a", 200, "app"), route("/other", 30, "own").Rendered(Title("B"))})
                  .Links(),
              UnorderedElementsAre("parity-title-differs /short < parity-content-js-only /a"));
}

TEST(Causes, AWrongSignalOfAShellNeedsItsOwnFix) {
  const Observed shell =
      Observed("/app").Words(0, 200, 0).Rendered(Canonical("/") + Robots("nofollow"));
  EXPECT_THAT(Audit({shell}).Links(), IsEmpty());
}

TEST(Causes, AreNeverFindingsThatTheSettingsTookAway) {
  for (const char* fields : {"off: true", "ignore: 'app'"}) {
    EXPECT_THAT(Audit({Shell()}, "", Setting("parity-content-js-only", fields)).Links(), IsEmpty());
  }
  EXPECT_THAT(
      Audit({LinkToGone(), Gone(), CopyOf("/gone")}, "/gone",
            Setting("link-internal-broken", "ignore: 'gone'"))
          .Links(),
      UnorderedElementsAre("canonical-target-unusable /copy < sitemap-url-not-indexable /gone"));
}

TEST(Causes, ABrokenTargetHasOneWhateverTheOrderOfThePages) {
  std::vector<Observed> pages = {LinkToGone(), Gone(), CopyOf("/g%6Fne"),
                                 Gone().RedirectedFrom("/old"), CopyOf("/old", "/far")};
  std::mt19937 random(1);
  for (int i = 0; i < 8; ++i) {
    std::ranges::shuffle(pages, random);
    EXPECT_THAT(
        Audit(pages, "/gone").Links(),
        UnorderedElementsAre("canonical-target-unusable /copy < link-internal-broken /gone",
                             "canonical-target-unusable /far < link-internal-broken /gone",
                             "redirect-broken /old < link-internal-broken /gone",
                             "sitemap-url-not-indexable /gone < link-internal-broken /gone"));
  }
}

TEST(Causes, TheSummaryCountsEachFindingOnceUnderItsCause) {
  Audit audit({Observed("/hidden").Both(Robots("noindex")), CopyOf("/hidden")}, "/hidden");
  EXPECT_THAT(audit.Links(),
              UnorderedElementsAre("canonical-target-unusable /copy < noindex-page /hidden",
                                   "sitemap-url-not-indexable /hidden < noindex-page /hidden"));
  const v1::Summary summary = audit.Summary();
  EXPECT_EQ(summary.causes(0).check_id(), "noindex-page");
  EXPECT_EQ(summary.causes(0).consequences_size(), 2);
  uint64_t count = 0;
  for (const v1::CheckResult& cause : summary.causes()) {
    count += cause.findings();
    for (const v1::CheckResult& consequence : cause.consequences()) count += consequence.findings();
  }
  EXPECT_EQ(count, summary.errors() + summary.warnings() + summary.notices());
}

}  // namespace
}  // namespace parallax::auditor
