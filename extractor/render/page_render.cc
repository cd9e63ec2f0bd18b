#include "extractor/render/page_render.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/status_macros.h"
#include "extractor/render/browser/devtools.h"
#include "extractor/render/page_requests.h"
#include "extractor/render/page_script.h"
#include "extractor/render/resource_rules.h"
#include "extractor/render/script_exceptions.h"
#include "extractor/render/settle_schedule.h"

namespace parallax::extractor {
namespace {

constexpr absl::Duration kDefaultTimeout = absl::Seconds(20);
constexpr size_t kMaxDomBytes = size_t{32} << 20;
// A page that always has a task ready still sees time pass, after this many of them.
constexpr int kMaxTasksPerInstant = 1000;

// Shares of the render timeout: how long one request may be a long poll, and when to stop waiting
// for any that is not essential.
constexpr double kPatienceShare = 0.3;
constexpr double kHurryShare = 0.7;

// The real time after which a frame that has not come gets some virtual time, and how often.
constexpr absl::Duration kFrameWait = absl::Milliseconds(100);
constexpr int kMaxNudges = 20;

absl::Duration TimeoutOf(const internal::Policy& policy) {
  const absl::Duration timeout = base::FromProto(policy.options().render_timeout());
  return timeout > absl::ZeroDuration() ? timeout : kDefaultTimeout;
}

std::string WithoutFragment(const std::string& url) { return url.substr(0, url.find('#')); }

// The URL without what scripts tidy up on a page that stays the same: its query and a last slash.
absl::string_view PathRoute(absl::string_view url) {
  return absl::StripSuffix(url.substr(0, url.find('?')), "/");
}

class PageRender {
 public:
  PageRender(Tab& tab, runtime::ResourceLoader& loader, const RenderRequest& page)
      : session_(tab.session()),
        main_frame_(tab.main_frame()),
        page_(page),
        timeout_(TimeoutOf(page.policy)),
        requests_(session_, loader, page, timeout_ * kPatienceShare) {}

  absl::StatusOr<RenderedPage> Run() {
    const absl::Time start = absl::Now();
    RETURN_IF_ERROR(Navigate());
    RETURN_IF_ERROR(Settle());
    ASSIGN_OR_RETURN(result_.dom, ReadDom());
    // An app's router has moved on to another page, with no request for it.
    if (PathRoute(current_url_) != PathRoute(first_url_)) result_.facts.set_navigated_away(true);
    result_.elapsed = absl::Now() - start;
    exceptions_.AddTo(result_.facts);
    result_.facts.mutable_resources()->Add(requests_.notable().begin(), requests_.notable().end());
    const bool contained = !escaped_ && !requests_.framed_other_origin() &&
                           !requests_.left_open() && !requests_.awaited();
    return RenderedPage{.result = std::move(result_), .tab_can_be_cleared = contained};
  }

 private:
  absl::Status Navigate() {
    ASSIGN_OR_RETURN(const Json outcome, Call("Page.navigate", {{"url", page_.url}}));
    if (const std::string& error = TextOf(outcome, "errorText"); !error.empty()) {
      return absl::InternalError(absl::StrCat("the browser refused the page: ", error));
    }
    return RunUntil([this] { return committed_; });
  }

  absl::Status Settle() {
    SettleSchedule schedule;
    RoundOutcome last_round;
    while (const std::optional<absl::Duration> budget = schedule.Next(last_round)) {
      const int requests_before = requests_.count();
      RETURN_IF_ERROR(Spend(*budget));
      if (result_.facts.navigated_away()) break;
      ASSIGN_OR_RETURN(const int flags, Probe());
      RETURN_IF_ERROR(RunUntil([this] { return !requests_.awaited(); }));
      if ((flags & kPageHasWorkers) != 0) escaped_ = true;
      last_round = {.was_active = (flags & kPageWasActive) != 0,
                    .requested = requests_.count() > requests_before,
                    .awaits_worker = (flags & kPageAwaitsWorker) != 0,
                    .free_running = requests_.left_open()};
    }
    return absl::OkStatus();
  }

