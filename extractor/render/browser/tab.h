#ifndef PARALLAX_EXTRACTOR_RENDER_BROWSER_TAB_H_
#define PARALLAX_EXTRACTOR_RENDER_BROWSER_TAB_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "extractor/render/browser/browser_provider.h"
#include "extractor/render/browser/devtools.h"
#include "extractor/render/input_log.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::extractor {

// A tab in a browser context of its own, which renders pages of one crawl, one after another.
// Between pages it is blank, its clock is paused, and it pauses every request. Used by one thread.
class Tab {
 public:
  // A browser that does not open a tab in time has hung: its connection is closed.
  static absl::StatusOr<std::unique_ptr<Tab>> Open(std::shared_ptr<Browser> browser,
                                                   const internal::Policy& policy);

  // Ends the context, with whatever still runs in it. If the browser does not do so in time, its
  // connection is closed.
  ~Tab();

  // Whether the next page of `policy`, which is to run in `browser`, may use this tab.
  bool CanRender(const Browser& browser, const internal::Policy& policy) const;

  // Leaves the page, and erases all cookies and what `origin` stored. After an error the tab must
  // not be used again.
  absl::Status Clear(const std::string& origin);

  // Lets a worker run, which waits from the moment that its session is attached. `seed` is for its
  // random numbers.
  void StartWorker(const std::string& session_id, absl::string_view seed);

  DevToolsSession& session() { return session_; }
  const Browser& browser() const { return *browser_; }
  CachedInputs& cached_inputs() { return cached_inputs_; }
  const std::string& main_frame() const { return target_; }

 private:
  Tab(std::shared_ptr<Browser> browser, const internal::Policy& policy);

  absl::Status Create();
  absl::Status Configure(const std::string& user_agent);
  // Sends a command to the browser itself, and waits for its result.
  absl::StatusOr<Json> AskBrowser(absl::string_view method, Json params);

  std::shared_ptr<Browser> browser_;
  DevToolsSession session_;
  const std::string owner_;
  std::string context_;
  std::string target_;
  int pages_ = 0;
  CachedInputs cached_inputs_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_BROWSER_TAB_H_
