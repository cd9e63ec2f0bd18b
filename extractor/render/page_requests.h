#ifndef PARALLAX_EXTRACTOR_RENDER_PAGE_REQUESTS_H_
#define PARALLAX_EXTRACTOR_RENDER_PAGE_REQUESTS_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "extractor/render/browser/devtools.h"
#include "extractor/render/incomplete_render.h"
#include "extractor/render/input_log.h"
#include "extractor/render/renderer.h"
#include "extractor/render/request_waits.h"
#include "parallax/v1/observation.pb.h"
#include "runtime/rpc/resource_loader.h"

namespace parallax::extractor {

// Answers a request that the browser has paused. `headers` is as resource_rules.h gives them.
void FulfillRequest(DevToolsSession& session, const std::string& id, int status,
                    absl::string_view headers, absl::string_view body);
void AbortRequest(DevToolsSession& session, const std::string& id);

// Takes one page's requests to the loader and its answers to the browser, and notes whether what
// became of them leaves the render incomplete. Used on the session's thread.
class PageRequests {
 public:
  // The arguments must outlive it.
  PageRequests(DevToolsSession& session, runtime::ResourceLoader& loader, const RenderRequest& page,
               absl::Duration render_timeout, InputLog& inputs);
  // Cancels what is still loading.
  ~PageRequests();

  // Takes the parameters of Fetch.requestPaused, for anything but the main frame's document.
  void OnPaused(const Json& paused, bool from_foreign_frame);
  // Takes the details of a mixed content issue: the browser blocks those requests before we see
  // them.
  void OnMixedContent(const Json& details);

  // Passes on the answers that have come, and stops waiting for the overdue. `used` is how much of
  // its time the render has used.
  void Advance(absl::Time now, absl::Duration used);
  // When `Advance` next has something to do, unless the session is woken first.
  absl::Time next_due() const;
  // The render's time is up, and with it that of each request.
  void TimeOut();

  // A request is waiting for Parallax's own limits.
  bool queued() const;
  // A request is worth waiting for.
  bool awaited() const;
  // A request has been left open and is not waited for.
  bool left_open() const { return left_open_; }
  // Each request has had its whole answer.
  bool all_answered() const { return answered_ == count_ && !left_open_; }
  // A request was refused for its method.
  bool refused_method() const { return refused_method_; }
  int count() const { return count_; }
  const std::vector<v1::Resource>& notable() const { return notable_; }
  const std::vector<internal::Probe>& loaded() const { return loaded_; }
  const std::optional<Incomplete>& incomplete() const { return incomplete_; }

 private:
  struct Pending {
    std::string id;
    PageRequest request;
    // Without its policy and body.
    internal::ResourceRequest sent;
    RequestProgress progress;
    bool sent_credentials = false;
    bool awaited = true;
    runtime::ResourceLoader::Cancel cancel;
  };
  struct Update;
  struct Mailbox;

  void Load(Pending pending, internal::ResourceRequest request);
  // These two return whether the request is over.
  bool Apply(Update update, Pending& pending);
  bool StopWaiting(Pending& pending, absl::Time now);
  void AnswerWithWhatHasCome(const Pending& pending, absl::Time now);
  void Answer(const Pending& pending, const internal::ResourceResponse& answer, absl::Time now);
  absl::Time DueTime(const Pending& pending) const;
  void Note(v1::Resource resource);
  void Note(std::optional<Incomplete> incomplete);

  DevToolsSession& session_;
  runtime::ResourceLoader& loader_;
  const RenderRequest& page_;
  InputLog& inputs_;
  RequestWaits waits_;
  std::shared_ptr<Mailbox> mailbox_;
  std::map<int, Pending> pending_;
  std::vector<v1::Resource> notable_;
  std::vector<internal::Probe> loaded_;
  std::optional<Incomplete> incomplete_;
  int count_ = 0;
  int answered_ = 0;
  bool left_open_ = false;
  bool refused_method_ = false;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_PAGE_REQUESTS_H_