  // Lets `budget` of virtual time pass. The clock stops while a request is under way, so one that
  // is left open would stop it for good.
  absl::Status Spend(absl::Duration budget) {
    budget_expired_ = false;
    const bool free_running = requests_.left_open();
    session_.Send("Emulation.setVirtualTimePolicy",
                  {{"policy", free_running ? "advance" : "pauseIfNetworkFetchesPending"},
                   {"budget", absl::ToDoubleMilliseconds(budget)},
                   {"maxVirtualTimeTaskStarvationCount", kMaxTasksPerInstant}});
    if (!free_running) {
      RETURN_IF_ERROR(RunUntil(
          [this] { return budget_expired_ || (requests_.left_open() && !requests_.awaited()); }));
      if (budget_expired_) return absl::OkStatus();
      session_.Send(
          "Emulation.setVirtualTimePolicy",
          {{"policy", "advance"}, {"maxVirtualTimeTaskStarvationCount", kMaxTasksPerInstant}});
    }
    return RunUntil([this] { return budget_expired_; });
  }

  // Gives the page a frame if it needs one, and returns the flags of page_script.h.
  absl::StatusOr<int> Probe() {
    if (frameless_) return 0;
    Ask("Runtime.evaluate",
        {{"expression", requests_.left_open() ? "__parallax(true)" : "__parallax(false)"},
         {"awaitPromise", true},
         {"silent", true}});
    // A frame can itself be waiting for the clock, and some documents get none at all.
    for (int nudges = 0; !reply_ && nudges < kMaxNudges; ++nudges) {
      RETURN_IF_ERROR(RunUntil([this] { return reply_.has_value(); }, absl::Now() + kFrameWait));
      if (!reply_) RETURN_IF_ERROR(Spend(kFrameInterval));
    }
    frameless_ = !reply_;
    return reply_ ? NumberOf(Member(Member(*reply_, "result"), "result"), "value") : 0;
  }

  absl::StatusOr<std::string> ReadDom() {
    ASSIGN_OR_RETURN(const Json document, Call("Runtime.evaluate", {{"expression", "document"}}));
    ASSIGN_OR_RETURN(
        const Json serialised,
        Call("DOM.getOuterHTML", {{"objectId", TextOf(Member(document, "result"), "objectId")},
                                  {"includeShadowDOM", true}}));
    const std::string& html = TextOf(serialised, "outerHTML");
    if (html.size() > kMaxDomBytes) {
      return absl::ResourceExhaustedError("the rendered DOM is larger than 32 MiB");
    }
    return html;
  }

  // Sends a command whose reply will be `reply_`.
  void Ask(absl::string_view method, Json params) {
    reply_.reset();
    asked_ = session_.Send(method, std::move(params));
  }

  absl::StatusOr<Json> Call(absl::string_view method, Json params) {
    Ask(method, std::move(params));
    RETURN_IF_ERROR(RunUntil([this] { return reply_.has_value(); }));
    return ResultOf(std::move(reply_).value_or(nullptr));
  }

  // Serves the page until `done` or `give_up`. Fails when the render's time is up, which does not
  // run while a request waits for our own limits.
  absl::Status RunUntil(absl::FunctionRef<bool()> done,
                        absl::Time give_up = absl::InfiniteFuture()) {
    for (absl::Time now = absl::Now(); !done() && now < give_up;) {
      if (charged_ >= timeout_) {
        return absl::DeadlineExceededError(absl::StrCat("timeout: the page did not settle within ",
                                                        absl::FormatDuration(timeout_)));
      }
      const bool charging = !requests_.queued();
      const absl::Duration hurry_at = timeout_ * kHurryShare;
      const absl::Duration left = (charged_ < hurry_at ? hurry_at : timeout_) - charged_;
      absl::StatusOr<Json> message =
          session_.Next(std::min({now + left, give_up, requests_.next_due()}));
      if (message.ok()) {
        RETURN_IF_ERROR(OnMessage(*std::move(message)));
      } else if (!absl::IsDeadlineExceeded(message.status())) {
        return message.status();
      }
      const absl::Time before = std::exchange(now, absl::Now());
      if (charging) charged_ += now - before;
      if (charged_ >= hurry_at) requests_.WaitOnlyForEssentials();
      RETURN_IF_ERROR(requests_.Advance(now));
    }
    return absl::OkStatus();
  }

