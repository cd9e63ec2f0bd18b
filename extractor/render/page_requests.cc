#include "extractor/render/page_requests.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/log.h"
#include "base/metrics.h"
#include "extractor/render/resource_rules.h"
#include "web/http/page_method.h"
#include "web/url/userinfo.h"

namespace parallax::extractor {
namespace {

// Requests beyond this many are not answered, which ends a loop of them.
constexpr int kMaxRequests = 1000;
constexpr size_t kMaxNotableResources = 100;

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
  request.set_url(web::WithoutUserinfo(TextOf(sent, "url")));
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

// One call of the loader's callbacks.
struct PageRequests::Update {
  enum class Kind : uint8_t { kStarted, kProgressed, kFinished };

  int number = 0;
  Kind kind = Kind::kStarted;
  absl::Time at;
  internal::ResourceResponse answer;
};

// Where the loader's threads leave updates. It outlives the page if a callback does.
struct PageRequests::Mailbox {
  void Post(int number, Update::Kind kind, internal::ResourceResponse answer) {
    {
      absl::MutexLock lock(&mutex);
      updates.push_back({number, kind, absl::Now(), std::move(answer)});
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
                           const RenderRequest& page, absl::Duration render_timeout,
                           InputLog& inputs)
    : session_(session),
      loader_(loader),
      page_(page),
      inputs_(inputs),
      waits_(render_timeout),
      mailbox_(std::make_shared<Mailbox>()) {
  mailbox_->wake = session.Waker();
}

PageRequests::~PageRequests() {
  for (const auto& [number, pending] : pending_) {
    if (pending.cancel) pending.cancel();
  }
}

void PageRequests::OnPaused(const Json& paused, bool from_foreign_frame) {
  const std::string& id = TextOf(paused, "requestId");
  internal::ResourceRequest request = ToResourceRequest(Member(paused, "request"));
  const std::optional<v1::ResourceKind> kind = KindToLoad(TextOf(paused, "resourceType"), request);
  if (!kind) return AbortRequest(session_, id);
  if (!web::PageMaySend(request.method())) {
    refused_method_ = true;
    return AbortRequest(session_, id);
  }
  request.set_from_foreign_frame(from_foreign_frame);
  Pending pending = {
      .id = id,
      .request = {.url = request.url(),
                  .kind = *kind,
                  .first_party = IsFirstParty(request.url(), page_.url),
                  .from_foreign_frame = from_foreign_frame,
                  .is_post = request.method() == "POST",
                  .wants_events = RequestHeader(request, "accept") == "text/event-stream"},
      .progress = waits_.Begin(request, *kind),
      .sent_credentials = !RequestHeader(request, "cookie").empty() ||
                          !RequestHeader(request, "authorization").empty()};
  if (count_ < kMaxRequests) return Load(std::move(pending), std::move(request));
  left_open_ = true;
  CountGivenUp("too-many", request.url());
  Note(JudgeOverLimit(pending.request));
}

void PageRequests::Load(Pending pending, internal::ResourceRequest request) {
  const int number = ++count_;
  const auto post = [&](Update::Kind kind) {
    return [mailbox = mailbox_, number, kind](internal::ResourceResponse answer = {}) {
      mailbox->Post(number, kind, std::move(answer));
    };
  };
  pending.sent = request;
  pending.sent.clear_body();
  *request.mutable_policy() = page_.policy;
  pending.cancel = loader_.Load(page_.fetcher, std::move(request),
                                {.started = post(Update::Kind::kStarted),
                                 .finished = post(Update::Kind::kFinished),
                                 .progressed = post(Update::Kind::kProgressed)});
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

void PageRequests::Advance(absl::Time now, absl::Duration used) {
  waits_.set_used(used);
  for (Update& update : mailbox_->Take()) {
    const auto found = pending_.find(update.number);
    if (found != pending_.end() && Apply(std::move(update), found->second)) pending_.erase(found);
  }
  for (auto entry = pending_.begin(); entry != pending_.end();) {
    const bool over = DueTime(entry->second) <= now && StopWaiting(entry->second, now);
    entry = over ? pending_.erase(entry) : std::next(entry);
  }
}

void PageRequests::TimeOut() {
  for (const auto& [number, pending] : pending_) {
    if (pending.awaited) Note(JudgeTimeout(pending.request));
  }
}

bool PageRequests::Apply(Update update, Pending& pending) {
  RequestProgress& progress = pending.progress;
  if (update.kind == Update::Kind::kFinished) {
    const internal::HttpResponse& response = update.answer.response();
    const bool is_stream = progress.begun && StreamOf(progress.begun->response()) != Stream::kNone;
    const bool timed_out = response.fetch_error_kind() == v1::FETCH_ERROR_KIND_TIMEOUT;
    if (response.has_fetch_error() && (is_stream || (progress.begun && timed_out))) {
      AnswerWithWhatHasCome(pending, update.at);
    } else {
      ++answered_;
      Answer(pending, update.answer, update.at);
    }
    return true;
  }
  progress.started = std::min(progress.started, update.at);
  if (update.kind == Update::Kind::kStarted) return false;
  progress.grew_at = update.at;
  if (progress.begun) {
    progress.begun->mutable_response()->mutable_body()->append(update.answer.response().body());
  } else {
    progress.begun = std::move(update.answer);
  }
  return false;
}

bool PageRequests::StopWaiting(Pending& pending, absl::Time now) {
  const PageRequest& request = pending.request;
  const bool is_data = request.kind == v1::RESOURCE_KIND_DATA;
  if (request.wants_events || (pending.progress.begun && (is_data || request.is_own()))) {
    if (pending.cancel) pending.cancel();
    AnswerWithWhatHasCome(pending, now);
    return true;
  }
  if (!pending.progress.is_poll) Note(JudgeTimeout(request));
  CountGivenUp(is_data ? "long-poll" : "slow", request.url);
  if (is_data) {
    // Failing a long poll would only show the page an error, and make it ask again.
    pending.awaited = false;
    left_open_ = true;
    return false;
  }
  if (pending.cancel) pending.cancel();
  AbortRequest(session_, pending.id);
  return true;
}

void PageRequests::AnswerWithWhatHasCome(const Pending& pending, absl::Time now) {
  internal::ResourceResponse answer = pending.progress.begun.value_or(internal::ResourceResponse());
  *answer.mutable_response() = MarkedAsOpen(
      pending.progress.begun ? std::move(*answer.mutable_response()) : EmptyEventStream());
  Answer(pending, answer, now);
}

void PageRequests::Answer(const Pending& pending, const internal::ResourceResponse& answer,
                          absl::Time now) {
  const PageRequest& request = pending.request;
  const internal::HttpResponse& response = answer.response();
  if (request.kind == v1::RESOURCE_KIND_DATA)
    waits_.OnAnswered(pending.progress, response.body(), now);
  std::optional<v1::Resource> note = NotableResource(request.url, request.kind, answer, page_.url);
  const bool is_code =
      request.kind == v1::RESOURCE_KIND_SCRIPT || request.kind == v1::RESOURCE_KIND_STYLESHEET;
  if (is_code && answer.has_probe()) loaded_.push_back(answer.probe());
  // A notable resource must come through here for every page, to be recorded for each.
  // So must a redirect, to show which page went on to its target.
  const bool cacheable =
      is_code && !note && !answer.headers_withheld() && response.status_code() == 200;
  inputs_.OnAnswer(pending.sent, answer, is_code, cacheable);
  if (pending.awaited) {
    if (note) Note(*std::move(note));
    Note(JudgeAnswer(request, answer));
  }
  if (answer.lost_to_us() || response.has_fetch_error() || response.status_code() < 200) {
    return FailRequest(session_, pending.id, "Failed");
  }
  FulfillRequest(session_, pending.id, response.status_code(),
                 ResourceHeaders(response, cacheable, pending.sent_credentials), response.body());
}

absl::Time PageRequests::DueTime(const Pending& pending) const {
  return pending.awaited ? waits_.DueTime(pending.request, pending.progress)
                         : absl::InfiniteFuture();
}

absl::Time PageRequests::next_due() const {
  absl::Time due = absl::InfiniteFuture();
  for (const auto& [number, pending] : pending_) due = std::min(due, DueTime(pending));
  return due;
}

bool PageRequests::queued() const {
  return std::ranges::any_of(pending_, [](const auto& entry) {
    return entry.second.progress.started == absl::InfiniteFuture();
  });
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

void PageRequests::Note(std::optional<Incomplete> incomplete) {
  if (incomplete && (!incomplete_ || Outranks(*incomplete, *incomplete_))) {
    incomplete_ = std::move(incomplete);
  }
}

}  // namespace parallax::extractor
