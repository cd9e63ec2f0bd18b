#ifndef PARALLAX_EXTRACTOR_RENDER_PAGE_REQUESTS_H_
#define PARALLAX_EXTRACTOR_RENDER_PAGE_REQUESTS_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "extractor/render/browser/devtools.h"
#include "extractor/render/renderer.h"
#include "parallax/v1/observation.pb.h"
#include "runtime/rpc/resource_loader.h"

namespace parallax::extractor {

// Answers a request that the browser has paused. `headers` is as resource_rules.h gives them.
void FulfillRequest(DevToolsSession& session, const std::string& id, int status,
                    absl::string_view headers, absl::string_view body);
void AbortRequest(DevToolsSession& session, const std::string& id);

// Takes one page's requests to the loader and its answers to the browser, and decides how long each
// is waited for. Used on the session's thread.
class PageRequests {
 public:
  // The arguments must outlive it. `max_wait` is the time that a long poll is waited for.
  PageRequests(DevToolsSession& session, runtime::ResourceLoader& loader, const RenderRequest& page,
               absl::Duration max_wait);
  // Cancels what is still loading.
  ~PageRequests();

  // Takes the parameters of Fetch.requestPaused, for anything but the main frame's document.
  void OnPaused(const Json& paused);
  // Takes the details of a mixed content issue: the browser blocks those requests before we see
  // them.
  void OnMixedContent(const Json& details);

  // Passes on the answers that have come, and stops waiting for the overdue. Fails if the page has
  // lost something through no fault of its own that it needs.
  absl::Status Advance(absl::Time now);
  // When `Advance` next has something to do, unless the session is woken first.
  absl::Time next_due() const;
  // From now on, waits only for first-party scripts and stylesheets.
  void WaitOnlyForEssentials() { max_wait_ = absl::ZeroDuration(); }

  // A request is waiting for Parallax's own limits.
  bool queued() const;
  // A request is worth waiting for.
  bool awaited() const;
  // A request has been left open and is not waited for.
  bool left_open() const { return left_open_; }
  // A frame of another origin has loaded, and may have stored something.
  bool framed_other_origin() const { return framed_other_origin_; }
  int count() const { return count_; }
  const std::vector<v1::Resource>& notable() const { return notable_; }

 private:
  struct Pending {
    std::string id;
    std::string url;
    v1::ResourceKind kind = v1::RESOURCE_KIND_UNSPECIFIED;
    bool first_party = false;
    bool sent_credentials = false;
    // The same for each round of a poll.
    size_t endpoint = 0;
    absl::Time started = absl::InfiniteFuture();
    bool awaited = true;
    runtime::ResourceLoader::Cancel cancel;
  };
  struct Mailbox;

  void Load(Pending pending, internal::ResourceRequest request);
  absl::Status Finish(const Pending& pending, const internal::ResourceResponse& answer);
  absl::Time DueTime(const Pending& pending) const;
  void Note(v1::Resource resource);

  DevToolsSession& session_;
  runtime::ResourceLoader& loader_;
  const RenderRequest& page_;
  absl::Duration max_wait_;
  std::shared_ptr<Mailbox> mailbox_;
  std::map<int, Pending> pending_;
  absl::flat_hash_map<size_t, absl::Duration> waited_by_endpoint_;
  std::vector<v1::Resource> notable_;
  int count_ = 0;
  bool left_open_ = false;
  bool framed_other_origin_ = false;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_PAGE_REQUESTS_H_
