#include <cstddef>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/ids.h"
#include "fetcher/http/headers.h"
#include "fetcher/testing/fetcher_rig.h"
#include "gtest/gtest.h"
#include "runtime/blobs/body_budget.h"
#include "runtime/blobs/compression.h"
#include "tests/http_fixture.h"

namespace parallax::fetcher {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

class Downloads : public ::testing::Test, public FetcherRig {
 protected:
  internal::HttpResponse Get(const std::string& type, const std::string& body,
                             const std::string& coding = "", bool is_seed = false) {
    HttpFixture::Reply reply = {.body = body};
    if (!type.empty()) reply.headers.emplace_back("Content-Type", type);
    if (!coding.empty()) reply.headers.emplace_back("Content-Encoding", coding);
    site_.Serve("/file", reply);
    internal::FetchRequest task = Task(site_.Url("/file"));
    task.mutable_lease()->set_is_seed(is_seed);
    return Page(task).response();
  }

  internal::HttpResponse GetEndless(const std::string& type) {
    site_.Serve("/stream",
                {.wait = absl::Milliseconds(20),
                 .raw = absl::StrCat("HTTP/1.1 200 OK\r\nContent-Type: ", type, "\r\n\r\nx"),
                 .endless = "x"});
    return Page(site_.Url("/stream")).response();
  }

  static bool IsDropped(const internal::HttpResponse& response) {
    return response.status_code() == 200 && response.truncated() && response.body_dropped() &&
           response.body().empty() && !response.body_is_stored() && response.content_hash().empty();
  }

  HttpFixture site_;
};

TEST_F(Downloads, OnlyWhatIsNotTextIsDroppedPastOneMebibyte) {
  const std::string text(kMiB + 1, 'x');
  for (const char* type : {"text/html", "text/csv", "image/svg+xml", "application/pdf", ""}) {
    EXPECT_EQ(Get(type, text).content_hash(), base::Sha256Hex(text)) << type;
  }
  for (const char* type : {"video/mp4", "application/zip", "text/event-stream", ""}) {
    const internal::HttpResponse response = Get(type, std::string(3 * kMiB, '\0'));
    EXPECT_TRUE(IsDropped(response)) << type;
    EXPECT_EQ(response.length().bytes(), 3 * kMiB) << type;
  }
  EXPECT_FALSE(Get("video/mp4", std::string(kMiB, '\0')).truncated());
}

TEST_F(Downloads, TheLimitsCountDecodedBytes) {
  const std::string bomb = runtime::CompressBlob(std::string(40 * kMiB, 'x')).value();
  EXPECT_TRUE(IsDropped(Get("video/mp4", bomb, "zstd")));
  const internal::HttpResponse page = Get("text/html", bomb, "zstd");
  EXPECT_TRUE(page.truncated());
  EXPECT_EQ(page.body_bytes(), 16 * kMiB);
}

TEST_F(Downloads, ASeedThatMayBeASitemapAndARendersRequestAreReadWhole) {
  const std::string sitemap = "<urlset>" + std::string(2 * kMiB, ' ');
  EXPECT_TRUE(IsDropped(Get("application/octet-stream", sitemap)));
  EXPECT_FALSE(Get("application/octet-stream", sitemap, "", /*is_seed=*/true).truncated());
  EXPECT_TRUE(Resource(site_.Url("/file")).response().body() == sitemap);
}

TEST_F(Downloads, AnEndlessStreamIsA200LongBeforeTheTimeout) {
  *policy_.mutable_options()->mutable_timeout() = base::ToProto(absl::Hours(1));
  const internal::HttpResponse response = GetEndless("text/event-stream");
  EXPECT_TRUE(IsDropped(response));
  EXPECT_TRUE(response.length().is_lower_bound());
}

TEST_F(Downloads, EndlessTextIsA200AtTheTimeoutButAnEndlessPageIsAnError) {
  *policy_.mutable_options()->mutable_timeout() = base::ToProto(absl::Seconds(3));
  EXPECT_TRUE(IsDropped(GetEndless("text/plain")));
  EXPECT_EQ(GetEndless("text/html").fetch_error_kind(), v1::FETCH_ERROR_KIND_TIMEOUT);
}

TEST_F(Downloads, A304ForADroppedBodyNeedsNoStoredOne) {
  site_.Serve("/film", {.status = 304});
  internal::FetchRequest task = Task(site_.Url("/film"));
  internal::StoredResponse& stored = *task.mutable_stored();
  stored.set_status_code(200);
  stored.set_truncated(true);
  stored.set_body_dropped(true);
  stored.mutable_length()->set_bytes(5 * kMiB);
  AddHeader(*stored.mutable_headers(), "etag", "\"1\"");
  const internal::HttpResponse response = Page(task).response();
  EXPECT_TRUE(IsDropped(response));
  EXPECT_EQ(response.length().bytes(), 5 * kMiB);
}

TEST_F(Downloads, APageArrivesWholeWhileOthersHoldAllTheMemoryForWaiting) {
  const auto all = options_.budget->TryReserve(runtime::BodyBudget::Use::kWaiting,
                                               runtime::BodyBudget::kWaitingBytes);
  ASSERT_TRUE(all);
  const std::string page(300'000, 'x');
  EXPECT_TRUE(Get("text/html", page).body() == page);
}

}  // namespace
}  // namespace parallax::fetcher
