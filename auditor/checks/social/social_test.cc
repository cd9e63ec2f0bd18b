#include <string>

#include "auditor/testing/observation_builder.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TEST(Social, ThePreviewImageMustLoad) {
  SiteCases c("Social");
  c.Of("og-image-unusable");
  const auto image = [] { return S().Page("/").Both("og_image: '@/i' written_og_image: '@/i'"); };
  const auto probed = [&](const char* fields) { return image().Records(Probe("@/i", fields)); };
  c.Expect("Relative", image().Both("written_og_image: '/i'"), "/");
  c.Expect("NotFound", probed("status_code: 404"), "/");
  c.Expect("NotAnImage", probed("status_code: 200 content_type: 'text/html'"), "/");
  c.Expect("NoExtension", probed("status_code: 200 content_type: 'Image/PNG; q=1'"));
  c.Expect("Refusal", probed("status_code: 403 content_type: 'text/html'"), "?");
  c.Expect("Unfetched", image(), "?");
  c.Expect("Noindex", probed("status_code: 404").Noindex());
}

}  // namespace
}  // namespace parallax::auditor
