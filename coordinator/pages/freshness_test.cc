#include "coordinator/pages/freshness.h"

#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::coordinator {
namespace {

using testing::ElementsAre;

constexpr absl::Time kStart = absl::FromUnixSeconds(1'800'000'000);
constexpr const char* kUrl = "https://shop.example/a";
constexpr v1::ChangeType kNone = v1::CHANGE_TYPE_UNSPECIFIED;

v1::PageObservation Status(int status) {
  v1::PageObservation seen;
  seen.set_url(kUrl);
  seen.set_status_code(status);
  return seen;
}

v1::PageObservation Failure(v1::FetchErrorKind kind) {
  v1::PageObservation seen = Status(0);
  runtime::SetFetchError({kind, "no answer"}, seen);
  return seen;
}

v1::PageObservation Html(const std::string& text, const std::string& nonce = "") {
  v1::PageObservation seen = Status(200);
  seen.set_content_hash(text + nonce);
  seen.mutable_raw_pass()->set_fingerprint(text);
  seen.mutable_raw_pass()->set_text_hash(text);
  return seen;
}

v1::PageObservation Rendered(const std::string& text) {
  v1::PageObservation seen = Html("shell");
  seen.mutable_rendered_pass()->set_fingerprint(text);
  seen.mutable_rendered_pass()->set_text_hash(text);
  seen.mutable_rendered_pass()->set_main_word_count(100);
  return seen;
}

v1::PageObservation Unrendered(v1::RenderStatus status, const std::string& text, int words = 0) {
  v1::PageObservation seen = Html(text);
  seen.set_render_status(status);
  seen.mutable_raw_pass()->set_can_run_script(true);
  seen.mutable_raw_pass()->set_main_word_count(words);
  return seen;
}

v1::PageObservation Redirect(const std::vector<int>& hops = {301}) {
  v1::PageObservation seen = Html("elsewhere");
  seen.set_url("https://shop.example/b");
  for (const int status : hops) seen.add_redirect_chain()->set_status_code(status);
  return seen;
}

// The same bytes, as facts version 2 reads them.
v1::PageObservation Upgraded(v1::PageObservation seen) {
  const auto upgrade = [](v1::Pass& pass) {
    pass.set_fingerprint("2:" + pass.fingerprint());
    pass.set_text_hash("2:" + pass.text_hash());
  };
  seen.set_facts_version(2);
  if (seen.has_raw_pass()) upgrade(*seen.mutable_raw_pass());
  if (seen.has_rendered_pass()) upgrade(*seen.mutable_rendered_pass());
  return seen;
}

// One page, crawled once an hour.
struct History {
  History() { last.record.mutable_page()->set_url(kUrl); }

  v1::ChangeType See(const v1::PageObservation& seen, const std::string& user_agent = "") {
    now += absl::Hours(1);
    stored.set_content_hash(seen.content_hash());
    stored.set_dom_hash(seen.rendered_pass().fingerprint());
    last = ApplyOutcome(last.record, {seen, stored, user_agent, baseline}, now);
    return last.change ? last.change->type() : kNone;
  }
  const v1::Page& page() const { return last.record.page(); }

  absl::Time now = kStart;
  internal::StoredResponse stored;
  v1::PageObservation baseline;
  PageUpdate last;
};

TEST(NeedsRecrawl, FollowsItsTruthTable) {
  const absl::Duration day = absl::Hours(24);
  v1::Page page;
  EXPECT_TRUE(NeedsRecrawl(page, day, false, kStart)) << "never crawled";
  *page.mutable_last_crawled() = base::ToProto(kStart);
  EXPECT_TRUE(NeedsRecrawl(page, std::nullopt, false, kStart)) << "no maximum age";
  EXPECT_FALSE(NeedsRecrawl(page, day, false, kStart + day)) << "exactly as old as allowed";
  EXPECT_TRUE(NeedsRecrawl(page, day, false, kStart + day + absl::Milliseconds(1)));
  EXPECT_TRUE(NeedsRecrawl(page, day, true, kStart));
  page.set_is_tombstone(true);
  EXPECT_FALSE(NeedsRecrawl(page, std::nullopt, false, kStart + 2 * day));
  EXPECT_TRUE(NeedsRecrawl(page, day, true, kStart));
}

TEST(Freshness, TheCanonicalIsTheOneThatChecksGoBy) {
  const auto declare = [](v1::Pass& pass, const std::string& href) {
    v1::CanonicalTag& tag = *pass.add_canonicals();
    tag.set_written_href(href);
    tag.set_url(href.empty() ? kUrl : href);
    tag.set_place(v1::PLACE_HEAD);
  };
  v1::PageObservation seen = Rendered("a");
  declare(*seen.mutable_raw_pass(), "");
  declare(*seen.mutable_raw_pass(), "https://shop.example/raw");
  declare(*seen.mutable_rendered_pass(), "https://shop.example/rendered");
  History history;
  history.See(seen);
  EXPECT_EQ(history.page().canonical_url(), "https://shop.example/rendered");
  seen.mutable_render_facts()->set_navigated_away(true);
  history.See(seen);
  EXPECT_EQ(history.page().canonical_url(), "https://shop.example/raw");
}

TEST(FetchMode, ReusesAFreshPageUnlessSomethingForcesARequest) {
  History history;
  history.stored.add_headers()->set_name("etag");
  history.See(Html("a"));
  v1::CrawlOptions options;
  const auto choose = [&](std::optional<absl::Time> lastmod = std::nullopt) {
    return ChooseFetchMode(history.last.record, options, lastmod, history.now + absl::Hours(1));
  };
  EXPECT_EQ(choose(), FetchMode::kConditional);
  *options.mutable_max_age() = base::ToProto(absl::Hours(24));
  EXPECT_EQ(choose(kStart), FetchMode::kReuse);
  EXPECT_EQ(choose(history.now + absl::Minutes(1)), FetchMode::kConditional);
  history.See(Status(500));
  EXPECT_EQ(choose(), FetchMode::kConditional);
  history.See(Status(404));
  EXPECT_EQ(choose(), FetchMode::kConditional);
  options.set_user_agent("googlebot");
  EXPECT_EQ(choose(), FetchMode::kDownload);
  options.clear_user_agent();
  options.set_force(true);
  EXPECT_EQ(choose(), FetchMode::kDownload);
}

TEST(Freshness, ANonceMovesOnlyTheCrawlTimeAndTheBodyHash) {
  History history;
  EXPECT_EQ(history.See(Html("a", "1")), v1::CHANGE_TYPE_ADDED);
  const absl::Time first = history.now;
  EXPECT_EQ(history.See(Html("a", "2")), kNone);
  EXPECT_EQ(history.page().content_hash(), "a2");
  EXPECT_EQ(base::FromProto(history.page().last_changed()), first);
  EXPECT_EQ(base::FromProto(history.page().last_crawled()), history.now);
}

TEST(Freshness, AReusedPageDoesNotGetYounger) {
  History history;
  history.See(Html("a"));
  v1::PageObservation reused = Html("a");
  reused.set_retrieval(v1::RETRIEVAL_REUSED);
  history.See(reused);
  EXPECT_EQ(base::FromProto(history.page().last_crawled()), history.now - absl::Hours(1));
}

TEST(Freshness, AChangeNamesItsFields) {
  History history;
  history.See(Html("a"));
  v1::PageObservation seen = Html("b");
  seen.mutable_raw_pass()->add_titles()->set_text("New");
  EXPECT_EQ(history.See(seen), v1::CHANGE_TYPE_MODIFIED);
  EXPECT_THAT(history.last.change->changed_fields(), ElementsAre("title", "text"));
  EXPECT_EQ(history.last.change->version_id(), history.last.version->version_id());
}

TEST(Freshness, ComparesLikeWithLike) {
  History history;
  history.See(Html("shell"));
  EXPECT_EQ(history.See(Rendered("a")), v1::CHANGE_TYPE_MODIFIED) << "the first render";
  EXPECT_EQ(history.See(Html("shell")), kNone) << "a skipped render";
  EXPECT_EQ(history.See(Rendered("b")), v1::CHANGE_TYPE_MODIFIED);
  EXPECT_EQ(history.last.version->text_hash(), "b");
  EXPECT_EQ(history.See(Html("for bots"), "googlebot"), kNone);
  EXPECT_EQ(history.See(Html("new for bots"), "googlebot"), v1::CHANGE_TYPE_MODIFIED);
}

TEST(Freshness, AFailedOrSkippedRenderOfANewShellKeepsTheContent) {
  for (const v1::RenderStatus status : {v1::RENDER_STATUS_FAILED, v1::RENDER_STATUS_DISABLED}) {
    History history;
    history.See(Rendered("a"));
    EXPECT_EQ(history.See(Unrendered(status, "Loading", 1)), kNone);
    EXPECT_EQ(history.last.record.stored().dom_hash(), "a");
    EXPECT_EQ(history.page().content_hash(), "shell");
    EXPECT_EQ(history.See(Rendered("a")), kNone);
  }
}

TEST(Freshness, AnEditOfTheHtmlCountsWithoutRenderingButNotWithAFailedRender) {
  History history;
  history.See(Rendered("a"));
  EXPECT_EQ(history.See(Unrendered(v1::RENDER_STATUS_FAILED, "b", 100)), kNone);
  EXPECT_EQ(history.See(Unrendered(v1::RENDER_STATUS_DISABLED, "b", 100)),
            v1::CHANGE_TYPE_MODIFIED);
}

TEST(Freshness, APageThatHasNeverRenderedFollowsItsHtmlUntilItDoes) {
  History history;
  EXPECT_EQ(history.See(Unrendered(v1::RENDER_STATUS_FAILED, "a", 100)), v1::CHANGE_TYPE_ADDED);
  EXPECT_EQ(history.See(Unrendered(v1::RENDER_STATUS_FAILED, "b", 100)), v1::CHANGE_TYPE_MODIFIED);
  EXPECT_EQ(history.See(Unrendered(v1::RENDER_STATUS_FAILED, "shell")), kNone);
  EXPECT_EQ(history.See(Rendered("c")), v1::CHANGE_TYPE_MODIFIED);
  EXPECT_THAT(history.last.change->changed_fields(), ElementsAre("text"));
  EXPECT_EQ(history.last.version->text_hash(), "c");
}

TEST(Freshness, AFirstRenderThatShowsTheSameTextIsNoChange) {
  History history;
  history.See(Html("shell"));
  EXPECT_EQ(history.See(Rendered("shell")), kNone);
}

TEST(Freshness, OnlyAChainOfPermanentRedirectsMovesAPage) {
  History history;
  history.See(Html("a"));
  EXPECT_EQ(history.See(Redirect({303})), kNone);
  EXPECT_EQ(history.See(Redirect({301, 302})), kNone);
  EXPECT_EQ(history.page().last_error(), "HTTP 302 to https://shop.example/b");
  EXPECT_FALSE(history.page().has_redirects_to());
  EXPECT_EQ(history.See(Redirect({307, 301})), v1::CHANGE_TYPE_UNAVAILABLE);
  EXPECT_EQ(history.See(Redirect({301, 308})), v1::CHANGE_TYPE_MOVED);
}

TEST(Upgrade, AVersionThatMissedItsFirstGoodRenderGetsThatText) {
  History history;
  history.See(Rendered("a"));
  history.last.record.set_text_hash("shell");
  history.baseline = Upgraded(Rendered("a"));
  EXPECT_EQ(history.See(Upgraded(Rendered("a"))), v1::CHANGE_TYPE_MODIFIED);
  EXPECT_EQ(history.last.version->text_hash(), "2:a");
}

TEST(Upgrade, AnUnchangedPageGetsNewSignaturesAndNoVersion) {
  for (const char* nonce : {"1", "2"}) {
    History history;
    history.See(Html("a", "1"));
    history.baseline = Upgraded(Html("a", "1"));
    EXPECT_EQ(history.See(Upgraded(Html("a", nonce))), kNone);
    EXPECT_EQ(history.page().version_count(), 1);
    EXPECT_EQ(history.last.record.text_hash(), "2:a");
    history.baseline.Clear();
    EXPECT_EQ(history.See(Upgraded(Html("b"))), v1::CHANGE_TYPE_MODIFIED);
  }
}

TEST(Upgrade, AnEditNamesOnlyTheFieldsThatTheSiteChanged) {
  History history;
  history.See(Html("a"));
  history.baseline = Upgraded(Html("a"));
  v1::PageObservation edited = Upgraded(Html("a", "edited"));
  edited.mutable_raw_pass()->set_fingerprint("edited");
  edited.mutable_raw_pass()->add_titles()->set_text("New");
  ASSERT_EQ(history.See(edited), v1::CHANGE_TYPE_MODIFIED);
  EXPECT_THAT(history.last.change->changed_fields(), ElementsAre("title"));
}

TEST(Upgrade, ARenderIsComparedWithTheStoredDomEvenAfterAFailedOne) {
  History history;
  history.See(Rendered("a"));
  history.baseline = Upgraded(Rendered("a"));
  History edited = history;
  EXPECT_EQ(edited.See(Upgraded(Rendered("b"))), v1::CHANGE_TYPE_MODIFIED);
  EXPECT_EQ(history.See(Upgraded(Html("shell"))), kNone);
  EXPECT_EQ(history.last.record.text_hash(), "2:a");
  EXPECT_EQ(history.See(Upgraded(Rendered("a"))), kNone);
  EXPECT_EQ(history.See(Upgraded(Rendered("b"))), v1::CHANGE_TYPE_MODIFIED);
}

TEST(Upgrade, ALostBodyOrDomIsNoChange) {
  History history;
  history.See(Rendered("a"));
  history.baseline = Upgraded(Html("shell"));
  History body_lost = history;
  EXPECT_EQ(history.See(Upgraded(Rendered("b"))), kNone);
  EXPECT_EQ(history.last.record.text_hash(), "2:b");
  body_lost.baseline.clear_raw_pass();
  EXPECT_EQ(body_lost.See(Upgraded(Html("b"))), kNone);
  EXPECT_EQ(body_lost.See(Upgraded(Html("c"))), v1::CHANGE_TYPE_MODIFIED);
}

TEST(Upgrade, AnEditThatAnOlderExtractorSawIsReportedByTheNextCrawl) {
  History history;
  history.See(Upgraded(Html("a")));
  EXPECT_EQ(history.See(Html("b")), kNone);
  EXPECT_EQ(history.last.record.stored().content_hash(), "a");
  EXPECT_EQ(history.See(Upgraded(Html("b"))), v1::CHANGE_TYPE_MODIFIED);
  EXPECT_EQ(history.See(Html("b")), kNone) << "the same bytes need no second reading";
  EXPECT_EQ(history.last.record.text_hash(), "b");
}

TEST(Freshness, ServerErrorKeepsTheCurrentVersion) {
  History history;
  history.See(Html("a"));
  const v1::Page before = history.page();
  EXPECT_EQ(history.See(Status(500)), kNone);
  EXPECT_EQ(history.See(Failure(v1::FETCH_ERROR_KIND_TIMEOUT)), kNone);
  EXPECT_EQ(history.page().status_code(), 500);
  EXPECT_EQ(history.See(Status(403)), v1::CHANGE_TYPE_UNAVAILABLE);
  EXPECT_EQ(history.See(Status(403)), kNone);
  EXPECT_EQ(history.page().content_hash(), before.content_hash());
  EXPECT_EQ(base::FromProto(history.page().last_crawled()), base::FromProto(before.last_crawled()));
  EXPECT_EQ(history.See(Html("a")), v1::CHANGE_TYPE_RESTORED);
  EXPECT_EQ(history.page().version_count(), 1);
  EXPECT_FALSE(history.page().has_last_error());
}

TEST(Freshness, OnlyAPageWithAVersionIsDeletedOrMoved) {
  History history;
  EXPECT_EQ(history.See(Status(404)), kNone);
  EXPECT_FALSE(history.page().is_tombstone());
  EXPECT_EQ(history.See(Redirect()), kNone);
  EXPECT_EQ(history.See(Html("a")), v1::CHANGE_TYPE_ADDED);
  EXPECT_EQ(history.See(Redirect()), v1::CHANGE_TYPE_MOVED);
  EXPECT_EQ(history.page().status_code(), 301);
  EXPECT_EQ(history.page().content_hash(), "a");
  EXPECT_EQ(history.See(Status(410)), v1::CHANGE_TYPE_DELETED);
  EXPECT_EQ(history.See(Status(404)), kNone);
}

TEST(Freshness, ReplayingTheChangesAloneGivesTheLivePagesAndTheirVersions) {
  std::mt19937 random(1);
  std::map<unsigned, History> pages;
  // What a consumer of the change feed holds, and what the outcomes say it should.
  std::map<unsigned, std::string> replayed_text;
  std::map<unsigned, std::string> replayed_version;
  std::map<unsigned, std::string> true_text;
  for (int round = 0; round < 20'000; ++round) {
    const unsigned id = random() % 20;
    const std::string text = absl::StrCat(random() % 3);
    const v1::PageObservation outcomes[] = {Html(text),
                                            Html(text, "n"),
                                            Status(404),
                                            Status(410),
                                            Redirect(),
                                            Status(500),
                                            Status(429),
                                            Status(403),
                                            Failure(v1::FETCH_ERROR_KIND_TIMEOUT),
                                            Failure(v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS)};
    const size_t pick = random() % std::size(outcomes);
    if (pick < 2) true_text[id] = text;
    if (pick >= 2 && pick < 5) true_text.erase(id);

    History& history = pages[id];
    const v1::ChangeType type = history.See(outcomes[pick]);
    if (type == v1::CHANGE_TYPE_DELETED || type == v1::CHANGE_TYPE_MOVED) {
      replayed_text.erase(id);
    } else if (type != kNone) {
      replayed_text[id] = history.last.change->text_hash();
      replayed_version[id] = history.last.change->version_id();
    }
    ASSERT_EQ(replayed_text, true_text) << "round " << round;
    const v1::Page& page = history.page();
    ASSERT_EQ(replayed_text.contains(id),
              page.version_count() > 0 && !page.is_tombstone() && !page.has_redirects_to());
    ASSERT_EQ(replayed_version[id], page.current_version_id());
  }
}

}  // namespace

}  // namespace parallax::coordinator
