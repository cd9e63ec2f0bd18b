#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TEST(Security, AnOriginIsReportedOnceForEachMissingProtection) {
  SiteCases c("Security headers");
  const auto sending = [](const char* headers) {
    return S().Page("/").With(absl::StrCat("security_headers {", headers, "}"));
  };
  c.Of("https-missing");
  c.Expect("Once", S().Page("http://shop.example/a").Page("http://shop.example/b"),
           "http://shop.example/");
  c.Expect("Redirected", S().Page("/").From("http://shop.example/"));
  c.Expect("Loopback",
           S().Page("http://localhost:80/").Page("http://127.0.0.9/").Page("http://[::1]/"));

  c.Of("hsts-missing");
  c.Expect("Absent", sending(""), "/");
  c.Expect("Zero", sending("strict_transport_security: 'max-age=0; preload'"), "/");
  c.Expect("NoPreload", sending("strict_transport_security: 'Max-Age=\"600\"'"));
  c.Expect("Http", S().Page("http://shop.example/"));
  c.Expect("Address", S().Page("https://192.0.2.1/"));
  c.Expect("Preview", sending("").Options("map_origins { production: '@/' preview: 'http://a' }"),
           "?");

  c.Of("csp-missing");
  c.Expect("Absent", sending(""), "/");
  c.Expect("ReportOnly", sending("content_security_policy_report_only: 'img-src *'"), "/");
  c.Expect("Header", sending("content_security_policy: 'img-src *'"));
  c.Expect("Meta", sending("").Both("meta_policies: 'img-src *'"));
  c.Expect("NotHtml", S().Status("/a.pdf", 200));

  c.Of("nosniff-missing");
  c.Expect("Other", sending("x_content_type_options: 'sniff'"), "/");
  c.Expect("RepeatedInAnyCase", sending("x_content_type_options: 'NoSniff, nosniff'"));
  c.Expect("Redirect", sending("x_content_type_options: 'nosniff'").From("/old").Status("/r", 302));

  c.Of("frame-protection-missing");
  c.Expect("OnlyInMeta", sending("").Both("meta_policies: 'frame-ancestors *'"), "/");
  c.Expect("FrameOptions", sending("x_frame_options: 'DENY'"));
  c.Expect("Policy", sending("content_security_policy: 'img-src *; Frame-Ancestors a.example'"));
  c.Expect("NotHtml", S().Status("/a.pdf", 200));
}

}  // namespace
}  // namespace parallax::auditor
