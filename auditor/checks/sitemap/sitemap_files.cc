#include "auditor/checks/sitemap/sitemap_files.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/gone_files.h"
#include "auditor/engine/reporter.h"
#include "auditor/normal_forms/text.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::auditor {
namespace {

void Unreadable(const internal::SitemapChunk& chunk, Reporter& report) {
  const internal::SitemapOutcome& outcome = chunk.outcome();
  const std::string error = WithoutTimings(outcome.fetch_error());
  if (IsWrongGuess(outcome)) return;
  const v1::FetchErrorKind kind = outcome.fetch_error_kind();
  if (runtime::IsNetworkFailure(kind) || kind == v1::FETCH_ERROR_KIND_REDIRECT_LOOP) {
    report.Fail({.message = absl::StrCat("The request for the sitemap fails (", error, ")"),
                 .evidence = {{"error", error}}});
  } else if (outcome.has_fetch_error()) {
    report.NotEvaluated(WhyNotFetched(kind));
  } else if (outcome.status_code() == 429) {
    report.NotEvaluated("the server answered 429");
  } else if (outcome.status_code() / 100 != 2) {
    report.Fail({.message = absl::StrCat("The sitemap answers ", outcome.status_code()),
                 .evidence = {{"status", absl::StrCat(outcome.status_code())}}});
  } else if (outcome.has_parse_error()) {
    report.Fail({.message = absl::StrCat("The sitemap cannot be read: ", outcome.parse_error()),
                 .evidence = {{"error", outcome.parse_error()}}});
  } else if (outcome.invalid_url_count() > 0) {
    report.Fail({.message = absl::StrCat(
                     "Entries without an absolute http(s) URL: ", outcome.invalid_url_count(),
                     " of ", outcome.entry_count()),
                 .evidence = {{"first", outcome.first_invalid_url()}}});
  }
}

void OverLimit(const internal::SitemapChunk& chunk, Reporter& report) {
  const internal::SitemapOutcome& outcome = chunk.outcome();
  if (IsWrongGuess(outcome)) return;
  const int status = outcome.status_code();
  if (status == 404 || status == 410) return report.NotEvaluated(kFileIsGone);
  if (status / 100 != 2) return report.NotEvaluated(kSitemapNotFetched);
  const bool too_many = static_cast<double>(outcome.entry_count()) > report.Limit("max_entries");
  if (!too_many && static_cast<double>(outcome.byte_count()) <= report.Limit("max_bytes")) return;
  // Reading stops at twice the limits, so the counts are lower bounds.
  report.Fail({.message = absl::StrCat("The sitemap has at least ",
                                       too_many ? outcome.entry_count() : outcome.byte_count(),
                                       too_many ? " entries" : " bytes"),
               .evidence = {{"entries", absl::StrCat(outcome.entry_count())},
                            {"bytes", absl::StrCat(outcome.byte_count())}}});
}

}  // namespace

std::vector<Check> SitemapFileChecks() {
  return {
      {.id = "sitemap-unreadable",
       .severity = kError,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps,
       .summary = "A sitemap cannot be fetched or parsed, or lists relative URLs",
       .why = "Search engines learn nothing from it of new, changed or unlinked pages.",
       .fix = "Serve well-formed XML with full URLs and \"&\" escaped, or take the file out of "
              "robots.txt and the sitemap index.",
       .sitemap = Unreadable},

      {.id = "sitemap-over-limit",
       .severity = kError,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps,
       .summary = "A sitemap has too many entries or bytes",
       .why = "Search engines may refuse a file of more than 50,000 entries or 50 MB uncompressed.",
       .fix = "Split it into several files, and list those in a sitemap index.",
       .thresholds = {{"max_entries", 50'000}, {"max_bytes", 50 * 1024 * 1024}},
       .sitemap = OverLimit},
  };
}

}  // namespace parallax::auditor
