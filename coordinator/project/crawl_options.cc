#include "coordinator/project/crawl_options.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/status_macros.h"
#include "base/version.h"
#include "google/protobuf/util/message_differencer.h"
#include "re2/re2.h"
#include "web/url/url.h"

namespace parallax::coordinator {
namespace {

constexpr uint32_t kMaxConcurrency = 256;
constexpr uint32_t kMaxRetries = 100;

absl::Status Require(bool condition, absl::string_view message) {
  return condition ? absl::OkStatus() : absl::InvalidArgumentError(message);
}

absl::Status CheckPatterns(absl::string_view option,
                           const google::protobuf::RepeatedPtrField<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    const RE2 compiled(pattern, RE2::Quiet);
    RETURN_IF_ERROR(Require(
        compiled.ok(),
        absl::StrCat(option, " \"", pattern, "\" is not an RE2 pattern: ", compiled.error())));
  }
  return absl::OkStatus();
}

bool FitsInHeader(absl::string_view value) {
  return std::ranges::none_of(value, [](char c) { return c != '\t' && absl::ascii_iscntrl(c); });
}

bool IsHeaderLine(absl::string_view line) {
  const size_t colon = line.find(':');
  const auto is_token_char = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c);
  };
  return colon != 0 && colon != absl::string_view::npos &&
         std::ranges::all_of(line.substr(0, colon), is_token_char) && FitsInHeader(line);
}

absl::Status NormaliseOrigin(std::string& origin) {
  const absl::StatusOr<web::Url> url = web::Url::Parse(origin);
  RETURN_IF_ERROR(Require(url.ok() && url->path_and_query() == "/",
                          "map-origin takes two origins without a path, such as "
                          "https://shop.example=https://preview.shop.example"));
  origin = url->origin();
  return absl::OkStatus();
}

void FillDefaults(v1::CrawlOptions& options) {
  if (options.render() == v1::RENDER_MODE_UNSPECIFIED) options.set_render(v1::RENDER_MODE_AUTO);
  if (options.scope() == v1::SCOPE_UNSPECIFIED) options.set_scope(v1::SCOPE_HOST);
  if (!options.has_max_query_variants()) options.set_max_query_variants(1000);
  if (!options.has_concurrency()) options.set_concurrency(4);
  if (!options.has_retries()) options.set_retries(2);
  if (!options.has_delay()) *options.mutable_delay() = base::ToProto(absl::ZeroDuration());
  if (!options.has_timeout()) *options.mutable_timeout() = base::ToProto(absl::Seconds(30));
  if (!options.has_render_timeout())
    *options.mutable_render_timeout() = base::ToProto(absl::Seconds(20));
}

absl::Status CheckNumbers(const v1::CrawlOptions& options) {
  const auto positive = [](const auto& d) { return base::FromProto(d) > absl::ZeroDuration(); };
  const auto negative = [](const auto& d) { return base::FromProto(d) < absl::ZeroDuration(); };
  RETURN_IF_ERROR(Require(v1::RenderMode_IsValid(options.render()), "render is not a known mode"));
  RETURN_IF_ERROR(Require(v1::Scope_IsValid(options.scope()), "scope is not a known scope"));
  RETURN_IF_ERROR(Require(options.concurrency() >= 1 && options.concurrency() <= kMaxConcurrency,
                          absl::StrCat("concurrency must be from 1 to ", kMaxConcurrency)));
  RETURN_IF_ERROR(Require(options.retries() <= kMaxRetries,
                          absl::StrCat("retries must be at most ", kMaxRetries)));
  RETURN_IF_ERROR(
      Require(!options.has_max_pages() || options.max_pages() > 0, "max-pages must be at least 1"));
  RETURN_IF_ERROR(Require(positive(options.timeout()), "timeout must be above zero"));
  RETURN_IF_ERROR(Require(positive(options.render_timeout()), "render-timeout must be above zero"));
  RETURN_IF_ERROR(Require(!options.has_max_duration() || positive(options.max_duration()),
                          "max-duration must be above zero"));
  RETURN_IF_ERROR(Require(!negative(options.delay()), "delay must not be negative"));
  return Require(!negative(options.max_age()), "max-age must not be negative");
}

}  // namespace

absl::StatusOr<v1::CrawlOptions> CompleteOptions(v1::CrawlOptions options) {
  FillDefaults(options);
  RETURN_IF_ERROR(CheckNumbers(options));
  RETURN_IF_ERROR(CheckPatterns("include", options.include()));
  RETURN_IF_ERROR(CheckPatterns("exclude", options.exclude()));
  RETURN_IF_ERROR(Require(FitsInHeader(options.user_agent()), "user-agent must be one line"));
  for (int i = 0; i < options.headers_size(); ++i) {
    // It is named by number because even a malformed header may hold a secret.
    RETURN_IF_ERROR(Require(IsHeaderLine(options.headers(i)),
                            absl::StrCat("header ", i + 1, " is not one line of \"Name: value\"")));
  }
  for (v1::OriginMapping& mapping : *options.mutable_map_origins()) {
    RETURN_IF_ERROR(NormaliseOrigin(*mapping.mutable_production()));
    RETURN_IF_ERROR(NormaliseOrigin(*mapping.mutable_preview()));
  }
  return options;
}

std::vector<std::string> FixedOptionsThatDiffer(const v1::CrawlOptions& before,
                                                const v1::CrawlOptions& after) {
  std::vector<std::string> names;
  for (std::string name :
       {"render", "scope", "include", "list", "no_sitemaps", "follow_nofollow", "ignore_robots",
        "check_external", "max_age", "force", "user_agent", "map_origins"}) {
    const std::vector fields = {v1::CrawlOptions::descriptor()->FindFieldByName(name)};
    if (google::protobuf::util::MessageDifferencer().CompareWithFields(before, after, fields,
                                                                       fields)) {
      continue;
    }
    std::ranges::replace(name, '_', '-');
    names.push_back(std::move(name));
  }
  return names;
}

std::string UserAgentHeader(const std::string& option) {
  if (option.empty())
    return absl::StrCat("Mozilla/5.0 (compatible; Parallax/", base::kVersion, ")");
  if (!absl::EqualsIgnoreCase(option, "googlebot")) return option;
  return "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, "
         "like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36 (compatible; Googlebot/2.1; "
         "+http://www.google.com/bot.html)";
}

}  // namespace parallax::coordinator
