#include "auditor/checks/urls/indexing_signals.h"

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/pagination.h"
#include "auditor/index/target_state.h"
#include "base/clock.h"
#include "re2/re2.h"
#include "runtime/facts/text_sketch.h"
#include "web/http/date.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

void CanonicalToHttp(const AuditedPage& page, Reporter& report) {
  if (!absl::StartsWith(page.url(), "https:")) return;
  std::vector<std::string> targets = page.header_canonicals;
  for (const v1::CanonicalTag& tag : page.shown().facts.canonicals()) {
    if (absl::StartsWithIgnoreCase(tag.written_href(), "http:")) targets.push_back(tag.url());
  }
  for (const std::string& target : targets) {
    if (!absl::StartsWith(target, "http:") || web::SiteHost(target) != web::SiteHost(page.url()))
      continue;
    return report.Fail({.message = absl::StrCat("The canonical is ", target),
                        .evidence = {{"canonical", target}},
                        .related_urls = {target}});
  }
}

// The page that a canonical names, if the two texts can be compared. Else it says why not, unless
// that page is no concern of the check.
std::optional<IndexedPage> ComparableTarget(const IndexedPage& page, const SiteReporter& report,
                                            const SiteAuditContext& site) {
  const IndexedUrl answer = site.now.urls[page.canonical];
  const IndexedPage target = site.now.PageAt(answer.final_url);
  if (page.render_failed || answer.loops || answer.final_url == page.url) return std::nullopt;
  absl::string_view reason;
  if (answer.answer.is_inconclusive()) {
    reason = WhyInconclusive(answer);
  } else if (!target.is_ok() || !target.is_html) {
    return std::nullopt;
  } else if (target.render_failed) {
    reason = kRenderFailedReason;
  } else if (page.may_be_shell() || target.may_be_shell()) {
    reason = kMayBeShell;
  } else if (page.is_partial || target.is_partial) {
    reason = kListWasCut;
  } else if (page.facts_version != target.facts_version) {
    reason = kMixedFacts;
  } else {
    return target;
  }
  report.NotEvaluated(page.url, reason);
  return std::nullopt;
}

bool IsCanonicalisedHtml(const IndexedPage& page) {
  return page.is_ok() && page.is_html && page.is_canonicalised() && page.client_redirect == 0;
}

void PaginationToFirst(const IndexedPage& page, const SiteReporter& report,
                       const SiteAuditContext& site) {
  if (!IsCanonicalisedHtml(page)) return;
  const std::string canonical = site.strings.urls[page.canonical];
  const ListingPage own = ListingPageOf(site.strings.urls[page.url]);
  const ListingPage named = ListingPageOf(canonical);
  if (own.number < 2 || named.number != 1 || own.listing != named.listing) return;
  const std::optional<IndexedPage> first = ComparableTarget(page, report, site);
  if (!first || first->text_hash == page.text_hash) return;
  report.Fail(page.url, {.message = absl::StrCat("Page ", own.number, " names ", canonical,
                                                 " as its canonical"),
                         .evidence = {{"canonical", canonical}},
                         .related_urls = {canonical}});
}

bool IsPrintOrAmpCopy(const std::string& url) {
  static const LazyRE2 kCopy = {
      R"((?i)^https?://amp\.|[/?&=._-](amp|print|printable|printer[_-]?friendly|print[_-]?view)($|[/?&=.]))"};
  return RE2::PartialMatch(url, *kCopy);
}

absl::string_view WithoutQuery(absl::string_view url) { return url.substr(0, url.find('?')); }

// The share of a text that another holds, from the share of values that their sketches have in
// common. Nothing if the other is so much longer that even a whole copy in it might not show.
std::optional<double> HeldShare(const IndexedPage& page, const IndexedPage& other,
                                const SiteAuditContext& site) {
  constexpr double kMaxLengthRatio = 10;
  const std::string own = site.strings.texts[page.sketch];
  const std::string theirs = site.strings.texts[other.sketch];
  if (own.empty() || own.size() != theirs.size()) return 0;
  const double ratio = static_cast<double>(other.main_words) / page.main_words;
  if (ratio > kMaxLengthRatio) return std::nullopt;
  const double similarity = runtime::SketchSimilarity(own, theirs);
  return similarity * (1 + ratio) / (1 + similarity);
}

