#include "extractor/reuse/render_basis.h"

#include "base/clock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

constexpr absl::Time kRenderedAt = absl::FromUnixSeconds(1'800'000'000);

internal::RawResponse UnchangedPage() {
  internal::RawResponse raw;
  raw.mutable_response()->set_status_code(200);
  raw.mutable_response()->set_content_hash("same");
  internal::StoredResponse& stored = *raw.mutable_request()->mutable_stored();
  stored.set_content_hash("same");
  *stored.mutable_render_basis()->mutable_rendered_at() = base::ToProto(kRenderedAt);
  return raw;
}

std::string FingerprintWith(const std::string& name, const std::string& value) {
  internal::RawResponse raw = UnchangedPage();
  internal::Header& header = *raw.mutable_response()->add_headers();
  header.set_name(name);
  header.set_value(value);
  return RenderFingerprint(raw, "Chrome/140");
}

TEST(RenderBasis, AWeekOldDomIsNotReused) {
  EXPECT_TRUE(MayReuseDom(UnchangedPage(), kRenderedAt + absl::Hours(7 * 24 - 1)));
  EXPECT_FALSE(MayReuseDom(UnchangedPage(), kRenderedAt + absl::Hours(7 * 24)));
}

TEST(RenderBasis, AnotherBrowserVersionIsAnotherRender) {
  EXPECT_NE(RenderFingerprint(UnchangedPage(), "Chrome/140"),
            RenderFingerprint(UnchangedPage(), "Chrome/141"));
}

TEST(RenderBasis, OnlyHeadersThatThePageCanNoticeCount) {
  const std::string plain = RenderFingerprint(UnchangedPage(), "Chrome/140");
  EXPECT_EQ(FingerprintWith("etag", "\"2\""), plain);
  EXPECT_EQ(FingerprintWith("set-cookie", "session=1; HttpOnly"), plain);
  EXPECT_NE(FingerprintWith("set-cookie", "variant=a"), FingerprintWith("set-cookie", "variant=b"));
  EXPECT_NE(FingerprintWith("content-security-policy", "script-src 'none'"), plain);
}

}  // namespace
}  // namespace parallax::extractor
