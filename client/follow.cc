#include "client/follow.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "absl/time/clock.h"
#include "base/interrupt.h"
#include "client/crawl_state.h"

namespace parallax::client {
namespace {

constexpr absl::Duration kTick = absl::Milliseconds(100);
// A site's status lags, so just after a resume it may still say what blocked the last run.
constexpr absl::Duration kBlockedGrace = absl::Seconds(2);

// Keeps the latest state of a crawl, from a thread of its own.
class Watcher {
 public:
  struct Update {
    v1::Crawl crawl;
    bool connected = true;
    absl::Status failure;
  };

  Watcher(Client& client, v1::Crawl crawl)
      : client_(client),
        latest_{.crawl = std::move(crawl)},
        thread_([this, id = latest_.crawl.crawl_id()] { Run(id); }) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  ~Watcher() {
    client_.StopWatching();
    thread_.join();
  }

  // Waits a tick, or less if the crawl ends.
  Update Next() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, absl::ToChronoMilliseconds(kTick),
                      [&] { return IsOver(latest_.crawl.state()); });
    return latest_;
  }

 private:
  void Run(const std::string& crawl_id) {
    absl::Status status = client_.Watch(crawl_id, [&](absl::StatusOr<v1::Crawl> crawl) {
      const std::scoped_lock lock(mutex_);
      latest_.connected = crawl.ok();
      if (crawl.ok()) latest_.crawl = *std::move(crawl);
      changed_.notify_one();
    });
    const std::scoped_lock lock(mutex_);
    latest_.failure = std::move(status);
  }

  Client& client_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Update latest_;
  std::thread thread_;
};

// A crawl that is paused on a server may be resumed, so it is waited for unless it has a time
// limit.
bool HasSettled(const v1::Crawl& crawl, bool is_remote) {
  return IsOver(crawl.state()) || (crawl.state() == v1::CRAWL_STATE_PAUSED &&
                                   (!is_remote || crawl.options().has_max_duration()));
}

}  // namespace

absl::StatusOr<FollowResult> FollowCrawl(Client& client, v1::Crawl crawl, bool is_remote,
                                         const ProgressListener& on_progress) {
  using enum FollowResult::Stop;
  Watcher watcher(client, std::move(crawl));
  absl::Time last_unblocked = absl::Now();
  while (true) {
    const Watcher::Update update = watcher.Next();
    const absl::Time now = absl::Now();
    if (HasSettled(update.crawl, is_remote)) return FollowResult{kSettled, update.crawl};
    if (base::Interrupted()) return FollowResult{kInterrupted, update.crawl};
    if (const absl::Status health = client.health(); !health.ok()) {
      return FollowResult{kBlocked, update.crawl, std::string(health.message())};
    }
    if (!update.failure.ok()) return update.failure;
    const std::optional<std::string> cause = is_remote ? std::nullopt : BlockingCause(update.crawl);
    if (!cause) {
      last_unblocked = now;
    } else if (now - last_unblocked >= kBlockedGrace) {
      return FollowResult{kBlocked, update.crawl, *cause};
    }
    on_progress(update.crawl, update.connected);
  }
}

}  // namespace parallax::client
