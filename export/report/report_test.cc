#include "export/report/report.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "auditor/table/site_links.h"
#include "auditor/table/site_table.h"
#include "export/disk_set.h"
#include "export/report/html.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::exports {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

constexpr char kShop[] = "https://shop.example";

class ReportTest : public ::testing::Test {
 protected:
  ReportTest() {
    source_.crawl.set_crawl_id("now");
    source_.crawl.set_state(v1::CRAWL_STATE_FINISHED);
    source_.crawl.set_whole(true);
    source_.summary.set_complete(true);
    source_.findings = [this](const std::string& crawl, const auto& visit) {
      absl::Status status;
      for (const v1::Finding& finding : findings_[crawl]) status.Update(visit(finding));
      return status;
    };
    source_.unevaluated = [this](const std::string& /*crawl*/, const auto& visit) {
      absl::Status status;
      for (const v1::UnevaluatedCheck& record : unevaluated_) status.Update(visit(record));
      return status;
    };
    source_.observations = [this](const std::string& crawl, const auto& visit) {
      absl::Status status;
      for (const auto& seen : crawl == "now" ? pages_ : earlier_pages_) status.Update(visit(seen));
      return status;
    };
    source_.rows = [this](const std::string& crawl, const auto& visit) {
      const internal::Segment segment = SegmentOf(crawl);
      auditor::SiteTable table({}, {});
      table.Read(segment);
      absl::Status status;
      for (const auto& seen : segment.observations()) {
        for (const v1::TableRow& row : table.RowsOf(seen, true)) status.Update(visit(row));
      }
      return status;
    };
    source_.links = [this](const v1::ListLinksRequest& request, const auto& visit) {
      auditor::SiteLinks links(request);
      links.Read(SegmentOf("now"));
      absl::Status status;
      for (const auto& seen : pages_) status.Update(links.ForEachLinkOf(seen, visit));
      return status;
    };
    source_.resources = [](const std::string& /*crawl*/, const auto& /*visit*/) {
      return absl::OkStatus();
    };
    source_.trend = [] { return std::vector<internal::ReportCrawl>(); };
  }

  internal::Segment SegmentOf(const std::string& crawl) const {
    const auto& pages = crawl == "now" ? pages_ : earlier_pages_;
    internal::Segment segment;
    segment.mutable_observations()->Assign(pages.begin(), pages.end());
    return segment;
  }

  v1::PageObservation& Page(const std::string& path, const std::vector<std::string>& links = {}) {
    v1::PageObservation& seen = pages_.emplace_back();
    seen.set_url(kShop + path);
    seen.set_requested_url(seen.url());
    seen.set_status_code(200);
    seen.set_render_status(v1::RENDER_STATUS_NOT_NEEDED);
    seen.mutable_raw_pass();
    (*seen.mutable_robots_txt_access_by_agent())["Googlebot"] = v1::ACCESS_ALLOWED;
    for (const std::string& link : links) seen.add_internal_links()->set_href(kShop + link);
    return seen;
  }

  v1::Finding& Found(const std::string& crawl, const std::string& check, const std::string& path) {
    if (crawl != "now") source_.earlier.emplace().set_crawl_id(crawl);
    v1::Finding& finding = findings_[crawl].emplace_back();
    finding.set_finding_id(check + path);
    finding.set_check_id(check);
    finding.set_url(kShop + path);
    return finding;
  }

  // An empty `path` stands for the whole site.
  v1::UnevaluatedCheck& NotEvaluated(const std::string& check, const std::string& path) {
    v1::UnevaluatedCheck& record = unevaluated_.emplace_back();
    record.set_check_id(check);
    if (!path.empty()) record.set_url(kShop + path);
    return record;
  }

  internal::Report Build(const ReportLimits& limits = {}) {
    return BuildReport(source_, limits).value();
  }

  std::vector<std::string> FixedChecks() {
    const internal::Report report = Build();
    std::vector<std::string> checks;
    for (const v1::Finding& finding : report.comparison().fixed())
      checks.push_back(finding.check_id());
    return checks;
  }

  CrawlRecords source_;
  std::map<std::string, std::vector<v1::Finding>> findings_;
  std::vector<v1::PageObservation> pages_;
  std::vector<v1::PageObservation> earlier_pages_;
  std::vector<v1::UnevaluatedCheck> unevaluated_;
};

