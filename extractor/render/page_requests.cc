#include "extractor/render/page_requests.h"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/text/utf8.h"
#include "extractor/render/render_failure.h"
#include "extractor/render/resource_rules.h"
#include "web/url/site_host.h"

namespace parallax::extractor {
namespace {

// Requests beyond this many are left open, which ends a loop of them.
constexpr int kMaxRequests = 1000;
constexpr size_t kMaxNotableResources = 100;

constexpr char kEventStreamHeaders[] =
    "content-type: text/event-stream\0access-control-allow-origin: *";

void FailRequest(DevToolsSession& session, const std::string& id, const char* reason) {
  session.Send("Fetch.failRequest", {{"requestId", id}, {"errorReason", reason}});
}

void CountGivenUp(absl::string_view reason, absl::string_view url) {
  static const base::Counter kGivenUp("render_requests_given_up_total",
                                      "Requests that a render stopped waiting for.", "reason");
  kGivenUp.Add(reason);
  base::Log(base::LogLevel::kInfo, "rendering without a request",
            {{"url", url}, {"reason", reason}});
}

internal::ResourceRequest ToResourceRequest(const Json& sent) {
  internal::ResourceRequest request;
  request.set_url(TextOf(sent, "url"));
  request.set_method(TextOf(sent, "method"));
  for (const auto& [name, value] : Member(sent, "headers").items()) {
    // The policy has the user agent, and the fetcher's cache does the validating.
    if (!value.is_string() || absl::EqualsIgnoreCase(name, "user-agent") ||
        absl::EqualsIgnoreCase(name, "if-none-match") ||
        absl::EqualsIgnoreCase(name, "if-modified-since")) {
      continue;
    }
    internal::Header& header = *request.add_headers();
    header.set_name(name);
    header.set_value(value.get_ref<const std::string&>());
  }
  for (const Json& entry : Member(sent, "postDataEntries")) {
    std::string bytes;
    if (absl::Base64Unescape(TextOf(entry, "bytes"), &bytes)) request.mutable_body()->append(bytes);
  }
  return request;
}

// A poll changes its query from round to round, while a GraphQL client changes its body.
size_t EndpointOf(const internal::ResourceRequest& request) {
  const absl::string_view url = request.url();
  return absl::HashOf(url.substr(0, url.find('?')), request.body());
}

}  // namespace

void FulfillRequest(DevToolsSession& session, const std::string& id, int status,
                    absl::string_view headers, absl::string_view body) {
  // Without a phrase, the browser refuses a status that it does not know.
  session.Send("Fetch.fulfillRequest", {{"requestId", id},
                                        {"responseCode", status},
                                        {"responsePhrase", status == 200 ? "OK" : "Status"},
                                        {"binaryResponseHeaders", absl::Base64Escape(headers)},
                                        {"body", absl::Base64Escape(body)}});
}

void AbortRequest(DevToolsSession& session, const std::string& id) {
  FailRequest(session, id, "Aborted");
}

// Where the loader's threads leave updates. It outlives the page if a callback does.
struct PageRequests::Mailbox {
  struct Update {
    int number = 0;
    absl::Time at;
    // Empty when the request has only started.
    std::optional<internal::ResourceResponse> answer;
  };

  void Post(int number, std::optional<internal::ResourceResponse> answer) {
    {
      absl::MutexLock lock(&mutex);
      updates.push_back({.number = number, .at = absl::Now(), .answer = std::move(answer)});
    }
    wake();
  }

  std::vector<Update> Take() {
    absl::MutexLock lock(&mutex);
    return std::exchange(updates, {});
  }

