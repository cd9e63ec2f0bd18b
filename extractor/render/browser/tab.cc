#include "extractor/render/browser/tab.h"

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "extractor/render/page_requests.h"
#include "extractor/render/page_script.h"
#include "extractor/render/scope_script.h"

namespace parallax::extractor {
namespace {

constexpr absl::Duration kStartTimeout = absl::Seconds(60);
constexpr absl::Duration kAnswerTimeout = absl::Seconds(15);
// A tab's process gathers garbage, and its clock gains some seconds with each page.
constexpr int kPagesPerTab = 100;

constexpr int kViewportWidth = 412;
constexpr int kViewportHeight = 12'000;
// The page is laid out in the viewport, but painted only within a window of this size.
constexpr int kWindowSize = 100;

std::string OwnerOf(const internal::Policy& policy) {
  return absl::StrCat(policy.project_id(), "\n", policy.crawl_id(), "\n", policy.user_agent());
}

Json HoldNewWorkers() {
  const Json workers = {{"type", "worker"}};
  return {{"autoAttach", true},
          {"waitForDebuggerOnStart", true},
          {"flatten", true},
          {"filter", Json::array({workers})}};
}

// Stands among the commands to await for the arrival of the blank page.
constexpr int kBlankPage = -2;

bool IsBlankPage(const Json& frame) {
  return TextOf(frame, "url") == "about:blank" && TextOf(frame, "parentId").empty();
}

// Waits until all of `commands` have succeeded, and returns the last result to arrive. What a
// departing page still asks for is refused.
absl::StatusOr<Json> Await(DevToolsSession& session, std::vector<int> commands,
                           absl::Duration timeout = kAnswerTimeout) {
  const absl::Time deadline = absl::Now() + timeout;
  while (true) {
    ASSIGN_OR_RETURN(Json message, session.Next(deadline));
    const std::string& event = TextOf(message, "method");
    if (event == "Fetch.requestPaused") {
      AbortRequest(session, TextOf(Member(message, "params"), "requestId"));
    } else if (event == "Page.javascriptDialogOpening") {
      session.Send("Page.handleJavaScriptDialog", {{"accept", true}});
    } else if (event == "Inspector.targetCrashed") {
      return absl::InternalError("the tab crashed");
    } else if (event == "Page.frameNavigated") {
      if (IsBlankPage(Member(Member(message, "params"), "frame"))) std::erase(commands, kBlankPage);
      if (commands.empty()) return Json();
    } else if (std::erase(commands, NumberOf(message, "id")) > 0) {
      absl::StatusOr<Json> result = ResultOf(std::move(message));
      if (!result.ok() || commands.empty()) return result;
    }
  }
}

}  // namespace

Tab::Tab(std::shared_ptr<Browser> browser, const internal::Policy& policy)
    : browser_(std::move(browser)), session_(browser_->connection), owner_(OwnerOf(policy)) {}

absl::StatusOr<std::unique_ptr<Tab>> Tab::Open(std::shared_ptr<Browser> browser,
                                               const internal::Policy& policy) {
  std::unique_ptr<Tab> tab(new Tab(std::move(browser), policy));
  RETURN_IF_ERROR(tab->Create());
  RETURN_IF_ERROR(tab->Configure(policy.user_agent()));
  return tab;
}

Tab::~Tab() {
  if (context_.empty()) return;
  AskBrowser("Target.disposeBrowserContext", {{"browserContextId", context_}}).IgnoreError();
}

absl::StatusOr<Json> Tab::AskBrowser(absl::string_view method, Json params) {
  DevToolsConnection& connection = browser_->connection;
  DevToolsSession session(connection);
  absl::StatusOr<Json> result = Await(session, {session.Send(method, std::move(params))},
                                      connection.answered() ? kAnswerTimeout : kStartTimeout);
  if (absl::IsDeadlineExceeded(result.status())) connection.Close();
  return result;
}

absl::Status Tab::Create() {
  ASSIGN_OR_RETURN(const Json context, AskBrowser("Target.createBrowserContext", {}));
  context_ = TextOf(context, "browserContextId");
  RETURN_IF_ERROR(AskBrowser("Browser.setDownloadBehavior",
                             {{"behavior", "deny"}, {"browserContextId", context_}})
                      .status());
  ASSIGN_OR_RETURN(const Json target,
                   AskBrowser("Target.createTarget", {{"url", "about:blank"},
                                                      {"browserContextId", context_},
                                                      {"newWindow", true},
                                                      {"width", kWindowSize},
                                                      {"height", kWindowSize}}));
  target_ = TextOf(target, "targetId");
  ASSIGN_OR_RETURN(const Json attached,
                   AskBrowser("Target.attachToTarget", {{"targetId", target_}, {"flatten", true}}));
  session_.Attach(TextOf(attached, "sessionId"));
  return absl::OkStatus();
}

absl::Status Tab::Configure(const std::string& user_agent) {
  std::vector<int> commands;
  for (const char* domain : {"Inspector", "Page", "Runtime", "Audits", "Fetch"}) {
    commands.push_back(session_.Send(absl::StrCat(domain, ".enable"), {}));
  }
  commands.insert(
      commands.end(),
      {session_.Send("Emulation.setUserAgentOverride", {{"userAgent", user_agent}}),
       session_.Send("Emulation.setDeviceMetricsOverride", {{"width", kViewportWidth},
                                                            {"height", kViewportHeight},
                                                            {"screenWidth", kViewportWidth},
                                                            {"screenHeight", kViewportHeight},
                                                            {"deviceScaleFactor", 1},
                                                            {"mobile", true},
                                                            {"dontSetVisibleSize", true}}),
       // Only its events tell what a page takes from the tab's cache.
       session_.Send("Network.enable", {{"maxTotalBufferSize", 0}, {"maxResourceBufferSize", 0}}),
       session_.Send("Emulation.setTouchEmulationEnabled", {{"enabled", true}}),
       session_.Send("Emulation.setFocusEmulationEnabled", {{"enabled", true}}),
       session_.Send("Page.addScriptToEvaluateOnNewDocument", {{"source", PageScript()}}),
       session_.Send("Runtime.addBinding", {{"name", kWebSocketBinding}}),
       session_.Send("Target.setAutoAttach", HoldNewWorkers()),
       session_.Send("Emulation.setVirtualTimePolicy", {{"policy", "pause"}})});
  return Await(session_, std::move(commands), kStartTimeout).status();
}

void Tab::StartWorker(const std::string& session_id, absl::string_view seed) {
  session_.Listen(session_id);
  session_.SendTo(session_id, "Target.setAutoAttach", HoldNewWorkers());
  session_.SendTo(session_id, "Runtime.addBinding", {{"name", kWebSocketBinding}});
  session_.SendTo(session_id, "Runtime.evaluate", {{"expression", ScopeScript(seed)}});
  session_.SendTo(session_id, "Runtime.runIfWaitingForDebugger", {});
}

bool Tab::CanRender(const Browser& browser, const internal::Policy& policy) const {
  return &browser == browser_.get() && pages_ < kPagesPerTab && owner_ == OwnerOf(policy);
}

absl::Status Tab::Clear(const std::string& origin) {
  ++pages_;
  // With scripts off, the page cannot store anything on its way out.
  const auto allow_scripts = [this](bool allow) {
    return session_.Send("Emulation.setScriptExecutionDisabled", {{"value", !allow}});
  };
  RETURN_IF_ERROR(Await(session_, {allow_scripts(false)}).status());
  // The answer to this command can come while the old page is still there.
  const int navigate = session_.Send("Page.navigate", {{"url", "about:blank"}});
  RETURN_IF_ERROR(Await(session_, {navigate, kBlankPage}).status());
  RETURN_IF_ERROR(Await(session_, {allow_scripts(true)}).status());
  return Await(session_, {session_.Send("Storage.clearDataForOrigin",
                                        {{"origin", origin}, {"storageTypes", "all"}}),
                          session_.Send("Network.clearBrowserCookies", {}),
                          session_.Send("Page.resetNavigationHistory", {})})
      .status();
}

}  // namespace parallax::extractor
