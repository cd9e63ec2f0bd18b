#include "auditor/checks/parity/render.h"

#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/normal_forms/text.h"
#include "runtime/facts/page_resources.h"
#include "web/url/meaning/analytics.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::auditor {
namespace {

bool IsFirstParty(const AuditedPage& page, const web::Url& url) {
  return web::RegistrableDomain(url.href()) == web::RegistrableDomain(page.url());
}

// Why a failed render is not the page's own fault; "" if it is.
absl::string_view WhyExcused(v1::RenderFailure failure) {
  switch (failure) {
    case v1::RENDER_FAILURE_RATE_LIMITED:
      return "the server answered 429";
    case v1::RENDER_FAILURE_OWN_LIMITS:
      return "a request was lost to Parallax's own limits";
    case v1::RENDER_FAILURE_BOT_CHALLENGE:
      return "a bot challenge stood in for a script or its data";
    case v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE:
      return "a script or data request failed";
    case v1::RENDER_FAILURE_HEADERS_WITHHELD:
      return "a POST needs --post-with-headers";
    default:
      return "";
  }
}

void RenderFailed(const AuditedPage& page, Reporter& report) {
  if (page.seen.render_status() != v1::RENDER_STATUS_FAILED) return;
  if (const absl::string_view reason = WhyExcused(page.seen.render_facts().failure());
      !reason.empty()) {
    return report.NotEvaluated(reason);
  }
  // The errors before the last are the exceptions that happened to be thrown in time.
  const auto& errors = page.seen.render_errors();
  report.Differs(absl::StrCat(page.raw.facts.word_count(), " words"),
                 errors.empty() ? "" : *errors.rbegin());
}

// Whether a status is the refusal that failed the render, which Googlebot need not meet.
bool IsRefusalOfUs(int status, v1::RenderFailure failure) {
  if (status == 401 || status == 403) {
    return failure == v1::RENDER_FAILURE_BOT_CHALLENGE ||
           failure == v1::RENDER_FAILURE_HEADERS_WITHHELD;
  }
  return status == 429 || (status == 503 && failure == v1::RENDER_FAILURE_BOT_CHALLENGE);
}

// Why Googlebot would have to render without a resource; "" if it would not, or need not care.
std::string WhyUnavailable(const AuditedPage& page, const v1::Resource& resource) {
  const v1::ResourceKind kind = resource.kind();
  if (kind != v1::RESOURCE_KIND_SCRIPT && kind != v1::RESOURCE_KIND_STYLESHEET &&
      kind != v1::RESOURCE_KIND_DATA) {
    return "";
  }
  const absl::StatusOr<web::Url> url = web::Url::Parse(resource.url());
  if (!url.ok() || web::IsAnalyticsOrAdvert(url->href())) return "";
  const v1::FetchErrorKind error = resource.fetch_error_kind();
  // These are Parallax's own refusals and faults.
  if (error == v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS || error == v1::FETCH_ERROR_KIND_INTERNAL)
    return "";
  if (resource.blocked_for_googlebot()) return "disallowed for Googlebot";
  if (!IsFirstParty(page, *url) || error == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS ||
      error == v1::FETCH_ERROR_KIND_TIMEOUT) {
    return "";
  }
  if (resource.has_fetch_error()) return WithoutTimings(resource.fetch_error());
  const int status = resource.status_code();
  if (status < 400 || IsRefusalOfUs(status, page.seen.render_facts().failure())) return "";
  // `script-broken` and `stylesheet-broken` report these once, for all their pages.
  if ((status == 404 || status == 410) && runtime::IsFailedCode(resource, page.seen)) return "";
  // A page may ask who is logged in, and expects a 401 for a visitor who is not.
  if (status == 401 && kind == v1::RESOURCE_KIND_DATA) return "";
  return absl::StrCat("status ", status);
}

void ResourceUnavailable(const AuditedPage& page, Reporter& report) {
  std::set<std::string> lines;
  Fault fault;
  for (const v1::Resource& resource : page.seen.render_facts().resources()) {
    const std::string why = WhyUnavailable(page, resource);
    if (why.empty()) continue;
    lines.insert(absl::StrCat(resource.url(), " (", why, ")"));
    fault.related_urls.push_back(resource.url());
    fault.cause_urls.push_back(resource.url());
    fault.is_independent |= !runtime::IsFailedCode(resource, page.seen);
  }
  // The requests of a page that navigated away may be the next page's.
  if (lines.empty() || page.seen.render_facts().navigated_away()) {
    HasNoFailedRender(page, report);
  } else {
    report.Differs("", absl::StrJoin(lines, ", "), std::move(fault));
  }
}

void JsException(const AuditedPage& page, Reporter& report) {
  std::set<std::string> messages;
  Fault fault;
  for (const v1::ScriptException& exception : page.seen.render_facts().exceptions()) {
    const absl::StatusOr<web::Url> script = web::Url::Parse(exception.script_url());
    if (!script.ok()) continue;
    const bool is_inline = IsSameUrl(script->href(), page.url());
    if (!is_inline && (!IsFirstParty(page, *script) || web::IsAnalyticsOrAdvert(script->href()))) {
      continue;
    }
    messages.insert(exception.message());
    if (!is_inline) fault.related_urls.push_back(script->href());
  }
  if (!messages.empty()) report.Differs("", absl::StrJoin(messages, "; "), std::move(fault));
}

}  // namespace

std::vector<Check> RenderChecks() {
  return {
      {.id = "render-failed",
       .severity = kWarning,
       .needs = kRenderAttempt,
       .summary = "The page could not be rendered",
       .why = "A page that hangs or crashes this browser may do the same to a search engine's, "
              "which is then left with the bare HTML.",
       .fix = "Open the page with a profiler, and look for endless loops and requests that never "
              "finish. If it is only slow, raise --render-timeout.",
       .page = RenderFailed},

      {.id = "render-resource-unavailable",
       .severity = kWarning,
       .needs = kRenderAttempt,
       .follows = Cause::kUnusableUrl,
       .summary = "A script, stylesheet or data request fails or is closed to Googlebot",
       .why = "Google renders without it, and indexes whatever is left of the page.",
       .fix = "Allow the resource in robots.txt, repair its URL, or stop loading it.",
       .page = ResourceUnavailable},

      {.id = "render-js-exception",
       .severity = kNotice,
       .needs = kRendered,
       .summary = "The site's own code throws an uncaught exception",
       .why = "The script stops there, so content or tags that it would have added may be missing.",
       .fix = "Reproduce it in a private window, as crawlers have no cookies or stored data, and "
              "handle the error.",
       .page = JsException},
  };
}

}  // namespace parallax::auditor