TEST_F(ReportTest, TotalsAreExactWhereListsAreCapped) {
  Page("/");
  for (int i = 0; i < 50; ++i) {
    const std::string path = absl::StrCat("/product/", i);
    Page(path, {"/", path});
    Found("now", "title-long", path);
  }
  Found("now", "title-long", "/product/1").set_finding_id("a second fault");
  Found("now", "h1-missing", "/product/49");

  const internal::Report report = Build({.findings = 5, .pages = 3, .other_sources = 2});
  ASSERT_EQ(report.issues_size(), 2);
  EXPECT_EQ(report.issues(0).count(), 51);
  EXPECT_EQ(report.issues(0).sample_size(), 4);
  EXPECT_EQ(report.issues(1).sample_size(), 1);
  EXPECT_EQ(report.totals().urls(), 51);
  EXPECT_EQ(report.totals().statuses().at("200"), 51);
  EXPECT_LE(report.pages_size(), 8);

  std::map<std::string, internal::ReportPage> listed;
  for (const internal::ReportPage& page : report.pages()) listed[page.row().url()] = page;
  EXPECT_EQ(listed["https://shop.example/"].row().inlinks(), 50);
  ASSERT_EQ(report.sources_size(), 1);
  EXPECT_EQ(report.sources(0).count(), 50);
  EXPECT_EQ(report.sources(0).pages_size(), 2);
  EXPECT_THAT(listed["https://shop.example/product/49"].issues(), ElementsAre(0, 1));
}

TEST_F(ReportTest, BrokenLinksKeepTheirSourcesBeforeSoundOnesDo) {
  Page("/");
  Page("/gone").set_status_code(404);
  Page("/rare").set_status_code(404);
  for (int i = 0; i < 30; ++i) Page(absl::StrCat("/", i), {"/", "/gone", i < 3 ? "/rare" : "/x"});
  const internal::Report report = Build({.sources_of_faults = 23, .other_sources = 1});
  std::map<std::string, int> listed;
  for (const internal::ReportSources& sources : report.sources())
    listed[sources.url()] = sources.pages_size();
  EXPECT_THAT(listed,
              ElementsAre(Pair("https://shop.example/", 1), Pair("https://shop.example/gone", 20),
                          Pair("https://shop.example/rare", 3)));
}

TEST_F(ReportTest, TheLargestDirectoriesAreListedWithAllBelowThem) {
  for (const char* path : {"/", "/a/", "/a/b/1", "/a/b/2?to=/c/d", "/a-b/1", "/a-b/2", "/lone/"})
    Page(path);
  const internal::Report report = Build({.directories = 3});
  std::map<std::string, uint64_t> listed;
  for (const internal::ReportDirectory& each : report.directories())
    listed[each.url()] = each.urls();
  EXPECT_EQ(report.totals().directories(), 4);
  EXPECT_THAT(listed,
              ElementsAre(Pair("https://shop.example/", 7), Pair("https://shop.example/a-b/", 2),
                          Pair("https://shop.example/a/", 3)));
}

TEST_F(ReportTest, PageReachedByARedirectTooCountsOnce) {
  Page("/new").set_depth(1);
  v1::PageObservation& moved = Page("/new");
  moved.set_requested_url("https://shop.example/old");
  moved.set_depth(3);
  moved.add_redirect_chain()->set_status_code(301);
  moved.mutable_redirect_chain(0)->set_url(moved.requested_url());

  const internal::Report report = Build();
  EXPECT_EQ(report.totals().html_pages(), 1);
  EXPECT_EQ(report.totals().agents(0).allowed(), 1);
  ASSERT_EQ(report.pages_size(), 2);
  EXPECT_EQ(report.pages(0).row().depth(), 1);
  EXPECT_EQ(report.pages(1).status(), "301");
}

TEST_F(ReportTest, FindingIsFixedOnlyWhereItWasLookedForAgain) {
  Page("/");
  Page("/unrendered").set_render_status(v1::RENDER_STATUS_FAILED);
  NotEvaluated("parity-title-differs", "/unrendered");
  Page("/throttled").set_status_code(429);
  Found("before", "title-long", "/");
  Found("before", "link-internal-broken", "/gone").add_related_urls("https://shop.example/");
  Found("before", "llms-txt-missing", "/llms.txt");
  Found("before", "change-metadata", "/");
  Found("before", "title-missing", "/not-revisited");
  Found("before", "h1-missing", "/throttled");
  Found("before", "parity-title-differs", "/unrendered");
  Found("before", "og-missing", "/");
  (*source_.crawl.mutable_options()->mutable_audit()->mutable_checks())["og-missing"].set_off(true);
  EXPECT_THAT(FixedChecks(),
              UnorderedElementsAre("title-long", "link-internal-broken", "llms-txt-missing"));
  EXPECT_EQ(Build().comparison().not_rechecked(), 4);

  source_.crawl.set_whole(false);
  EXPECT_THAT(FixedChecks(), ElementsAre("title-long"));
}

