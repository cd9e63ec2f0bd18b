#include "auditor/index/page_traits.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "auditor/index/storage/string_interner.h"
#include "re2/re2.h"
#include "runtime/facts/facts_version.h"
#include "runtime/facts/fetch_error.h"
#include "runtime/facts/page_answer.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::auditor {
namespace {

bool IsBlank(absl::string_view text) { return absl::StripAsciiWhitespace(text).empty(); }

// Of a header that was sent several times, browsers read the first.
absl::string_view FirstValue(absl::string_view header) {
  return absl::StripAsciiWhitespace(header.substr(0, header.find(',')));
}

bool EnablesHsts(absl::string_view header) {
  if (header.empty()) return false;
  static const LazyRE2 kLifetime = {R"((?i)(^|;)\s*max-age\s*=\s*"?0*[1-9])"};
  return RE2::PartialMatch(std::string(FirstValue(header)), *kLifetime);
}

bool RestrictsFraming(const std::string& policy) {
  static const LazyRE2 kDirective = {R"((?i)(^|[;,])\s*frame-ancestors($|[\s;,]))"};
  return !policy.empty() && RE2::PartialMatch(policy, *kDirective);
}

void ReadSecurityHeaders(const AuditedPage& page, IndexedPage& traits) {
  const v1::SecurityHeaders& headers = page.seen.security_headers();
  traits.lacks_hsts = !EnablesHsts(headers.strict_transport_security());
  traits.lacks_csp = IsBlank(headers.content_security_policy()) &&
                     std::ranges::all_of(page.raw.facts.meta_policies(), IsBlank) &&
                     std::ranges::all_of(page.rendered.facts.meta_policies(), IsBlank);
  traits.has_report_only_csp = !IsBlank(headers.content_security_policy_report_only());
  traits.lacks_nosniff =
      !absl::EqualsIgnoreCase(FirstValue(headers.x_content_type_options()), "nosniff");
  traits.lacks_frame_protection =
      IsBlank(headers.x_frame_options()) && !RestrictsFraming(headers.content_security_policy());
}

bool NamesAPageNumber(const std::string& url) {
  static const LazyRE2 kPageNumber = {
      R"((?i)[?&](page|paged|pg|pagenum|page_?(no|number)|start|offset)=\d+($|&))"
      R"(|[/_-](page|seite|pagina)[/_-]?\d+(/|\.html?)?($|\?))"};
  return RE2::PartialMatch(url, *kPageNumber);
}

// Manuals and blogs join distinct pages with rel=next too, so the URL must have room for a number.
bool IsPartOfListing(const AuditedPage& page) {
  const bool is_marked = page.raw.facts.is_paginated() || page.rendered.facts.is_paginated();
  if (web::PathAndQuery(page.url()).find_first_of("0123456789?") == absl::string_view::npos)
    return false;
  return is_marked || NamesAPageNumber(page.url());
}

}  // namespace

FinalAnswer FinalAnswerOf(const AuditedPage& page) {
  const v1::PageObservation& seen = page.seen;
  return {.status = static_cast<uint16_t>(seen.status_code()),
          .challenged = seen.bot_challenge(),
          .was_blocked = runtime::IsBlocked(seen.fetch_error_kind()),
          .disallowed = page.blocked_for_googlebot(),
          .noindex = page.noindex(),
          .on_site = EndsOnSite(seen),
          .no_such_host = seen.no_such_host()};
}

IndexedPage TraitsOf(const AuditedPage& page) {
  constexpr uint32_t kSoft404Words = 50;
  const v1::PageObservation& seen = page.seen;
  const v1::Pass& shown = page.shown().facts;
  IndexedPage traits = {.answer = FinalAnswerOf(page),
                        .facts_version = runtime::FactsVersion(seen.facts_version())};
  if (seen.status_code() / 100 != 2 || !traits.answer.on_site) return traits;

  traits.indexable = page.indexable() && !runtime::IsUnparsedHtml(seen);
  traits.is_html = page.is_html();
  traits.can_run_script = page.raw.facts.can_run_script();
  traits.is_rendered = page.is_rendered();
  traits.render_failed = seen.render_status() == v1::RENDER_STATUS_FAILED;
  traits.tried_websocket = seen.render_facts().tried_websocket();
  traits.was_reused = seen.retrieval() == v1::RETRIEVAL_REUSED;
  traits.is_partial = runtime::IsUnparsedHtml(seen) || (seen.truncated() && page.is_html());
  traits.links_are_cut = page.WasCut("internalLinks");
  traits.hreflangs_are_cut = page.WasCut("hreflangs") || page.WasCut("hreflangAttributes");

  traits.redirects_by_script =
      seen.render_facts().navigated_away() && !page.raw.facts.has_refresh_url();
  traits.is_paginated = IsPartOfListing(page);
  traits.is_amp = page.raw.facts.form().is_amp();
  traits.is_soft_404 = shown.word_count() < kSoft404Words && page.looks_not_found();
  const std::string& image = PassWithOgImage(page).written_og_image();
  traits.og_image_is_relative = !IsBlank(image) && !web::Url::Parse(image).ok();
  traits.words = shown.word_count();
  traits.main_words = shown.main_word_count();
  traits.text_hash = shown.text_hash().empty() ? 0 : HashOfText(shown.text_hash());
  ReadSecurityHeaders(page, traits);
  if (seen.retrieval() == v1::RETRIEVAL_FETCHED && seen.redirect_chain().empty()) {
    traits.response_time_ms = std::clamp<uint32_t>(seen.response_time_ms(), 1, UINT16_MAX);
  }
  return traits;
}

const v1::Pass& PassWithOgImage(const AuditedPage& page) {
  const v1::Pass& shown = page.shown().facts;
  return IsBlank(shown.written_og_image()) ? page.raw.facts : shown;
}

bool IsHomeUrl(absl::string_view url) {
  const absl::string_view path = web::PathAndQuery(url);
  return path == "/" || path == "/index.html" || path == "/index.htm" || path == "/index.php";
}

}  // namespace parallax::auditor