void CanonicalToUnrelated(const IndexedPage& page, const SiteReporter& report,
                          const SiteAuditContext& site) {
  if (!IsCanonicalisedHtml(page) || page.is_paginated || page.is_amp || page.main_words == 0 ||
      page.main_words < report.Limit("min_words")) {
    return;
  }
  const std::string url = site.strings.urls[page.url];
  const std::string canonical = site.strings.urls[page.canonical];
  if (WithoutQuery(url) == WithoutQuery(canonical) ||
      (IsPrintOrAmpCopy(url) && !IsPrintOrAmpCopy(canonical)))
    return;
  const std::optional<IndexedPage> target = ComparableTarget(page, report, site);
  if (!target || !target->is_content()) return;
  const std::optional<double> share = HeldShare(page, *target, site);
  if (!share)
    return report.NotEvaluated(page.url, "the canonical's text is too much longer to compare");
  if (*share >= report.Limit("min_shared_share")) return;
  const std::string percent = absl::StrCat(static_cast<int>(*share * 100), "%");
  report.Fail(page.url, {.message = absl::StrCat("The canonical ", canonical, " holds about ",
                                                 percent, " of this page's text"),
                         .evidence = {{"canonical", canonical}, {"sharedText", percent}},
                         .related_urls = {canonical}});
}

std::optional<absl::Time> ParseExpiry(const std::string& date) {
  if (const auto time = web::ParseW3cDate(date)) return time;
  if (const auto time = web::ParseHttpDate(date)) return time;
  return web::ParseHttpDate(date + " 00:00:00 GMT");
}

void UnavailableAfterPassed(const AuditedPage& page, Reporter& report) {
  for (const AuditedPass* pass : page.passes()) {
    for (const std::string& date : pass->robots.unavailable_after) {
      const std::optional<absl::Time> expiry = ParseExpiry(date);
      if (!expiry || *expiry >= base::FromProto(page.seen.observed_at())) continue;
      return report.Fail(
          {.message = absl::StrCat("The page asks to be left out of results after ", date),
           .evidence = {{"robots", pass->robots_text}}});
    }
  }
}

}  // namespace

std::vector<Check> IndexingSignalChecks() {
  return {
      {.id = "canonical-to-http",
       .severity = kWarning,
       .summary = "An https page's canonical names its own site over http",
       .why = "It asks search engines for the insecure URL, which usually redirects straight "
              "back. They then choose for themselves.",
       .fix = "Set the site's base URL to https. Behind a proxy, let the application trust "
              "X-Forwarded-Proto.",
       .when = IsLivePage,
       .page = CanonicalToHttp},

      {.id = "canonical-to-unrelated-page",
       .severity = kWarning,
       .scope = Scope::kSite,
       .summary = "The canonical names a page with other content",
       .why = "If a search engine obeys it, this page leaves the index and nothing there has "
              "its text. A layout that gives every page the same canonical does this.",
       .fix = "Let the page name its own URL. A canonical is only for copies.",
       .thresholds = {{"min_words", 50}, {"min_shared_share", 0.3}},
       .site = OnEachPage<CanonicalToUnrelated>},

      {.id = "pagination-canonical-to-first",
       .severity = kWarning,
       .scope = Scope::kSite,
       .summary = "A later page of a listing names the first as its canonical",
       .why = "It lists other items than the first page. Once it is dropped from the index, the "
              "links to those items may go with it.",
       .fix = "Let each page of the listing name its own URL.",
       .site = OnEachPage<PaginationToFirst>},

      {.id = "unavailable-after-passed",
       .severity = kWarning,
       .reads_noindex = true,
       .summary = "The page's unavailable_after date has passed",
       .why = "From that date Google treats the page as noindex, although it still answers and "
              "looks indexable.",
       .fix = "Remove the rule or move its date if the page should be found. Otherwise retire "
              "the page.",
       .when = IsContentPage,
       .page = UnavailableAfterPassed},
  };
}

}  // namespace parallax::auditor
