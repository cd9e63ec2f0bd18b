#include "auditor/engine/audited_page.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/normal_forms/text.h"
#include "runtime/facts/page_answer.h"
#include "web/url/canonical.h"
#include "web/url/comparison_key.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

absl::string_view TextOf(const std::string& text) { return text; }
absl::string_view TextOf(const v1::PlacedText& placed) { return placed.text(); }

template <typename Texts>
std::string FirstText(const Texts& texts) {
  for (const auto& each : texts) {
    if (std::string text = NormalizeText(TextOf(each)); !text.empty()) return text;
  }
  return "";
}

// A canonical in the first spelling that the page has for it, its own URL coming first.
std::string FirstSpelling(const std::string& target, const v1::PageObservation& seen) {
  if (target.empty()) return target;
  if (IsSameUrl(target, seen.url())) return seen.url();
  for (const std::vector<std::string>& urls :
       {web::HeaderCanonicals(seen), web::TagCanonicals(seen.raw_pass()),
        web::TagCanonicals(seen.rendered_pass())}) {
    for (const std::string& url : urls) {
      if (IsSameUrl(target, url)) return url;
    }
  }
  return target;
}

std::vector<std::string> DistinctTargets(const std::vector<std::string>& canonicals,
                                         const v1::PageObservation& seen) {
  std::vector<std::string> targets;
  for (const std::string& canonical : canonicals) {
    std::string target = FirstSpelling(canonical, seen);
    if (!absl::c_linear_search(targets, target)) targets.push_back(std::move(target));
  }
  return targets;
}

AuditedPass ReadPass(const v1::Pass& facts, const v1::PageObservation& seen,
                     const v1::AuditSettings& settings, SiteWideNoindex site_wide_noindex) {
  AuditedPass pass = {.facts = facts,
                      .canonicals = DistinctTargets(web::TagCanonicals(facts), seen),
                      .title = FirstText(facts.titles()),
                      .description = FirstText(facts.descriptions()),
                      .h1 = FirstText(facts.h1s())};
  const auto quote = [&pass](absl::string_view name, absl::string_view rules) {
    absl::StrAppend(&pass.robots_text, pass.robots_text.empty() ? "" : "; ", name, ": ", rules);
  };
  for (const std::string& line : seen.x_robots_tag_lines()) {
    pass.robots.AddHeader(line);
    quote("X-Robots-Tag", line);
  }
  const bool in_header = std::exchange(pass.robots.noindex, false);
  for (const v1::RobotsTag& tag : facts.robots_tags()) {
    pass.robots.AddMeta(tag.name(), tag.content());
    quote(tag.name(), tag.content());
  }
  if (!settings.ignore_noindex()) site_wide_noindex = {.in_header = false, .in_tags = false};
  pass.robots.noindex = (pass.robots.noindex && !site_wide_noindex.in_tags) ||
                        (in_header && !site_wide_noindex.in_header);
  return pass;
}

}  // namespace

AuditedPage::AuditedPage(const v1::PageObservation& observation, const v1::AuditSettings& settings,
                         SiteWideNoindex site_wide_noindex)
    : seen(observation),
      raw(ReadPass(seen.raw_pass(), seen, settings, site_wide_noindex)),
      rendered(ReadPass(seen.rendered_pass(), seen, settings, site_wide_noindex)),
      header_canonicals(DistinctTargets(web::HeaderCanonicals(seen), seen)),
      canonical_(FirstSpelling(web::CanonicalInForce(seen), seen)) {}

bool AuditedPage::is_rendered() const {
  return seen.render_status() == v1::RENDER_STATUS_RENDERED && seen.has_rendered_pass() &&
         !seen.render_facts().navigated_away();
}

absl::InlinedVector<const AuditedPass*, 2> AuditedPage::passes() const {
  if (is_rendered()) return {&raw, &rendered};
  return {&raw};
}

bool AuditedPage::is_unrendered_shell() const {
  constexpr uint32_t kShellWords = 50;
  return !is_rendered() && raw.facts.can_run_script() && raw.facts.main_word_count() < kShellWords;
}

bool AuditedPage::redirects_in_browser() const {
  return seen.has_client_redirect() && !IsSameUrl(seen.client_redirect(), url());
}

bool AuditedPage::is_home() const { return web::PathAndQuery(url()) == "/"; }

std::vector<const v1::HreflangAttribute*> AuditedPage::HreflangsOf(const AuditedPass& pass) const {
  std::vector<const v1::HreflangAttribute*> all;
  for (const v1::HreflangAttribute& link : seen.hreflang_attributes()) {
    if (link.place() == v1::PLACE_HTTP_HEADER) all.push_back(&link);
  }
  for (const v1::HreflangAttribute& tag : pass.facts.hreflangs()) all.push_back(&tag);
  return all;
}

absl::string_view AuditedPage::RuleFor(const std::string& token) const {
  const auto rule = seen.robots_txt_rule_by_agent().find(token);
  return rule == seen.robots_txt_rule_by_agent().end() ? absl::string_view() : rule->second;
}

bool AuditedPage::blocked_for_googlebot() const {
  const auto access = seen.robots_txt_access_by_agent().find("Googlebot");
  return access != seen.robots_txt_access_by_agent().end() && access->second == v1::ACCESS_BLOCKED;
}

bool AuditedPage::is_error_page() const {
  const std::string& url = seen.url();
  return seen.discovery() == v1::DISCOVERY_FILE &&
         (url.ends_with("/404.html") || url.ends_with("/404") || url.ends_with("/404/"));
}

bool AuditedPage::indexable() const {
  return seen.status_code() == 200 && !seen.bot_challenge() && !blocked_for_googlebot() &&
         !noindex() && !is_error_page() && (canonical().empty() || canonical() == url());
}

bool AuditedPage::looks_not_found() const {
  return SaysNotFound(shown().title) || SaysNotFound(shown().h1);
}

absl::string_view AuditedPage::WhyInconclusive() const {
  if (seen.bot_challenge()) return "a bot challenge stood in for the page";
  if (seen.status_code() == 429) return "the server answered 429";
  if (seen.status_code() == 200 && runtime::IsUnparsedHtml(seen))
    return "the HTML could not be parsed";
  return "";
}

bool AuditedPage::WasCut(absl::string_view list) const {
  const bool is_in_pass = !absl::EndsWith(list, "ternalLinks");
  return std::ranges::any_of(seen.omitted(), [&](const std::string& name) {
    return absl::EndsWith(name, list) || (is_in_pass && absl::EndsWith(name, "Pass"));
  });
}

bool EndsOnSite(const v1::PageObservation& seen) {
  if (seen.redirect_chain().empty()) return true;
  if (seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_REDIRECT_LOOP) return false;
  const absl::string_view host = web::SiteHost(seen.url());
  if (host == web::SiteHost(seen.requested_url()) || seen.discovery() == v1::DISCOVERY_SEED)
    return true;
  // Only the coordinator knows the scope, and it shows in which links it calls internal.
  return std::ranges::any_of(seen.internal_links(), [host](const v1::Link& link) {
    return web::SiteHost(link.href()) == host;
  });
}

bool IsSameUrl(absl::string_view a, absl::string_view b) {
  return a == b || web::ComparisonKey(a) == web::ComparisonKey(b);
}

std::string HreflangPair(const v1::HreflangAttribute& annotation) {
  return absl::StrCat(absl::AsciiStrToLower(absl::StripAsciiWhitespace(annotation.lang())), " ",
                      web::ComparisonKey(annotation.href()));
}

}  // namespace parallax::auditor
