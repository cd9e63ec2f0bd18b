#include "cli/args/crawl_plan.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/clock.h"
#include "base/status_macros.h"
#include "base/text/text_file.h"
#include "cli/args/audit_config.h"
#include "cli/input/seed_file.h"
#include "cli/input/seed_url.h"
#include "re2/re2.h"

namespace parallax::cli {
namespace {

constexpr size_t kSeedWarningsShown = 100;

template <typename... Parts>
absl::Status Wrong(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// An unquoted header leaves its value among the operands, where it might pass for a host name. So
// an empty value is refused, and headers are checked before the operands.
absl::Status CheckHeader(absl::string_view header) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(header, absl::MaxSplits(':', 1));
  const auto in_token = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c);
  };
  if (parts.first.empty() || !std::ranges::all_of(parts.first, in_token) ||
      absl::StripAsciiWhitespace(parts.second).empty()) {
    return Wrong("--header takes 'Name: value', in quotes");
  }
  if (std::ranges::any_of(parts.second,
                          [](char c) { return absl::ascii_iscntrl(c) && c != '\t'; })) {
    return Wrong("the value of --header ", parts.first, " holds a line break or control character");
  }
  return absl::OkStatus();
}

absl::Status AddPatterns(const Arguments& arguments, absl::string_view flag,
                         google::protobuf::RepeatedPtrField<std::string>& patterns) {
  for (const std::string& pattern : arguments.List(flag)) {
    if (const RE2 compiled(pattern, RE2::Quiet); !compiled.ok()) {
      return Wrong("--", flag, " \"", pattern,
                   "\" is not a regular expression: ", compiled.error());
    }
    *patterns.Add() = pattern;
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::OriginMapping> ParseMapping(const std::string& text) {
  const std::pair<absl::string_view, absl::string_view> sides =
      absl::StrSplit(text, absl::MaxSplits('=', 1));
  const absl::StatusOr<web::Url> production = ParseSeed(sides.first);
  const absl::StatusOr<web::Url> preview = ParseSeed(sides.second);
  if (!production.ok() || !preview.ok() || production->path_and_query() != "/" ||
      preview->path_and_query() != "/") {
    return Wrong("--map-origin takes two origins, as in https://shop.example=http://localhost:3000",
                 ", not \"", text, "\"");
  }
  v1::OriginMapping mapping;
  mapping.set_production(production->origin());
  mapping.set_preview(preview->origin());
  return mapping;
}

void SetPlainOptions(const Arguments& arguments, v1::CrawlOptions& options) {
  v1::RenderMode render = {};
  v1::RenderMode_Parse("RENDER_MODE_" + absl::AsciiStrToUpper(arguments.Text("render")), &render);
  options.set_render(render);
  v1::Scope scope = {};
  v1::Scope_Parse("SCOPE_" + absl::AsciiStrToUpper(arguments.Text("scope")), &scope);
  options.set_scope(scope);

  if (const auto n = arguments.Count("max-pages")) options.set_max_pages(*n);
  if (const auto n = arguments.Count("max-depth")) options.set_max_depth(*n);
  if (const auto n = arguments.Count("max-query-variants")) options.set_max_query_variants(*n);
  if (const auto n = arguments.Count("concurrency")) options.set_concurrency(*n);
  if (const auto n = arguments.Count("retries")) options.set_retries(*n);

  if (const auto d = arguments.Duration("max-duration"))
    *options.mutable_max_duration() = base::ToProto(*d);
  if (const auto d = arguments.Duration("delay")) *options.mutable_delay() = base::ToProto(*d);
  if (const auto d = arguments.Duration("timeout")) *options.mutable_timeout() = base::ToProto(*d);
  if (const auto d = arguments.Duration("max-age")) *options.mutable_max_age() = base::ToProto(*d);
  if (const auto d = arguments.Duration("render-timeout")) {
    *options.mutable_render_timeout() = base::ToProto(*d);
  }

  options.set_list(arguments.Switch("list"));
  options.set_no_sitemaps(arguments.Switch("no-sitemaps"));
  options.set_follow_nofollow(arguments.Switch("follow-nofollow"));
  options.set_ignore_robots(arguments.Switch("ignore-robots"));
  options.set_check_external(arguments.Switch("check-external"));
  options.set_force(arguments.Switch("force"));
  options.set_user_agent(arguments.Text("user-agent"));
}

absl::Status SetOptions(const Arguments& arguments, v1::CrawlOptions& options) {
  SetPlainOptions(arguments, options);
  ASSIGN_OR_RETURN(*options.mutable_audit(), ApplyAuditConfig(arguments));
  for (const std::string& header : arguments.List("header")) {
    RETURN_IF_ERROR(CheckHeader(header));
    options.add_headers(header);
  }
  RETURN_IF_ERROR(AddPatterns(arguments, "include", *options.mutable_include()));
  RETURN_IF_ERROR(AddPatterns(arguments, "exclude", *options.mutable_exclude()));
  for (const std::string& mapping : arguments.List("map-origin")) {
    ASSIGN_OR_RETURN(*options.add_map_origins(), ParseMapping(mapping));
  }
  return absl::OkStatus();
}

bool IsFolder(const std::string& operand) {
  std::error_code error;
  return std::filesystem::is_directory(operand, error);
}

absl::Status AddFolder(const Arguments& arguments, const client::Target& target, CrawlPlan& plan) {
  if (arguments.operands.size() > 1 || arguments.Given("seeds-file")) {
    return Wrong("a folder is crawled alone, without other folders, URLs or --seeds-file");
  }
  const std::string& folder = arguments.operands[0];
  if (target.is_remote())
    return Wrong("the folder ", folder, " cannot be crawled through --server");
  const absl::StatusOr<web::Url> base = ParseSeed(arguments.Text("base-url"));
  if (!base.ok()) return Wrong("--base-url ", base.status().message());
  if (base->query()) return Wrong("--base-url \"", base->href(), "\" must not have a query");
  std::error_code error;
  plan.folder = std::filesystem::canonical(folder, error).string();
  if (error) return Wrong("cannot read ", folder, ": ", error.message());
  plan.request.add_seeds(base->href() + (absl::EndsWith(base->href(), "/") ? "" : "/"));
  // Headers are the business of the server that will hold the folder.
  auto& checks = *plan.request.mutable_options()->mutable_audit()->mutable_checks();
  for (const char* id :
       {"hsts-missing", "csp-missing", "nosniff-missing", "frame-protection-missing"}) {
    checks[id].set_off(true);
  }
  return absl::OkStatus();
}

absl::StatusOr<web::Url> ParseOperand(const std::string& operand) {
  if (absl::StrContains(operand, ":/")) return ParseSeed(operand);
  if (std::error_code error; std::filesystem::exists(operand, error)) {
    return Wrong(operand, " is a file; give a URL, a site's folder, or --seeds-file ", operand);
  }
  absl::StatusOr<web::Url> url = ParseSeed(operand);
  return url.ok() ? url : Wrong(url.status().message(), " or an existing folder");
}

absl::Status AddSeedsFile(const std::string& path, CrawlPlan& plan,
                          std::vector<std::string>& warnings) {
  const std::string name = path == "-" ? "stdin" : path;
  ASSIGN_OR_RETURN(const std::string text, base::ReadTextFile(path));
  ASSIGN_OR_RETURN(SeedList list, ParseSeedFile(text, name));
  if (const size_t count = list.warnings.size(); count > kSeedWarningsShown) {
    list.warnings.resize(kSeedWarningsShown);
    list.warnings.push_back(
        absl::StrCat(name, ": and ", count - kSeedWarningsShown, " more lines without a URL"));
  }
  warnings.insert(warnings.end(), list.warnings.begin(), list.warnings.end());
  if (list.urls.empty()) return Wrong(name, " holds no URL");
  for (std::string& url : list.urls) plan.request.add_seeds(std::move(url));
  return absl::OkStatus();
}

absl::Status AddUrls(const Arguments& arguments, CrawlPlan& plan,
                     std::vector<std::string>& warnings) {
  for (const std::string& operand : arguments.operands) {
    ASSIGN_OR_RETURN(const web::Url url, ParseOperand(operand));
    plan.request.add_seeds(url.href());
  }
  if (arguments.SourceOf("base-url") == Source::kCommandLine) {
    return Wrong("--base-url is only for crawling a folder");
  }
  for (const std::string& path : arguments.List("seeds-file")) {
    RETURN_IF_ERROR(AddSeedsFile(path, plan, warnings));
  }
  if (!plan.request.seeds().empty()) return absl::OkStatus();
  return Wrong("nothing to crawl; give a URL, a site's folder or --seeds-file FILE");
}

absl::Status SetReach(const Arguments& arguments, CrawlPlan& plan) {
  for (const std::string& text : arguments.List("allow-network")) {
    const absl::StatusOr<web::Network> network = web::Network::Parse(text);
    if (!network.ok()) return Wrong("--allow-network: ", network.status().message());
    plan.allowed_networks.push_back(*network);
  }
  std::set<std::string> hosts;
  const auto add = [&](const std::string& href) {
    if (const absl::StatusOr<web::Url> url = web::Url::Parse(href); url.ok())
      hosts.emplace(url->host());
  };
  // A folder answers for its base URL, whose address need not be open.
  if (!plan.folder) std::ranges::for_each(plan.request.seeds(), add);
  for (const auto& mapping : plan.request.options().map_origins()) add(mapping.preview());
  plan.seed_hosts.assign(hosts.begin(), hosts.end());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CrawlPlan> PlanCrawl(const Arguments& arguments, const client::Target& target,
                                    std::vector<std::string>& warnings) {
  CrawlPlan plan;
  RETURN_IF_ERROR(SetOptions(arguments, *plan.request.mutable_options()));
  RETURN_IF_ERROR(std::ranges::any_of(arguments.operands, IsFolder)
                      ? AddFolder(arguments, target, plan)
                      : AddUrls(arguments, plan, warnings));
  if (target.is_remote()) {
    plan.request.set_if_unfinished(v1::IF_UNFINISHED_RESUME_SAME_SEEDS);
    for (const absl::string_view flag : {"allow-network", "chromium", "no-sandbox", "parser"}) {
      if (arguments.SourceOf(flag) != Source::kCommandLine) continue;
      warnings.push_back(
          absl::StrCat("--", flag, " has no effect: the server's own setting counts"));
    }
  } else {
    if (arguments.Switch("detach")) return Wrong("--detach needs --server");
    plan.request.set_if_unfinished(v1::IF_UNFINISHED_RESUME);
    RETURN_IF_ERROR(SetReach(arguments, plan));
  }
  if (arguments.Switch("detach") && arguments.Given("fail-on")) {
    constexpr absl::string_view kConflict =
        "--detach does not wait for findings; give --fail-on to `audit` once the crawl has ended";
    if (arguments.SourceOf("fail-on") >= arguments.SourceOf("detach")) return Wrong(kConflict);
    warnings.emplace_back(kConflict);
  }
  if (arguments.Switch("restart")) plan.request.set_if_unfinished(v1::IF_UNFINISHED_RESTART);
  return plan;
}

}  // namespace parallax::cli
