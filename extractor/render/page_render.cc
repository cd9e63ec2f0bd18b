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
#include "base/text/utf8.h"
#include "extractor/render/browser/devtools.h"
#include "extractor/render/foreign_frames.h"
#include "extractor/render/incomplete_render.h"
#include "extractor/render/input_log.h"
#include "extractor/render/page_requests.h"
#include "extractor/render/page_script.h"
#include "extractor/render/resource_rules.h"
#include "extractor/render/script_exceptions.h"
#include "extractor/render/settle_schedule.h"
#include "web/url/comparison_key.h"
#include "web/url/userinfo.h"

namespace parallax::extractor {
namespace {

constexpr absl::Duration kDefaultTimeout = absl::Seconds(20);
constexpr size_t kMaxDomBytes = size_t{32} << 20;
// A page that always has a task ready still sees time pass, after this many of them.
constexpr int kMaxTasksPerInstant = 1000;

// A page that has waited for the network gets up to this share of the render timeout on top, so
// that it can use an answer that came at the last moment.
constexpr double kGraceShare = 0.5;
// How often, as a share of it, the requests are told how much time is used.
constexpr double kTickShare = 0.05;

// The real time after which a frame that has not come gets some virtual time, and how often.
constexpr absl::Duration kFrameWait = absl::Milliseconds(100);
constexpr int kMaxNudges = 20;

absl::Duration TimeoutOf(const internal::Policy& policy) {
  const absl::Duration timeout = base::FromProto(policy.options().render_timeout());
  return timeout > absl::ZeroDuration() ? timeout : kDefaultTimeout;
}

std::string WithoutFragment(const std::string& url) { return url.substr(0, url.find('#')); }

// The URL without what scripts tidy up on a page that stays the same: its query and a last slash.
std::string PathRoute(absl::string_view url) {
  return std::string(absl::StripSuffix(web::ComparisonKey(url.substr(0, url.find('?'))), "/"));
}

class PageRender {
 public:
  PageRender(Tab& tab, runtime::ResourceLoader& loader, const RenderRequest& page)
      : tab_(tab),
        session_(tab.session()),
        main_frame_(tab.main_frame()),
        page_(page),
        timeout_(TimeoutOf(page.policy)),
        inputs_(page.url, tab.cached_inputs()),
        requests_(session_, loader, page, timeout_, inputs_),
        foreign_frames_(page.url, main_frame_) {}