TEST_F(ReportTest, FindingIsNotFixedWhereItsCheckWasNotEvaluated) {
  Page("/").set_site_id("shop");
  Page("/twin").set_site_id("shop");
  for (const char* check : {"title-long", "h1-missing", "og-js-only", "og-missing"}) {
    Found("before", check, "/");
  }
  Found("before", "title-duplicate", "/").add_related_urls("https://shop.example/twin");
  Found("before", "llms-txt-missing", "/llms.txt");
  NotEvaluated("title-long", "/");
  NotEvaluated("h1-missing", "/twin");
  NotEvaluated("og-js-only", "").set_site_id("shop");
  NotEvaluated("og-missing", "").set_site_id("another site");
  NotEvaluated("title-duplicate", "/twin");
  NotEvaluated("llms-txt-missing", "/llms.txt");
  EXPECT_THAT(FixedChecks(), UnorderedElementsAre("h1-missing", "og-missing"));
}

TEST_F(ReportTest, FindingThatOtherSettingsLetPassIsNotFixed) {
  Page("/");
  for (const char* check : {"title-long", "noindex-page", "h1-missing"})
    Found("before", check, "/");
  v1::AuditSettings& now = *source_.crawl.mutable_options()->mutable_audit();
  (*(*now.mutable_checks())["title-long"].mutable_thresholds())["max_characters"] = 200;
  now.set_ignore_noindex(true);
  EXPECT_THAT(FixedChecks(), ElementsAre("h1-missing"));

  *source_.earlier->mutable_options() = source_.crawl.options();
  EXPECT_THAT(FixedChecks(), UnorderedElementsAre("title-long", "noindex-page", "h1-missing"));
}

TEST_F(ReportTest, FindingOfAPageThatIsGoneOrNoLongerIndexableIsNotFixed) {
  const auto hide = [](v1::PageObservation& seen) { seen.add_x_robots_tag_lines("noindex"); };
  for (const char* path : {"/gone", "/hidden", "/moved", "/mended"}) {
    Page(path);
    Found("before", "title-missing", path);
  }
  hide(Page("/always-hidden"));
  Found("before", "canonical-target-unusable", "/always-hidden");
  Found("before", "link-internal-broken", "/404").add_related_urls("https://shop.example/gone");
  earlier_pages_ = std::exchange(pages_, {});

  Page("/gone").set_status_code(410);
  hide(Page("/hidden"));
  Page("/mended").set_requested_url("https://shop.example/moved");
  hide(Page("/always-hidden"));
  Found("now", "noindex-page", "/hidden");

  const internal::ReportComparison comparison = Build().comparison();
  EXPECT_EQ(comparison.new_count(), 1);
  EXPECT_EQ(comparison.fixed_count(), 2);
  EXPECT_EQ(comparison.no_longer_applies_count(), 4);
  EXPECT_EQ(comparison.not_rechecked(), 0);
  EXPECT_THAT(FixedChecks(), UnorderedElementsAre("title-missing", "canonical-target-unusable"));
}

TEST_F(ReportTest, BrokenLinkThatWasOnlyLeftOutOfTheCrawlIsNotFixed) {
  Page("/", {"/gone"});
  Found("before", "link-internal-broken", "/gone").add_related_urls("https://shop.example/");
  EXPECT_EQ(Build().comparison().not_rechecked(), 1);
}

TEST_F(ReportTest, EarlierCrawlThatIsPrunedMeanwhileGivesNoComparison) {
  Found("before", "title-long", "/");
  Found("now", "title-long", "/");
  source_.findings = [listed = source_.findings](const std::string& crawl, const auto& visit) {
    return crawl == "now" ? listed(crawl, visit) : absl::NotFoundError("pruned");
  };
  const internal::Report report = Build();
  EXPECT_FALSE(report.has_comparison());
  EXPECT_EQ(report.issues(0).new_count(), 0);
}

TEST_F(ReportTest, NewFindingsAreSampledFirst) {
  for (const char* crawl : {"before", "now"}) Found(crawl, "title-long", "/a");
  Found("now", "title-long", "/longer");
  const internal::Report report = Build({.findings = 1});
  EXPECT_EQ(report.issues(0).new_count(), 1);
  EXPECT_TRUE(report.issues(0).sample(0).is_new());
  EXPECT_EQ(report.comparison().fixed_size(), 0);
}

TEST(DiskSet, KeepsItsMembersAsItOutgrowsMemory) {
  DiskSet set(16);
  for (int i = 0; i < 3000; ++i) ASSERT_TRUE(set.Insert("a", absl::StrCat(i)));
  for (int i = 0; i < 3000; ++i) {
    ASSERT_FALSE(set.Insert("a", absl::StrCat(i)));
    ASSERT_TRUE(set.Contains("a", absl::StrCat(i)));
    ASSERT_FALSE(set.Contains("b", absl::StrCat(i)));
  }
  EXPECT_TRUE(set.status().ok());
}

TEST(ReportHtml, DataCannotEndItsElementOrFillTheTemplate) {
  const std::string html = ReportHtml(R"({"title":"</script><b>{{script}}"})");
  EXPECT_THAT(html, HasSubstr(R"("\u003c/script>\u003cb>{{script}}")"));
  EXPECT_THAT(html, Not(HasSubstr("</script><b")));
}

}  // namespace
}  // namespace parallax::exports
