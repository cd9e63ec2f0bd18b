#include "auditor/testing/response_cases.h"

#include "absl/strings/str_cat.h"
#include "auditor/checks/all_checks.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/testing/observation_builder.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

template <typename Message>
Verdicts Judged(const std::string& fields) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(fields, &message)) << fields;
  Verdicts verdicts;
  ConfiguredChecks(AllChecks(), {}).Judge(message, verdicts);
  return verdicts;
}

}  // namespace

Verdicts Page(const std::string& fields, const std::string& path) {
  return VerdictsOn(Observed(path).With(fields));
}

std::string Status(int code) { return absl::StrCat("status_code: ", code, " "); }
std::string Error(const std::string& kind) {
  return Status(0) + "fetch_error: 'why' fetch_error_kind: FETCH_ERROR_KIND_" + kind + " ";
}
std::string Tagged(const std::string& rules) { return "x_robots_tag_lines: '" + rules + "' "; }

std::string Allowed(const std::string& token) {
  return "robots_txt_access_by_agent { key: '" + token + "' value: ACCESS_ALLOWED } ";
}

std::string Blocked(const std::string& token, const std::string& rule) {
  return "robots_txt_access_by_agent { key: '" + token + "' value: ACCESS_BLOCKED } " +
         "robots_txt_rule_by_agent { key: '" + token + "' value: '" + rule + "' } ";
}

std::string Via(const std::vector<std::string>& urls) {
  std::string fields = "requested_url: '" + urls.front() + "' url: '" + urls.back() + "' ";
  for (size_t i = 0; i + 1 < urls.size(); ++i) {
    absl::StrAppend(&fields, "redirect_chain { status_code: 301 url: '", urls[i], "' } ");
  }
  return fields;
}

std::string Hops(int count) {
  std::vector<std::string> urls;
  for (int i = 0; i <= count; ++i) urls.push_back(absl::StrCat(Observed::kOrigin, "/", i));
  return Via(urls);
}

std::string Body(const std::string& text) { return Status(200) + "body: '" + text + "' "; }

Verdicts RobotsFile(const std::string& fields) {
  return Judged<internal::OriginFiles>("robots_txt { url: 'https://shop.example/robots.txt' " +
                                       fields + "}");
}

Verdicts LlmsFile(const std::string& fields) {
  return Judged<internal::OriginFiles>("llms_txt { url: 'https://shop.example/llms.txt' " + fields +
                                       "}");
}

Verdicts SitemapFile(const std::string& fields) {
  return Judged<internal::SitemapChunk>("url: 'https://shop.example/s.xml' outcome {" + fields +
                                        "}");
}

Verdicts SitemapEntries(const std::string& fields) {
  return Judged<internal::SitemapChunk>(fields);
}

}  // namespace parallax::auditor
