#include "auditor/engine/conditions.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "runtime/facts/fetch_error.h"
#include "web/http/media_type.h"

namespace parallax::auditor {
namespace {

bool Unless(absl::string_view reason, Reporter& report) {
  if (!reason.empty()) report.NotEvaluated(reason);
  return reason.empty();
}

// A page that is closed to Googlebot needs no verdict on its content.
absl::string_view WhyUnread(const AuditedPage& page) {
  const v1::PageObservation& seen = page.seen;
  if (!page.WhyInconclusive().empty()) return page.WhyInconclusive();
  if (seen.status_code() >= 500) return kServerFailed;
  if (!seen.has_fetch_error() || page.blocked_for_googlebot()) return "";
  const v1::FetchErrorKind kind = seen.fetch_error_kind();
  return runtime::IsNetworkFailure(kind) ? kNoAnswer : WhyNotFetched(kind);
}

}  // namespace

bool IsNotRefused(const AuditedPage& page, Reporter& report) {
  const bool is_refusal = page.seen.bot_challenge() || page.seen.status_code() == 429;
  return !is_refusal || Unless(page.WhyInconclusive(), report);
}

bool IsLivePage(const AuditedPage& page, Reporter& report) {
  return Unless(WhyUnread(page), report) && page.seen.status_code() == 200;
}

absl::string_view WhyUnrendered(const AuditedPage& page) {
  if (page.seen.render_status() != v1::RENDER_STATUS_SAMPLED_OUT) return kRenderingWasOff;
  return "--render sample left the page out";
}

bool IsLiveHtml(const AuditedPage& page, Reporter& report) {
  return IsLivePage(page, report) && page.is_html();
}

bool IsContentPage(const AuditedPage& page, Reporter& report) {
  return IsLiveHtml(page, report) && page.indexable() && !page.redirects_in_browser();
}

bool IsListComplete(const AuditedPage& page, absl::string_view list, Reporter& report) {
  if (!page.WasCut(list)) return true;
  report.NotEvaluated("the page was too large to record in full");
  return false;
}

bool HasNoFailedRender(const AuditedPage& page, Reporter& report) {
  if (page.seen.render_facts().navigated_away()) return Unless("the page navigated away", report);
  return page.seen.render_status() != v1::RENDER_STATUS_FAILED ||
         Unless(kRenderFailedReason, report);
}

bool CanProveAbsence(const AuditedPage& page, Reporter& report) {
  if (!HasNoFailedRender(page, report)) return false;
  if (page.is_unrendered_shell()) return Unless(WhyUnrendered(page), report);
  if (page.seen.truncated()) return Unless("the page was too large to record in full", report);
  return IsListComplete(page, "Pass", report);
}

bool TriedNoWebSocket(const AuditedPage& page, Reporter& report) {
  return !page.seen.render_facts().tried_websocket() || Unless(kTriedWebSocket, report);
}

absl::string_view WhyNotFetched(v1::FetchErrorKind kind) {
  if (kind == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS) return "robots.txt forbade the request";
  if (kind == v1::FETCH_ERROR_KIND_ROBOTS_UNREACHABLE)
    return "the host or its robots.txt could not be reached";
  if (kind == v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS) return "the address is not public";
  return "Parallax could not make the request";
}

bool IsPageInsteadOfFile(absl::string_view content_type, absl::string_view body) {
  const absl::string_view text =
      absl::StripLeadingAsciiWhitespace(absl::StripPrefix(body, "\uFEFF"));
  return web::LooksLikeHtml(body) ||
         (web::IsHtml(content_type, body) && absl::StartsWith(text, "<"));
}

}  // namespace parallax::auditor
