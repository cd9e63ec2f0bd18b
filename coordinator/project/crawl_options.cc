#include "coordinator/project/crawl_options.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/version.h"
#include "coordinator/project/option_field.h"
#include "web/robots/agents.h"
#include "web/url/url.h"

namespace parallax::coordinator {
namespace {

absl::Status Require(bool condition, absl::string_view message) {
  return condition ? absl::OkStatus() : absl::InvalidArgumentError(message);
}

bool IsHeaderLine(absl::string_view line) {
  const size_t colon = line.find(':');
  const auto is_token_char = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c);
  };
  return colon != 0 && colon != absl::string_view::npos &&
         std::ranges::all_of(line.substr(0, colon), is_token_char) && IsOneLine(line);
}

absl::Status NormaliseOrigin(std::string& origin) {
  const absl::StatusOr<web::Url> url = web::Url::Parse(origin);
  RETURN_IF_ERROR(Require(url.ok() && url->path_and_query() == "/",
                          "map-origin takes two origins without a path, such as "
                          "https://shop.example=https://preview.shop.example"));
  origin = url->origin();
  return absl::OkStatus();
}

absl::Status ValidateComparedAgents(const v1::CrawlOptions& options) {
  constexpr int kMaxAgents = 32;
  constexpr size_t kMaxBytes = 500;
  RETURN_IF_ERROR(
      Require(options.compare_agents_size() <= kMaxAgents,
              absl::StrCat("compare-agent may be given at most ", kMaxAgents, " times")));
  const auto fits = [](const std::string& value) {
    return !absl::StripAsciiWhitespace(value).empty() && value.size() <= kMaxBytes;
  };
  return Require(std::ranges::all_of(options.compare_agents(), fits),
                 absl::StrCat("compare-agent takes a crawler's token, such as GPTBot, or a "
                              "User-Agent header of at most ",
                              kMaxBytes, " bytes"));
}

void FillDefaults(v1::CrawlOptions& options) {
  for (const OptionField& field : OptionField::All()) field.FillDefault(options);
}

}  // namespace

absl::StatusOr<v1::CrawlOptions> CompleteOptions(v1::CrawlOptions options) {
  FillDefaults(options);
  for (const OptionField& field : OptionField::All()) RETURN_IF_ERROR(field.Validate(options));
  for (int i = 0; i < options.headers_size(); ++i) {
    // It is named by number because even a malformed header may hold a secret.
    RETURN_IF_ERROR(Require(IsHeaderLine(options.headers(i)),
                            absl::StrCat("header ", i + 1, " is not one line of \"Name: value\"")));
  }
  RETURN_IF_ERROR(ValidateComparedAgents(options));
  for (v1::OriginMapping& mapping : *options.mutable_map_origins()) {
    RETURN_IF_ERROR(NormaliseOrigin(*mapping.mutable_production()));
    RETURN_IF_ERROR(NormaliseOrigin(*mapping.mutable_preview()));
  }
  return options;
}

std::vector<std::string> FixedOptionsThatDiffer(v1::CrawlOptions before, v1::CrawlOptions after) {
  FillDefaults(before);
  FillDefaults(after);
  std::vector<std::string> names;
  for (const OptionField& field : OptionField::All()) {
    if (!field.flag().may_differ_on_resume() && field.Differs(before, after)) {
      names.push_back(field.name());
    }
  }
  if (before.redirect_map_id() != after.redirect_map_id()) names.emplace_back("redirect-map");
  if (before.search_console_id() != after.search_console_id()) names.emplace_back("search-console");
  return names;
}

v1::CrawlOptions OptionsForWorkers(v1::CrawlOptions options) {
  options.clear_headers();
  options.clear_include();
  options.clear_exclude();
  options.clear_audit();
  return options;
}

std::string UserAgentHeader(const std::string& option) {
  if (option.empty())
    return absl::StrCat("Mozilla/5.0 (compatible; Parallax/", base::kVersion, ")");
  if (!absl::EqualsIgnoreCase(option, "googlebot")) return option;
  return web::ComparedAgentOf(option).user_agent;
}

}  // namespace parallax::coordinator
