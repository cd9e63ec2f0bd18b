#include "runtime/facts/upgrade.h"

#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::runtime {
namespace {

// Each "ERROR" in `fields` is a fetch error as text alone, and must gain its kind.
template <typename Record>
void ExpectUpgraded(const std::string& fields) {
  const auto parse = [&](const std::string& error) {
    Record record;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
        absl::StrReplaceAll(fields, {{"ERROR", error}}), &record));
    return record;
  };
  Record record = parse("fetch_error: 'tls: expired'");
  Upgrade(record);
  EXPECT_EQ(
      record.DebugString(),
      parse("fetch_error: 'tls: expired' fetch_error_kind: FETCH_ERROR_KIND_TLS").DebugString());
}

TEST(FetchError, EachKindKeepsItsReleasedPrefixAndIsReadBackFromIt) {
  const std::pair<v1::FetchErrorKind, std::string> prefixes[] = {
      {v1::FETCH_ERROR_KIND_DNS, "dns"},
      {v1::FETCH_ERROR_KIND_CONNECT, "connect"},
      {v1::FETCH_ERROR_KIND_TLS, "tls"},
      {v1::FETCH_ERROR_KIND_TIMEOUT, "timeout"},
      {v1::FETCH_ERROR_KIND_PROTOCOL, "protocol"},
      {v1::FETCH_ERROR_KIND_REDIRECT_LOOP, "redirect-loop"},
      {v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS, "blocked-by-robots"},
      {v1::FETCH_ERROR_KIND_ROBOTS_UNREACHABLE, "robots-unreachable"},
      {v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS, "blocked-address"},
      {v1::FETCH_ERROR_KIND_INTERNAL, "internal"}};
  for (const auto& [kind, prefix] : prefixes) {
    v1::PageObservation seen;
    SetFetchError({kind, "dns: \xff"}, seen);
    EXPECT_EQ(seen.fetch_error(), prefix + ": dns: \ufffd");
    seen.clear_fetch_error_kind();
    Upgrade(seen);
    EXPECT_EQ(seen.fetch_error_kind(), kind);
  }
}

TEST(Upgrade, ReachesEveryFetchErrorInARecord) {
  ExpectUpgraded<internal::RawResponse>(
      "response { ERROR } unreachable_robots_txt { ERROR } "
      "request { stored { render_facts { resources { ERROR } } } }");
  ExpectUpgraded<internal::Extracted>(
      "page { observation { ERROR } unreachable_robots_txt { ERROR } "
      "stored { render_facts { resources { ERROR } } } }");
  for (const char* result : {"origin_files { robots_txt { ERROR } llms_txt { ERROR } }",
                             "sitemap_chunk { outcome { ERROR } }", "probe { ERROR }"}) {
    ExpectUpgraded<internal::Extracted>(result);
    ExpectUpgraded<internal::SiteEvent>(result);
  }
  ExpectUpgraded<internal::Segment>(
      "observations { ERROR render_facts { resources { ERROR } } } probes { ERROR } "
      "origin_files { robots_txt { ERROR } } sitemap_chunks { outcome { ERROR } }");
}

TEST(Upgrade, AddsNothingToARecordWithoutAnError) {
  ExpectUpgraded<internal::RawResponse>("");
  ExpectUpgraded<internal::Extracted>("page { observation { status_code: 200 } }");
  ExpectUpgraded<internal::Segment>("observations {} origin_files {} sitemap_chunks {} probes {}");
}

}  // namespace

}  // namespace parallax::runtime
