#ifndef PARALLAX_EXTRACTOR_RENDER_BROWSER_DEVTOOLS_H_
#define PARALLAX_EXTRACTOR_RENDER_BROWSER_DEVTOOLS_H_

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace parallax::extractor {

using Json = nlohmann::json;

// A member of a JSON object. What is missing or of another type reads as null, "" or 0.
const Json& Member(const Json& object, const char* name);
const std::string& TextOf(const Json& object, const char* name);
int NumberOf(const Json& object, const char* name);

// The "result" of a reply, or its "error" as an Internal status.
absl::StatusOr<Json> ResultOf(Json reply);

class DevToolsInbox;

// The DevTools protocol over a socket: NUL-terminated JSON. Used through sessions. Thread-safe.
class DevToolsConnection {
 public:
  // `socket` must stay open for as long as this lasts.
  explicit DevToolsConnection(int socket);
  ~DevToolsConnection();

  // Ends every wait, now and later, with Unavailable. The same happens when the browser exits.
  void Close();
  bool closed() const;
  // The browser has sent something.
  bool answered() const;

 private:
  friend class DevToolsSession;

  void Read();
  void Deliver(std::string& text);
  void Write(absl::string_view bytes);

  const int socket_;
  absl::Mutex write_mutex_;
  mutable absl::Mutex mutex_;
  bool closed_ = false;
  bool answered_ = false;
  int last_id_ = 0;
  absl::flat_hash_map<int, DevToolsInbox*> callers_;
  // Every session, with the ids whose events it gets.
  absl::flat_hash_map<DevToolsInbox*, std::vector<std::string>> sessions_;
  std::thread reader_;
};

// One thread's commands to the browser and to one target, with their replies and events in order.
class DevToolsSession {
 public:
  // `connection` must outlive the session.
  explicit DevToolsSession(DevToolsConnection& connection);
  DevToolsSession(const DevToolsSession&) = delete;
  DevToolsSession& operator=(const DevToolsSession&) = delete;
  ~DevToolsSession();

  // From now on, commands go to this session of a target; with "", to the browser.
  void Attach(std::string session_id);

  const std::string& id() const { return id_; }
  // From now on, the events of this further session come here too.
  void Listen(const std::string& session_id);

  // Sends a command, and returns the "id" that its reply will have.
  int Send(absl::string_view method, Json params);
  int SendTo(const std::string& session_id, absl::string_view method, Json params);

  // The next reply or event, or null after a wake-up. Fails with DeadlineExceeded or Unavailable.
  absl::StatusOr<Json> Next(absl::Time deadline);

  // Wakes `Next`. It may be called from any thread, even after the session has ended.
  std::function<void()> Waker() const;

 private:
  DevToolsConnection& connection_;
  std::shared_ptr<DevToolsInbox> inbox_;
  std::string id_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_BROWSER_DEVTOOLS_H_
