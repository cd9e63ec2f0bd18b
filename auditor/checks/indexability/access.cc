#include "auditor/checks/indexability/access.h"

#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/checks/redirects/redirect_map.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/normal_forms/text.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/facts/fetch_error.h"
#include "web/robots/robots_txt.h"

namespace parallax::auditor {
namespace {

constexpr absl::string_view kCertificateRefused = "the certificate was refused";

void ClientError(const AuditedPage& page, Reporter& report) {
  const v1::PageObservation& seen = page.seen;
  if (seen.discovery() != v1::DISCOVERY_SEED || !seen.redirect_chain().empty() ||
      !IsNotRefused(page, report) || seen.status_code() / 100 != 4 || FailsRedirectMap(page)) {
    return;
  }
  report.Fail({.message = absl::StrCat("The seed answers ", seen.status_code()),
               .evidence = {{"status", absl::StrCat(seen.status_code())}}});
}

void ServerError(const AuditedPage& page, Reporter& report) {
  const v1::PageObservation& seen = page.seen;
  if (runtime::IsNetworkFailure(seen.fetch_error_kind())) {
    if (!EndsOnSite(seen)) return;
    if (seen.has_refused_certificate()) return report.NotEvaluated(kCertificateRefused);
    const std::string error = WithoutTimings(seen.fetch_error());
    report.Fail({.message = absl::StrCat("The request fails (", error, ")"),
                 .url = page.url(),
                 .evidence = {{"error", error}}});
  } else if (seen.has_fetch_error()) {
    if (seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_REDIRECT_LOOP) return;
    report.NotEvaluated(WhyNotFetched(seen.fetch_error_kind()));
  } else if (seen.status_code() / 100 == 5 && seen.redirect_chain().empty()) {
    Fault fault = {.message = absl::StrCat("The server answers ", seen.status_code()),
                   .evidence = {{"status", absl::StrCat(seen.status_code())}}};
    if (!seen.referrer_url().empty()) fault.evidence["foundOn"] = seen.referrer_url();
    report.Fail(std::move(fault));
  }
}

void RobotsTxtUnreachable(const internal::SiteFile& file, Reporter& report) {
  if (file.certificate().fault() != v1::CERTIFICATE_FAULT_UNSPECIFIED) {
    report.NotEvaluated(kCertificateRefused);
  } else if (runtime::IsNetworkFailure(file.fetch_error_kind())) {
    const std::string error = WithoutTimings(file.fetch_error());
    report.Fail({.message = absl::StrCat("The host cannot be reached (", error,
                                         "), so its robots.txt cannot be read"),
                 .evidence = {{"error", error}}});
  } else if (file.has_fetch_error()) {
    report.NotEvaluated(WhyNotFetched(file.fetch_error_kind()));
  } else if (file.status_code() == 429 || file.status_code() >= 500) {
    report.Fail({.message = absl::StrCat("robots.txt answers ", file.status_code()),
                 .evidence = {{"status", absl::StrCat(file.status_code())}}});
  }
}

void RobotsTxtInvalid(const internal::SiteFile& file, Reporter& report) {
  const auto fail = [&](const char* problem, const char* message) {
    report.Fail({.message = message, .variant = problem, .evidence = {{"problem", problem}}});
  };
  if (file.too_many_redirects()) {
    return fail("redirects", "robots.txt redirects more than 5 times, so it counts as absent");
  }
  if (file.has_fetch_error() || file.status_code() == 429 || file.status_code() >= 500) {
    return report.NotEvaluated("robots.txt could not be read");
  }
  if (file.status_code() / 100 != 2) return;
  if (IsPageInsteadOfFile(file.content_type(), file.body())) {
    return fail("html", "robots.txt is an HTML page");
  }
  if (file.truncated()) fail("size", "robots.txt is over 500 KiB, and the rest of it is ignored");
  const web::RobotsTxt robots(file.body());
  if (robots.has_rule_before_agent()) {
    fail("no user-agent", "Rules stand before the first User-agent line, and bind nobody");
  }
  if (robots.has_noindex_rule()) fail("noindex", "robots.txt has a Noindex rule, which is ignored");
}

void BlockedPage(const AuditedPage& page, Reporter& report) {
  if (page.seen.robots_txt_access_by_agent().empty()) {
    return report.NotEvaluated("robots.txt could not be read");
  }
  if (!page.blocked_for_googlebot()) return;
  const std::string rule(page.RuleFor("Googlebot"));
  report.Fail({.message = absl::StrCat("\"", rule, "\" keeps Googlebot from ",
                                       page.is_home() ? "the home page" : "this URL"),
               .severity = page.is_home() ? kError : kNotice,
               .evidence = {{"rule", rule}}});
}

const std::string& NoindexText(const AuditedPage& page) {
  return page.raw.robots.noindex ? page.raw.robots_text : page.rendered.robots_text;
}

void NoindexPage(const AuditedPage& page, Reporter& report) {
  // One that scripts take back is parity-noindex-removed's.
  if (!page.shown().robots.noindex) return;
  report.Fail({.message = page.is_home() ? "The home page says noindex" : "The page says noindex",
               .severity = page.is_home() ? kError : kNotice,
               .evidence = {{"robots", NoindexText(page)}}});
}

void NoindexHidden(const AuditedPage& page, Reporter& report) {
  if (!page.blocked_for_googlebot()) return;
  if (page.seen.has_fetch_error()) return report.NotEvaluated("the page was not fetched");
  if (!IsLivePage(page, report) || !page.noindex()) return;
  const std::string rule(page.RuleFor("Googlebot"));
  report.Fail({.message = absl::StrCat("\"", rule, "\" keeps Googlebot from reading the noindex"),
               .evidence = {{"robots", NoindexText(page)}, {"rule", rule}}});
}

void DirectiveInvalid(const AuditedPage& page, Reporter& report) {
  std::set<std::string> unknown;
  const AuditedPass* contradicting = nullptr;
  for (const AuditedPass* pass : {&page.shown(), &page.raw}) {
    unknown.insert(pass->robots.unknown.begin(), pass->robots.unknown.end());
    if (pass->robots.index && pass->robots.noindex) contradicting = pass;
  }
  if (!unknown.empty()) {
    const std::string rules = absl::StrJoin(unknown, ", ");
    report.Fail({.message = absl::StrCat("No search engine knows \"", rules, "\""),
                 .variant = "unknown",
                 .evidence = {{"unknown", rules}}});
  }
  if (contradicting != nullptr) {
    report.Fail({.message = "The page says both index and noindex, and noindex wins",
                 .variant = "contradiction",
                 .evidence = {{"robots", contradicting->robots_text}}});
  }
}

}  // namespace

std::vector<Check> AccessChecks() {
  return {
      {.id = "http-client-error",
       .severity = kError,
       .reports = Cause::kUnusableUrl,
       .summary = "A seed answers with a 4xx status",
       .why = "A URL that was named as part of the site gives crawlers nothing to index.",
       .fix = "Restore the page, redirect it to its successor, or correct the seed. For a site "
              "behind a password, pass --header.",
       .request = ClientError},

      {.id = "http-server-error",
       .severity = kError,
       .reports = Cause::kUnusableUrl,
       .summary = "A URL keeps answering 5xx, or not at all",
       .why = "Search engines slow down on a failing site, and in time drop the pages that fail.",
       .fix = "Find the request in the logs of the server and of any proxy in front of it. If it "
              "fails only under load, crawl with a lower --concurrency.",
       .when = IsNotRefused,
       .request = ServerError},

      {.id = "robots-txt-unreachable",
       .severity = kError,
       .scope = Scope::kSiteFile,
       .summary = "The connection fails, or robots.txt answers 429 or 5xx",
       .why = "A crawler that cannot learn the rules assumes that the whole host is closed.",
       .fix = "Bring the host up, with a valid certificate. Serve the file with 200, or answer 404 "
              "if there are no rules. Exempt it from rate limits.",
       .robots_txt = RobotsTxtUnreachable},

      {.id = "robots-txt-invalid",
       .severity = kWarning,
       .scope = Scope::kSiteFile,
       .summary = "Crawlers ignore some or all of robots.txt",
       .why = "What the ignored rules were meant to close is open.",
       .fix = "Serve plain text of at most 500 KiB, start each group with a User-agent line, and "
              "move noindex to a meta tag or a header.",
       .robots_txt = RobotsTxtInvalid},

      {.id = "robots-blocked-page",
       .severity = kNotice,
       .summary = "robots.txt closes a URL to Googlebot",
       .why = "Google cannot read the page or follow its links, though it may list the bare URL. "
              "The finding is an error for the home page.",
       .fix = "If the page should be found, narrow the Disallow rule or add an Allow for it.",
       .page = BlockedPage},

      {.id = "noindex-page",
       .severity = kNotice,
       .reads_noindex = true,
       .reports = Cause::kUnusableUrl,
       .summary = "The page says noindex",
       .why = "It will not appear in search results, whether or not that was the intention. The "
              "finding is an error for the home page.",
       .fix = "If it should appear, take noindex out of the robots tag and X-Robots-Tag header.",
       .when = IsLivePage,
       .page = NoindexPage},

      {.id = "noindex-hidden-by-robots",
       .severity = kWarning,
       .reads_noindex = true,
       .summary = "robots.txt hides the page's noindex from Googlebot",
       .why = "Google never fetches the page, so links to it can keep its URL in the results.",
       .fix = "Allow the page in robots.txt, at least until it has left the index.",
       .page = NoindexHidden},

      {.id = "robots-directive-invalid",
       .severity = kWarning,
       .summary = "A robots rule is unknown, or contradicts another",
       .why = "A misspelt rule does nothing, and of two that disagree the stricter one holds.",
       .fix = "Correct the spelling, and let only one template or plug-in write robots rules.",
       .when = IsLivePage,
       .page = DirectiveInvalid},
  };
}

}  // namespace parallax::auditor
