#include "auditor/checks/redirects/redirect_map.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/checks/redirects/chain_fault.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/index/page_traits.h"
#include "auditor/index/target_state.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::auditor {
namespace {

// In the order in which they apply.
enum class Flaw : uint8_t { kNone, kNotRedirected, kHomePage, kWrongTarget, kUnusable, kTemporary };

// What became of one row.
struct RowVerdict {
  Flaw flaw = Flaw::kNone;
  std::string message;
  // Why this flaw and those after it cannot be ruled out, if they cannot.
  absl::string_view why_unknown;
  Flaw first_unknown = Flaw::kNone;
};

RowVerdict Unknown(Flaw first, const AuditedPage& page) {
  const v1::PageObservation& seen = page.seen;
  absl::string_view why = page.WhyInconclusive();
  if (why.empty() && seen.has_fetch_error()) {
    why = runtime::IsNetworkFailure(seen.fetch_error_kind())
              ? kNoAnswer
              : WhyNotFetched(seen.fetch_error_kind());
  }
  if (why.empty()) why = seen.status_code() >= 500 ? kServerFailed : kTargetNotFetched;
  return {.why_unknown = why, .first_unknown = first};
}

bool Loops(const v1::PageObservation& seen) {
  return seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_REDIRECT_LOOP;
}

RowVerdict JudgeOwnAnswer(const AuditedPage& page) {
  const int status = page.seen.status_code();
  if (page.blocked_for_googlebot()) {
    return {.why_unknown = "robots.txt closes the URL to Googlebot",
            .first_unknown = Flaw::kNotRedirected};
  }
  if (FinalAnswerOf(page).is_inconclusive() || (status / 100 != 2 && status / 100 != 4)) {
    return Unknown(Flaw::kNotRedirected, page);
  }
  return {Flaw::kNotRedirected, absl::StrCat("This URL answers ", status,
                                             ", and should redirect to ", page.seen.mapped_url())};
}

RowVerdict JudgeMissedTarget(const AuditedPage& page) {
  const v1::PageObservation& seen = page.seen;
  // A hop that was refused or never made might have led on.
  if (FinalAnswerOf(page).is_inconclusive() && !Loops(seen) && !seen.no_such_host()) {
    return Unknown(Flaw::kHomePage, page);
  }
  if (!Loops(seen) && IsHomeUrl(page.url())) {
    return {Flaw::kHomePage,
            absl::StrCat("This URL redirects to a home page, not to ", seen.mapped_url())};
  }
  return {Flaw::kWrongTarget,
          absl::StrCat("This URL redirects ", Loops(seen) ? "without end" : "to " + page.url(),
                       ", not to ", seen.mapped_url())};
}

// `hops` of the chain come before the new URL.
RowVerdict JudgeReachedTarget(const AuditedPage& page, int hops) {
  const v1::PageObservation& seen = page.seen;
  const FinalAnswer answer = FinalAnswerOf(page);
  std::string problem = WhyBroken(answer, Loops(seen));
  if (problem.empty() && answer.status == 200 && !answer.challenged && answer.noindex)
    problem = "is noindex";
  if (!problem.empty()) {
    return {Flaw::kUnusable, absl::StrCat("This URL leads to ", page.url(), ", which ", problem)};
  }
  RowVerdict verdict;
  if (answer.is_inconclusive() || answer.status >= 400 || seen.has_parse_error()) {
    verdict = Unknown(Flaw::kUnusable, page);
  } else if (seen.render_status() == v1::RENDER_STATUS_FAILED) {
    verdict = {.why_unknown = kRenderFailedReason, .first_unknown = Flaw::kUnusable};
  }
  for (int i = 0; i < hops && verdict.flaw == Flaw::kNone; ++i) {
    const v1::RedirectHop& hop = seen.redirect_chain(i);
    if (hop.status_code() == 301 || hop.status_code() == 308) continue;
    verdict.flaw = Flaw::kTemporary;
    verdict.message = absl::StrCat("The way to ", seen.mapped_url(), " has a temporary redirect (",
                                   hop.status_code(), ")");
  }
  return verdict;
}

RowVerdict JudgeRow(const AuditedPage& page) {
  const v1::PageObservation& seen = page.seen;
  const auto& chain = seen.redirect_chain();
  const auto mapped = std::ranges::find_if(
      chain, [&](const v1::RedirectHop& hop) { return IsSameUrl(hop.url(), seen.mapped_url()); });
  if (mapped != chain.end() || IsSameUrl(page.url(), seen.mapped_url())) {
    return JudgeReachedTarget(page, static_cast<int>(mapped - chain.begin()));
  }
  return chain.empty() ? JudgeOwnAnswer(page) : JudgeMissedTarget(page);
}

template <Flaw kFlaw>
void ReportFlaw(const AuditedPage& page, Reporter& report) {
  if (!page.seen.has_mapped_url()) return;
  RowVerdict verdict = JudgeRow(page);
  if (verdict.flaw == kFlaw) {
    Fault fault = ChainFault(page.seen, std::move(verdict.message));
    fault.evidence["expected"] = page.seen.mapped_url();
    fault.cause_urls = {page.url()};
    return report.Fail(std::move(fault));
  }
  // Once the chain has reached the new URL, its hops are known even if its end is not.
  const bool is_unknown = verdict.first_unknown == Flaw::kUnusable ? kFlaw == Flaw::kUnusable
                                                                   : kFlaw >= verdict.first_unknown;
  if (!verdict.why_unknown.empty() && is_unknown) report.NotEvaluated(verdict.why_unknown);
}

}  // namespace