  absl::StatusOr<RenderedPage> Run() {
    const absl::Time start = absl::Now();
    absl::Status status = Navigate();
    if (status.ok()) status = Settle();
    if (status.ok()) status = ReadDom();
    const std::optional<Incomplete>& incomplete = requests_.incomplete();
    if (absl::IsUnavailable(status) || (!status.ok() && !incomplete)) return status;
    result_.elapsed = absl::Now() - start;
    result_.facts.mutable_resources()->Add(requests_.notable().begin(), requests_.notable().end());
    result_.loaded = requests_.loaded();
    if (incomplete) {
      result_.dom.reset();
      result_.failure = base::RepairUtf8(incomplete->cause);
      result_.facts.set_failure(incomplete->kind);
      return RenderedPage{.result = std::move(result_), .worth_retrying = !incomplete->is_final};
    }
    // An app's router has moved on to another page, with no request for it.
    if (PathRoute(current_url_) != PathRoute(first_url_)) NoteNavigation(current_url_);
    exceptions_.AddTo(result_.facts, requests_.refused_method());
    if (requests_.all_answered()) result_.inputs = inputs_.Finish();
    const bool contained =
        !escaped_ && !foreign_frames_.any() && !requests_.left_open() && !requests_.awaited();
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

  absl::Status ReadDom() {
    ASSIGN_OR_RETURN(const Json document, Call("Runtime.evaluate", {{"expression", "document"}}));
    ASSIGN_OR_RETURN(
        const Json serialised,
        Call("DOM.getOuterHTML", {{"objectId", TextOf(Member(document, "result"), "objectId")},
                                  {"includeShadowDOM", true}}));
    const std::string& html = TextOf(serialised, "outerHTML");
    if (html.size() > kMaxDomBytes) {
      return absl::ResourceExhaustedError("the rendered DOM is larger than 32 MiB");
    }
    result_.dom = html;
    return absl::OkStatus();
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
  // run while a request waits for our own limits, or when there is no point in going on.
  absl::Status RunUntil(absl::FunctionRef<bool()> done,
                        absl::Time give_up = absl::InfiniteFuture()) {
    for (absl::Time now = absl::Now(); !done() && now < give_up;) {
      const absl::Duration left = timeout_ + std::min(waited_, timeout_ * kGraceShare) - used_;
      if (left <= absl::ZeroDuration()) {
        requests_.TimeOut();
        return absl::DeadlineExceededError(absl::StrCat("timeout: the page did not settle within ",
                                                        absl::FormatDuration(timeout_)));
      }
      const bool charging = !requests_.queued();
      const bool waiting = requests_.awaited();
      absl::StatusOr<Json> message = session_.Next(
          std::min({now + left, now + timeout_ * kTickShare, give_up, requests_.next_due()}));
      if (message.ok()) {
        RETURN_IF_ERROR(OnMessage(*std::move(message)));
      } else if (!absl::IsDeadlineExceeded(message.status())) {
        return message.status();
      }
      const absl::Time before = std::exchange(now, absl::Now());
      if (charging) used_ += now - before;
      if (charging && waiting) waited_ += now - before;
      requests_.Advance(now, used_);
      // After an outage the render goes on, so that it lists every resource that fails.
      const std::optional<Incomplete>& incomplete = requests_.incomplete();
      if (incomplete && incomplete->kind != v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE) {
        return absl::AbortedError(incomplete->cause);
      }
    }
    return absl::OkStatus();
  }

  absl::Status OnMessage(Json message) {
    if (const int id = NumberOf(message, "id"); id != 0) {
      if (id == asked_) reply_ = std::move(message);
      return absl::OkStatus();
    }
    const std::string& event = TextOf(message, "method");
    const Json& params = Member(message, "params");
    if (event == "Target.attachedToTarget") {
      tab_.StartWorker(TextOf(params, "sessionId"), absl::StrCat(page_.url, " ", ++workers_));
      escaped_ = true;
    } else if (event == "Runtime.bindingCalled") {
      if (committed_) result_.facts.set_tried_websocket(true);
    } else if (TextOf(message, "sessionId") != session_.id()) {
      // Nothing else that a worker reports concerns the page.
      return absl::OkStatus();
    } else if (event == "Inspector.targetCrashed" || event == "Inspector.detached") {
      return absl::InternalError("the page crashed its tab");
    } else {
      OnEvent(event, params);
    }
    return absl::OkStatus();
  }

  void OnEvent(const std::string& event, const Json& params) {
    const bool in_main_frame = TextOf(params, "frameId") == main_frame_;
    if (event == "Fetch.requestPaused") {
      OnRequest(params);
    } else if (event == "Network.requestWillBeSent") {
      inputs_.OnWanted(web::WithoutUserinfo(TextOf(Member(params, "request"), "url")));
    } else if (event == "Page.frameAttached") {
      foreign_frames_.OnAttached(TextOf(params, "frameId"), TextOf(params, "parentFrameId"));
    } else if (event == "Emulation.virtualTimeBudgetExpired") {
      budget_expired_ = true;
    } else if (event == "Page.frameNavigated") {
      const Json& frame = Member(params, "frame");
      if (TextOf(frame, "id") == main_frame_) return OnCommit(TextOf(frame, "url"));
      foreign_frames_.OnDocument(TextOf(frame, "id"), TextOf(frame, "url"));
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

  void OnRequest(const Json& paused) {
    const std::string& frame = TextOf(paused, "frameId");
    const Json& request = Member(paused, "request");
    const bool is_document = TextOf(paused, "resourceType") == "Document";
    if (is_document && frame == main_frame_) return OnDocument(paused);
    requests_.OnPaused(paused,
                       foreign_frames_.Sent(frame, TextOf(Member(request, "headers"), "Referer")));
    if (is_document) foreign_frames_.OnDocument(frame, TextOf(request, "url"));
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
    if (!reload) NoteNavigation(url);
    // Even a reload stops the parser.
    if (!parsed_) result_.facts.set_navigated_away(true);
  }

  void NoteNavigation(const std::string& url) {
    result_.facts.set_navigated_away(true);
    // A page that has lost a request may only be on its way to an error page.
    if (result_.navigation || requests_.incomplete()) return;
    result_.navigation = web::WithoutUserinfo(url);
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

  Tab& tab_;
  DevToolsSession& session_;
  const std::string& main_frame_;
  const RenderRequest& page_;
  const absl::Duration timeout_;
  InputLog inputs_;
  PageRequests requests_;
  ForeignFrames foreign_frames_;
  ScriptExceptions exceptions_;
  RenderResult result_;
  // Of the render's time, and the part of that in which a request was awaited.
  absl::Duration used_;
  absl::Duration waited_;
  int workers_ = 0;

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