  absl::Status OnMessage(Json message) {
    if (const int id = NumberOf(message, "id"); id != 0) {
      if (id == asked_) reply_ = std::move(message);
      return absl::OkStatus();
    }
    const std::string& event = TextOf(message, "method");
    if (event == "Inspector.targetCrashed" || event == "Inspector.detached") {
      return absl::InternalError("the page crashed its tab");
    }
    OnEvent(event, Member(message, "params"));
    return absl::OkStatus();
  }

  void OnEvent(const std::string& event, const Json& params) {
    const bool in_main_frame = TextOf(params, "frameId") == main_frame_;
    if (event == "Fetch.requestPaused") {
      if (in_main_frame && TextOf(params, "resourceType") == "Document") return OnDocument(params);
      requests_.OnPaused(params);
    } else if (event == "Emulation.virtualTimeBudgetExpired") {
      budget_expired_ = true;
    } else if (event == "Page.frameNavigated") {
      const Json& frame = Member(params, "frame");
      if (TextOf(frame, "id") == main_frame_) OnCommit(TextOf(frame, "url"));
    } else if (event == "Page.navigatedWithinDocument" && in_main_frame && committed_) {
      current_url_ = WithoutFragment(TextOf(params, "url"));
    } else if (event == "Page.domContentEventFired") {
      parsed_ = committed_;
    } else if (event == "Page.javascriptDialogOpening") {
      session_.Send("Page.handleJavaScriptDialog", {{"accept", true}});
    } else if (event == "Page.windowOpen") {
      escaped_ = true;
    } else if (event == "Runtime.exceptionThrown" && committed_) {
      exceptions_.OnThrown(params);
    } else if (event == "Runtime.exceptionRevoked") {
      exceptions_.OnRevoked(params);
    } else if (event == "Audits.issueAdded" && committed_) {
      requests_.OnMixedContent(
          Member(Member(Member(params, "issue"), "details"), "mixedContentIssueDetails"));
    }
  }

  // The main frame's first document is the page. Any other is an attempt to leave it.
  void OnDocument(const Json& paused) {
    const std::string& id = TextOf(paused, "requestId");
    const std::string& url = TextOf(Member(paused, "request"), "url");
    if (first_url_.empty()) {
      first_url_ = current_url_ = url;
      return FulfillRequest(session_, id, 200, DocumentHeaders(page_.headers, page_.encoding),
                            page_.body);
    }
    AbortRequest(session_, id);
    const bool reload = url == first_url_ || url == current_url_;
    if (!reload && !result_.navigation) result_.navigation = url;
    // Even a reload stops the parser.
    if (!reload || !parsed_) result_.facts.set_navigated_away(true);
  }

  void OnCommit(const std::string& url) {
    // An event of the blank page that cleared the tab can come after the request for this one.
    if (!committed_ && url == "about:blank") return;
    // A second document came with no request that could be refused, as about:blank does.
    if (std::exchange(committed_, true)) {
      result_.facts.set_navigated_away(true);
      escaped_ = true;
    }
  }

  DevToolsSession& session_;
  const std::string& main_frame_;
  const RenderRequest& page_;
  const absl::Duration timeout_;
  PageRequests requests_;
  ScriptExceptions exceptions_;
  RenderResult result_;
  absl::Duration charged_;

  int asked_ = 0;
  std::optional<Json> reply_;

  // The page's URL as the browser spells it, before and after any history.pushState.
  std::string first_url_;
  std::string current_url_;
  bool committed_ = false;
  bool parsed_ = false;
  bool budget_expired_ = false;
  bool frameless_ = false;
  // Something ran outside the document, where clearing the tab may not reach.
  bool escaped_ = false;
};

}  // namespace

absl::StatusOr<RenderedPage> RenderPage(Tab& tab, runtime::ResourceLoader& loader,
                                        const RenderRequest& page) {
  return PageRender(tab, loader, page).Run();
}

}  // namespace parallax::extractor
