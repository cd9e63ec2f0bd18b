#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/testing/test_shard.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// The URL of each probe's request, after the agent that it posed as.
std::vector<std::string> Probed(const TestShard& shard) {
  std::vector<std::string> urls;
  for (const internal::FetchRequest& request : shard.requests) {
    if (request.lease().kind() != internal::TASK_KIND_SITE_PROBE) continue;
    urls.push_back(request.compared_agent() + request.lease().url());
  }
  return urls;
}

std::vector<std::string> ProbesOf(const std::string& seed, const v1::CrawlOptions& options = {}) {
  TestShard shard;
  shard.web[seed] = {};
  shard.CrawlAll({seed}, options);
  EXPECT_EQ(shard.Observed(), std::vector{seed});
  return Probed(shard);
}

TEST(SiteProbes, AreAtMostFourAndStayInScope) {
  EXPECT_THAT(ProbesOf("https://www.a.test/"),
              UnorderedElementsAre("https://www.a.test/parallax-probe-not-found",
                                   "https://www.a.test/favicon.ico", "http://www.a.test/",
                                   "https://a.test/"));
  for (const std::string origin : {"https://a.test:8443", "https://192.0.2.1"}) {
    EXPECT_THAT(ProbesOf(origin + "/"), UnorderedElementsAre(origin + "/parallax-probe-not-found",
                                                             origin + "/favicon.ico"));
  }
  v1::CrawlOptions options;
  options.add_exclude("probe|favicon");
  EXPECT_THAT(ProbesOf("http://a.test/", options), UnorderedElementsAre("http://www.a.test/"));
  options.add_map_origins()->set_production("http://a.test");
  options.mutable_map_origins(0)->set_preview("http://preview.test");
  EXPECT_THAT(ProbesOf("http://a.test/", options), IsEmpty());

  options.Clear();
  options.set_scope(v1::SCOPE_PREFIX);
  EXPECT_THAT(ProbesOf("https://a.test/docs/intro", options),
              UnorderedElementsAre("https://a.test/docs/parallax-probe-not-found"));
  for (const auto turn_off : {&v1::CrawlOptions::set_list, &v1::CrawlOptions::set_no_resources,
                              &v1::CrawlOptions::set_from_folder}) {
    options.Clear();
    (options.*turn_off)(true);
    EXPECT_THAT(ProbesOf("https://a.test/", options), IsEmpty());
  }
}

TEST(AgentSample, TakesTheHomePageAndThenEachPatternInTurnAcrossRestarts) {
  TestShard shard;
  for (const char* path :
       {"blog/a", "blog/bb", "blog/ccc", "shop/a", "shop/bb", "shop/ccc", "faq"}) {
    const std::string url = absl::StrCat("http://a.test/", path);
    shard.web[url] = {};
    shard.web["http://a.test/"].links.push_back(url);
  }
  v1::CrawlOptions options;
  options.set_no_resources(true);
  options.add_compare_agents("GPTBot ");
  options.set_compare_sample(6);
  shard.interfere = [](const internal::FetchRequest& request, internal::Extracted& result) {
    if (!request.compared_agent().empty() && request.lease().url().ends_with("faq")) {
      result.mutable_site_probe()->mutable_answer()->set_status_code(403);
    }
    return 2;
  };
  shard.CrawlAll({"http://a.test/"}, options);
  EXPECT_THAT(
      Probed(shard),
      UnorderedElementsAre("GPTBot http://a.test/", "GPTBot http://a.test/faq", "http://a.test/faq",
                           "GPTBot http://a.test/blog/a", "GPTBot http://a.test/blog/bb",
                           "GPTBot http://a.test/shop/a", "GPTBot http://a.test/shop/bb"));

  shard.site_events.clear();
  ASSERT_TRUE(shard.Submit({"http://a.test/"}, options).ok());
  for (int step = 0; shard.Tick(); ++step) {
    if (step % 3 == 0 && step < 60) shard.Restart();
  }
  std::vector<int> controls;
  for (const internal::SiteEvent& event : shard.site_events) {
    if (event.has_site_probe()) controls.push_back(event.site_probe().control().status_code());
  }
  EXPECT_THAT(controls, UnorderedElementsAre(0, 0, 0, 0, 0, 200));
}

}  // namespace
}  // namespace parallax::coordinator
