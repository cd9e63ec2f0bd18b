#include "extractor/render/browser/devtools.h"

#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxMessageBytes = size_t{64} << 20;
// A browser that reads nothing for this long has hung.
constexpr timeval kWriteTimeout = {.tv_sec = 30};

// Whether an escape of a UTF-16 surrogate is at `at`, with one of `digits` as its second digit.
bool IsSurrogate(absl::string_view text, size_t at, absl::string_view digits) {
  return at + 6 <= text.size() && absl::StartsWithIgnoreCase(text.substr(at), "\\ud") &&
         absl::StrContains(digits, absl::ascii_tolower(text[at + 3]));
}

// A JavaScript string may hold half a pair, which a strict JSON parser refuses.
void ReplaceLoneSurrogates(std::string& text) {
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (IsSurrogate(text, at, "89ab") && IsSurrogate(text, at + 6, "cdef")) {
      at += 6;
    } else if (IsSurrogate(text, at, "89abcdef")) {
      text.replace(at + 2, 4, "fffd");
    }
  }
}

// A reply that cannot be read becomes an error for its caller. An event is dropped.
Json Parse(std::string& text) {
  const bool too_large = text.size() > kMaxMessageBytes;
  if (!too_large) {
    ReplaceLoneSurrogates(text);
    Json message = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (message.is_object()) return message;
  }
  if (!absl::StartsWith(text, R"({"id":)")) return nullptr;
  const char* why = too_large ? "is larger than 64 MiB" : "is not JSON";
  return Json::parse(absl::StrCat(text.substr(0, text.find(',')),
                                  R"(,"error":{"message":"the browser's answer )", why, R"("}})"),
                     nullptr, /*allow_exceptions=*/false);
}

}  // namespace

const Json& Member(const Json& object, const char* name) {
  static const Json* const kNull = new Json;
  const auto found = object.find(name);
  return found == object.end() ? *kNull : *found;
}

const std::string& TextOf(const Json& object, const char* name) {
  static const std::string* const kEmpty = new std::string;
  const Json& member = Member(object, name);
  return member.is_string() ? member.get_ref<const std::string&>() : *kEmpty;
}

int NumberOf(const Json& object, const char* name) {
  const Json& member = Member(object, name);
  return member.is_number_integer() ? member.get<int>() : 0;
}

absl::StatusOr<Json> ResultOf(Json reply) {
  const auto result = reply.find("result");
  if (result == reply.end()) return absl::InternalError(TextOf(Member(reply, "error"), "message"));
  return absl::StatusOr<Json>(absl::in_place, std::move(*result));
}

class DevToolsInbox {
 public:
  void Push(Json message) {
    absl::MutexLock lock(&mutex_);
    messages_.push_back(std::move(message));
  }

  void Close() {
    absl::MutexLock lock(&mutex_);
    closed_ = true;
  }

  absl::StatusOr<Json> Pop(absl::Time deadline) {
    absl::MutexLock lock(&mutex_);
    mutex_.AwaitWithDeadline(absl::Condition(this, &DevToolsInbox::Ready), deadline);
    if (closed_) return absl::UnavailableError("the browser crashed or hung");
    if (messages_.empty()) return absl::DeadlineExceededError("the browser did not answer");
    absl::StatusOr<Json> message(absl::in_place, std::move(messages_.front()));
    messages_.pop_front();
    return message;
  }

 private:
  bool Ready() const { return closed_ || !messages_.empty(); }

  absl::Mutex mutex_;
  std::deque<Json> messages_;
  bool closed_ = false;
};

DevToolsConnection::DevToolsConnection(int socket) : socket_(socket) {
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &kWriteTimeout, sizeof kWriteTimeout);
  reader_ = std::thread([this] { Read(); });
}

DevToolsConnection::~DevToolsConnection() {
  Close();
  reader_.join();
}

void DevToolsConnection::Close() {
  absl::MutexLock lock(&mutex_);
  closed_ = true;
  shutdown(socket_, SHUT_RDWR);
  for (const auto& [inbox, ids] : sessions_) inbox->Close();
}

bool DevToolsConnection::closed() const {
  absl::MutexLock lock(&mutex_);
  return closed_;
}

bool DevToolsConnection::answered() const {
  absl::MutexLock lock(&mutex_);
  return answered_;
}

void DevToolsConnection::Read() {
  std::vector<char> buffer(size_t{256} << 10);
  std::string text;
  while (true) {
    const ssize_t count = read(socket_, buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    absl::string_view rest(buffer.data(), count);
    while (true) {
      const size_t end = rest.find('\0');
      if (text.size() <= kMaxMessageBytes) absl::StrAppend(&text, rest.substr(0, end));
      if (end == absl::string_view::npos) break;
      Deliver(text);
      std::string().swap(text);
      rest.remove_prefix(end + 1);
    }
  }
  Close();
}

void DevToolsConnection::Deliver(std::string& text) {
  Json message = Parse(text);
  absl::MutexLock lock(&mutex_);
  answered_ = true;
  if (const auto caller = callers_.extract(NumberOf(message, "id"))) {
    caller.mapped()->Push(std::move(message));
    return;
  }
  const std::string& session_id = TextOf(message, "sessionId");
  if (session_id.empty()) return;
  for (const auto& [inbox, ids] : sessions_) {
    if (std::ranges::find(ids, session_id) == ids.end()) continue;
    inbox->Push(std::move(message));
    return;
  }
}

void DevToolsConnection::Write(absl::string_view bytes) {
  absl::MutexLock lock(&write_mutex_);
  while (!bytes.empty()) {
    const ssize_t count = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return Close();
    bytes.remove_prefix(count);
  }
}

DevToolsSession::DevToolsSession(DevToolsConnection& connection)
    : connection_(connection), inbox_(std::make_shared<DevToolsInbox>()) {
  Attach("");
}

DevToolsSession::~DevToolsSession() {
  absl::MutexLock lock(&connection_.mutex_);
  connection_.sessions_.erase(inbox_.get());
  absl::erase_if(connection_.callers_,
                 [this](const auto& caller) { return caller.second == inbox_.get(); });
}

void DevToolsSession::Attach(std::string session_id) {
  id_ = std::move(session_id);
  Listen(id_);
}

void DevToolsSession::Listen(const std::string& session_id) {
  absl::MutexLock lock(&connection_.mutex_);
  connection_.sessions_[inbox_.get()].push_back(session_id);
  if (connection_.closed_) inbox_->Close();
}

int DevToolsSession::Send(absl::string_view method, Json params) {
  return SendTo(id_, method, std::move(params));
}

int DevToolsSession::SendTo(const std::string& session_id, absl::string_view method, Json params) {
  int id = 0;
  {
    absl::MutexLock lock(&connection_.mutex_);
    id = ++connection_.last_id_;
    connection_.callers_[id] = inbox_.get();
  }
  Json command = {{"id", id}, {"method", std::string(method)}};
  if (!params.is_null()) command["params"] = std::move(params);
  if (!session_id.empty()) command["sessionId"] = session_id;
  const std::string text = command.dump(-1, ' ', false, Json::error_handler_t::replace);
  connection_.Write(absl::string_view(text.c_str(), text.size() + 1));
  return id;
}

absl::StatusOr<Json> DevToolsSession::Next(absl::Time deadline) { return inbox_->Pop(deadline); }

std::function<void()> DevToolsSession::Waker() const {
  return [inbox = inbox_] { inbox->Push(nullptr); };
}

}  // namespace parallax::extractor
