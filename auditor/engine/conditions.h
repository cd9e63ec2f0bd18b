#ifndef PARALLAX_AUDITOR_ENGINE_CONDITIONS_H_
#define PARALLAX_AUDITOR_ENGINE_CONDITIONS_H_

#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/reporter.h"

namespace parallax::auditor {

// Reasons for "not evaluated" that page rules and site rules share.
inline constexpr absl::string_view kRenderFailedReason = "the render failed";
inline constexpr absl::string_view kRenderingWasOff = "rendering was off";

// The reason to give for a page that can run a script, and was not sent to be rendered.
absl::string_view WhyUnrendered(const AuditedPage& page);
inline constexpr absl::string_view kNoAnswer = "the server gave no answer";
inline constexpr absl::string_view kServerFailed = "the server answered 5xx";
inline constexpr absl::string_view kTriedWebSocket =
    "the page tried a WebSocket, which a render does not open";

// Conditions on one response, for `Check::when` and for use inside rules. Each is false where the
// rule does not apply. It is also false where the response cannot show that, and then reports the
// check as not evaluated.

// The response is the site's answer: not a 429 or a bot challenge.
bool IsNotRefused(const AuditedPage& page, Reporter& report);
// It is also a 200, and was parsed if it is HTML. No answer, or a 5xx, cannot show that.
bool IsLivePage(const AuditedPage& page, Reporter& report);
bool IsLiveHtml(const AuditedPage& page, Reporter& report);
// It is also indexable, and does not just send its visitors elsewhere.
bool IsContentPage(const AuditedPage& page, Reporter& report);

// The list with this JSON name was recorded in full.
bool IsListComplete(const AuditedPage& page, absl::string_view list, Reporter& report);

// No render failed or navigated away, so `shown()` is the final state of the page.
bool HasNoFailedRender(const AuditedPage& page, Reporter& report);
// Something missing from the passes is missing from the page: it was recorded in full, no render
// failed, and it is not a shell whose scripts were never run.
bool CanProveAbsence(const AuditedPage& page, Reporter& report);

// Text or links that the rendered page lacks were not due to come over a WebSocket.
bool TriedNoWebSocket(const AuditedPage& page, Reporter& report);

// A fetch error that is no network failure, as a reason for "not evaluated".
absl::string_view WhyNotFetched(v1::FetchErrorKind kind);

// Whether a body that should be a text file is an HTML page. Its type alone does not decide.
bool IsPageInsteadOfFile(absl::string_view content_type, absl::string_view body);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_CONDITIONS_H_