  std::function<void()> wake;
  absl::Mutex mutex;
  std::vector<Update> updates;
};

PageRequests::PageRequests(DevToolsSession& session, runtime::ResourceLoader& loader,
                           const RenderRequest& page, absl::Duration max_wait)
    : session_(session),
      loader_(loader),
      page_(page),
      max_wait_(max_wait),
      mailbox_(std::make_shared<Mailbox>()) {
  mailbox_->wake = session.Waker();
}

PageRequests::~PageRequests() {
  for (const auto& [number, pending] : pending_) {
    if (pending.cancel) pending.cancel();
  }
}

void PageRequests::OnPaused(const Json& paused) {
  const std::string& id = TextOf(paused, "requestId");
  internal::ResourceRequest request = ToResourceRequest(Member(paused, "request"));
  const std::optional<v1::ResourceKind> kind = KindToLoad(TextOf(paused, "resourceType"), request);
  if (!kind) return AbortRequest(session_, id);
  if (RequestHeader(request, "accept") == "text/event-stream") {
    return FulfillRequest(session_, id, 200, {kEventStreamHeaders, sizeof kEventStreamHeaders},
                          "retry: 3600000\n\n");
  }
  if (count_ >= kMaxRequests) {
    left_open_ = true;
    return CountGivenUp("too-many", request.url());
  }
  Pending pending = {.id = id,
                     .url = request.url(),
                     .kind = *kind,
                     .first_party = IsFirstParty(request.url(), page_.url),
                     .sent_credentials = !RequestHeader(request, "cookie").empty() ||
                                         !RequestHeader(request, "authorization").empty(),
                     .endpoint = EndpointOf(request)};
  Load(std::move(pending), std::move(request));
}

void PageRequests::Load(Pending pending, internal::ResourceRequest request) {
  const int number = ++count_;
  *request.mutable_policy() = page_.policy;
  pending.cancel = loader_.Load(
      page_.fetcher, std::move(request),
      {.started = [mailbox = mailbox_, number] { mailbox->Post(number, std::nullopt); },
       .finished =
           [mailbox = mailbox_, number](internal::ResourceResponse answer) {
             mailbox->Post(number, std::move(answer));
           }});
  pending_.emplace(number, std::move(pending));
}

void PageRequests::OnMixedContent(const Json& details) {
  if (TextOf(details, "resolutionStatus") != "MixedContentBlocked") return;
  const std::string& type = TextOf(details, "resourceType");
  v1::ResourceKind kind = v1::RESOURCE_KIND_DATA;
  if (type == "Script" || type == "Worker") {
    kind = v1::RESOURCE_KIND_SCRIPT;
  } else if (type == "Stylesheet") {
    kind = v1::RESOURCE_KIND_STYLESHEET;
  } else if (type == "Frame") {
    kind = v1::RESOURCE_KIND_FRAME;
  } else if (type != "Resource" && type != "XMLHttpRequest" && type != "JSON") {
    return;
  }
  if (auto resource = NotableResource(TextOf(details, "insecureURL"), kind, {}, page_.url)) {
    Note(*std::move(resource));
  }
}

absl::Status PageRequests::Advance(absl::Time now) {
  for (const Mailbox::Update& update : mailbox_->Take()) {
    const auto found = pending_.find(update.number);
    if (found == pending_.end()) continue;
    if (!update.answer) {
      found->second.started = update.at;
      continue;
    }
    const Pending pending = std::move(found->second);
    pending_.erase(found);
    if (pending.started < update.at)
      waited_by_endpoint_[pending.endpoint] += update.at - pending.started;
    if (absl::Status status = Finish(pending, *update.answer); !status.ok()) return status;
  }
  for (auto entry = pending_.begin(); entry != pending_.end();) {
    Pending& pending = entry->second;
    if (DueTime(pending) > now) {
      ++entry;
    } else if (pending.kind == v1::RESOURCE_KIND_DATA) {
      // Failing a long poll would only show the page an error, and make it ask again.
      CountGivenUp("long-poll", pending.url);
      pending.awaited = false;
      left_open_ = true;
      ++entry;
    } else {
      CountGivenUp("slow", pending.url);
      if (pending.cancel) pending.cancel();
      AbortRequest(session_, pending.id);
      entry = pending_.erase(entry);
    }
  }
  return absl::OkStatus();
}

absl::Status PageRequests::Finish(const Pending& pending,
                                  const internal::ResourceResponse& answer) {
  const internal::HttpResponse& response = answer.response();
  const bool needed = pending.first_party && (pending.kind == v1::RESOURCE_KIND_SCRIPT ||
                                              pending.kind == v1::RESOURCE_KIND_DATA);
  if (needed && pending.awaited && (answer.lost_to_us() || response.status_code() == 429)) {
    const absl::string_view url = base::TruncateUtf8(pending.url, 500);
    return answer.lost_to_us()
               ? RenderFailureError(v1::RENDER_FAILURE_OWN_LIMITS,
                                    absl::StrCat(url, " was lost to Parallax's own limits"))
               : RenderFailureError(v1::RENDER_FAILURE_RATE_LIMITED,
                                    absl::StrCat(url, " answered 429"));
  }
  std::optional<v1::Resource> note = NotableResource(pending.url, pending.kind, answer, page_.url);
  // A notable resource must come through here for every page, to be recorded for each.
  const bool cacheable = !note && (pending.kind == v1::RESOURCE_KIND_SCRIPT ||
                                   pending.kind == v1::RESOURCE_KIND_STYLESHEET);
  if (note && pending.awaited) Note(*std::move(note));
  if (answer.lost_to_us() || response.has_fetch_error() || response.status_code() < 200) {
    FailRequest(session_, pending.id, "Failed");
    return absl::OkStatus();
  }
  if (pending.kind == v1::RESOURCE_KIND_FRAME &&
      web::OriginOf(pending.url) != web::OriginOf(page_.url)) {
    framed_other_origin_ = true;
  }
  FulfillRequest(session_, pending.id, response.status_code(),
                 ResourceHeaders(response, cacheable, pending.sent_credentials), response.body());
  return absl::OkStatus();
}

absl::Time PageRequests::DueTime(const Pending& pending) const {
  const bool essential = pending.first_party && (pending.kind == v1::RESOURCE_KIND_SCRIPT ||
                                                 pending.kind == v1::RESOURCE_KIND_STYLESHEET);
  if (essential || !pending.awaited) return absl::InfiniteFuture();
  const auto waited = waited_by_endpoint_.find(pending.endpoint);
  return pending.started + max_wait_ -
         (waited == waited_by_endpoint_.end() ? absl::ZeroDuration() : waited->second);
}

absl::Time PageRequests::next_due() const {
  absl::Time due = absl::InfiniteFuture();
  for (const auto& [number, pending] : pending_) due = std::min(due, DueTime(pending));
  return due;
}

bool PageRequests::queued() const {
  return std::ranges::any_of(
      pending_, [](const auto& entry) { return entry.second.started == absl::InfiniteFuture(); });
}

bool PageRequests::awaited() const {
  return std::ranges::any_of(pending_, [](const auto& entry) { return entry.second.awaited; });
}

void PageRequests::Note(v1::Resource resource) {
  const auto same = [&](const v1::Resource& noted) { return noted.url() == resource.url(); };
  if (notable_.size() < kMaxNotableResources && std::ranges::none_of(notable_, same)) {
    notable_.push_back(std::move(resource));
  }
}

}  // namespace parallax::extractor
