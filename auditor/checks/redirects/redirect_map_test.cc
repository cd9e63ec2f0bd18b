#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "auditor/checks/all_checks.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/response_cases.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

struct Hop {
  std::string path;
  int status = 301;
};

std::string At(const std::string& path) { return absl::StrCat(Observed::kOrigin, path); }

// What is said of a seed that should lead to `mapped` and took these hops, the last of which has
// `fields`. "?" follows if a check of the map was not evaluated.
std::string Judged(const std::vector<Hop>& hops, const std::string& fields = "",
                   const std::string& mapped = "/new") {
  Observed page(hops.back().path);
  page.With(absl::StrCat(kSeed, "requested_url: '", At(hops[0].path), "' mapped_url: '", At(mapped),
                         "'"));
  for (size_t i = 0; i + 1 < hops.size(); ++i) {
    page.With(absl::StrCat("redirect_chain { url: '", At(hops[i].path),
                           "' status_code: ", hops[i].status, "}"));
  }
  page.With(fields);
  v1::CrawlOptions options;
  options.set_redirect_map_id("map");
  Verdicts verdicts;
  ConfiguredChecks(AllChecks(), {}, {}, options)
      .Judge(page.observation(), /*as_page=*/false, verdicts);
  std::multiset<std::string> ids;
  for (const Verdicts::Found& found : verdicts.found) {
    absl::string_view id = found.finding.check_id();
    if (absl::ConsumePrefix(&id, "redirect-map-") || id == "http-client-error" ||
        id == "redirect-broken") {
      EXPECT_EQ(found.finding.url(), At(hops[0].path));
      ids.emplace(id);
    }
  }
  for (const Unevaluated& entry : verdicts.not_evaluated) {
    if (absl::StartsWith(entry.check_id, "redirect-map-")) return absl::StrJoin(ids, " ") + "?";
  }
  return absl::StrJoin(ids, " ");
}

TEST(RedirectMap, AnOldUrlMustRedirect) {
  EXPECT_EQ(Judged({{"/old"}}), "not-redirected");
  EXPECT_EQ(Judged({{"/old"}}, Status(404)), "not-redirected");
  EXPECT_EQ(Judged({{"/new"}}), "");
  EXPECT_EQ(Judged({{"/old"}}, Status(429)), "?");
  EXPECT_EQ(Judged({{"/old"}}, Status(503)), "?");
  EXPECT_EQ(Judged({{"/old"}}, Status(403) + kChallenge), "?");
  EXPECT_EQ(Judged({{"/old"}}, Error("BLOCKED_BY_ROBOTS")), "?");
  EXPECT_EQ(Judged({{"/old"}}, Blocked("Googlebot")), "?");
  EXPECT_EQ(Judged({{"/old"}}, Status(301)), "redirect-broken?");
}

TEST(RedirectMap, TheChainMustPassTheNewUrl) {
  EXPECT_EQ(Judged({{"/old"}, {"/"}}), "home-page");
  EXPECT_EQ(Judged({{"/old"}, {"/"}}, "", "/"), "");
  EXPECT_EQ(Judged({{"/old"}, {"/new"}, {"/"}}), "");
  EXPECT_EQ(Judged({{"/old", 302}, {"/other"}}), "wrong-target");
  EXPECT_EQ(Judged({{"/old"}, {"/other"}}, Status(404)), "wrong-target");
  EXPECT_EQ(Judged({{"/old"}, {"/old"}}, Error("REDIRECT_LOOP")), "wrong-target");
  EXPECT_EQ(Judged({{"/old"}, {"/between", 308}, {"/n%65w"}}), "");
  EXPECT_EQ(Judged({{"/old"}, {"/between"}}, Error("BLOCKED_BY_ROBOTS")), "?");
  EXPECT_EQ(Judged({{"/old"}, {"/between"}}, Status(429)), "?");
}

TEST(RedirectMap, TheEndMustBeUsable) {
  const std::vector<Hop> direct = {{"/old"}, {"/new"}};
  EXPECT_EQ(Judged(direct, Status(404)), "target-unusable");
  EXPECT_EQ(Judged(direct, Status(500)), "target-unusable");
  EXPECT_EQ(Judged(direct, Error("DNS") + "no_such_host: true"), "target-unusable");
  EXPECT_EQ(Judged({{"/old", 302}, {"/new"}}, Tagged("noindex")), "target-unusable");
  EXPECT_EQ(Judged({{"/new"}}, Status(410)), "target-unusable");
  EXPECT_EQ(Judged(direct, Error("TIMEOUT")), "?");
  EXPECT_EQ(Judged(direct, Status(429)), "?");
}

TEST(RedirectMap, HopsBeforeTheNewUrlMustBePermanent) {
  for (const int status : {302, 303, 307}) {
    EXPECT_EQ(Judged({{"/old"}, {"/between", status}, {"/new"}}), "temporary");
  }
  EXPECT_EQ(Judged({{"/old", 302}, {"/new"}}, Status(429)), "temporary?");
  EXPECT_EQ(Judged({{"/old", 308}, {"/new", 302}, {"/new/en"}}), "");
}

}  // namespace
}  // namespace parallax::auditor