MapVerdict JudgeMappedUrl(const AuditedPage& page) {
  RowVerdict verdict = JudgeRow(page);
  return {.fault = std::move(verdict.message), .why_unknown = std::string(verdict.why_unknown)};
}

bool FailsRedirectMap(const AuditedPage& page) {
  return page.seen.has_mapped_url() && JudgeRow(page).flaw != Flaw::kNone;
}

std::vector<Check> RedirectMapChecks() {
  return {
      {.id = "redirect-map-not-redirected",
       .severity = kError,
       .needs = kRedirectMap,
       .reports = Cause::kUnusableUrl,
       .summary = "An old URL of the redirect map does not redirect",
       .why =
           "Its links, visitors and ranking never reach the new page. They end on an error, or on "
           "a copy that competes with it.",
       .fix = "Answer it with a 301 to its new URL.",
       .request = ReportFlaw<Flaw::kNotRedirected>},

      {.id = "redirect-map-home-page",
       .severity = kError,
       .needs = kRedirectMap,
       .summary = "An old URL redirects to a home page instead of its new URL",
       .why = "Search engines treat that as a missing page, and visitors have to search again.",
       .fix = "Add a rule for this URL, ahead of the one that catches all the rest.",
       .request = ReportFlaw<Flaw::kHomePage>},

      {.id = "redirect-map-wrong-target",
       .severity = kError,
       .needs = kRedirectMap,
       .summary = "An old URL redirects to another URL than the map says",
       .why = "Its visitors and its ranking go to a page that was not meant to have them.",
       .fix = "Correct the rule, or the row if the rule is right. A broader rule may be matching "
              "first.",
       .request = ReportFlaw<Flaw::kWrongTarget>},

      {.id = "redirect-map-target-unusable",
       .severity = kError,
       .needs = kRedirectMap,
       .reads_noindex = true,
       .follows = Cause::kUnusableUrl,
       .summary = "An old URL redirects as planned, and ends broken or noindex",
       .why = "The old page drops out of search results, and nothing takes its place.",
       .fix = "Publish the new page and let it be indexed, or map the old URL to another.",
       .request = ReportFlaw<Flaw::kUnusable>},

      {.id = "redirect-map-temporary",
       .severity = kWarning,
       .needs = kRedirectMap,
       .summary = "An old URL reaches its new URL by a temporary redirect",
       .why = "Search engines may go on listing the old URL, and hand its ranking over late.",
       .fix = "Use 301 or 308 for every hop.",
       .request = ReportFlaw<Flaw::kTemporary>},
  };
}

}  // namespace parallax::auditor
