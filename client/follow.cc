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
// A site's status lags, so just after a resume it may still give the last run's trouble.
constexpr absl::Duration kDeadlockGrace = absl::Seconds(2);

// Keeps the latest news of a crawl, from a thread of its own.
class Watcher {
 public:
  struct News {
    v1::Crawl crawl;
    bool connected = true;
    absl::Status failure;
  };

  Watcher(Client& client, v1::Crawl crawl)
      : client_(client),
        news_{.crawl = std::move(crawl)},
        thread_([this, id = news_.crawl.crawl_id()] { Run(id); }) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  ~Watcher() {
    client_.StopWatching();
    thread_.join();
  }

  // Waits a tick, or less if the crawl ends.
  News Next() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, absl::ToChronoMilliseconds(kTick),
                      [&] { return IsOver(news_.crawl.state()); });
    return news_;
  }

 private:
  void Run(const std::string& crawl_id) {
    absl::Status status = client_.Watch(crawl_id, [&](absl::StatusOr<v1::Crawl> crawl) {
      const std::scoped_lock lock(mutex_);
      news_.connected = crawl.ok();
      if (crawl.ok()) news_.crawl = *std::move(crawl);
      changed_.notify_one();
    });
    const std::scoped_lock lock(mutex_);
    news_.failure = std::move(status);
  }

  Client& client_;
  std::mutex mutex_;
  std::condition_variable changed_;
  News news_;
  std::thread thread_;
};

// On a server, someone may pause a crawl and resume it later; a time limit is not to be outwaited.
bool HasSettled(const v1::Crawl& crawl, bool is_remote) {
  return IsOver(crawl.state()) || (crawl.state() == v1::CRAWL_STATE_PAUSED &&
                                   (!is_remote || crawl.options().has_max_duration()));
}

}  // namespace

absl::StatusOr<FollowResult> FollowCrawl(Client& client, v1::Crawl crawl, bool is_remote,
                                         const ProgressListener& on_progress) {
  using enum FollowResult::Stop;
  Watcher watcher(client, std::move(crawl));
  absl::Time unstuck_at = absl::Now();
  while (true) {
    const Watcher::News news = watcher.Next();
    const absl::Time now = absl::Now();
    if (HasSettled(news.crawl, is_remote)) return FollowResult{kSettled, news.crawl};
    if (base::Interrupted()) return FollowResult{kInterrupted, news.crawl};
    if (const absl::Status health = client.health(); !health.ok()) {
      return FollowResult{kBlocked, news.crawl, std::string(health.message())};
    }
    if (!news.failure.ok()) return news.failure;
    const std::optional<std::string> cause = is_remote ? std::nullopt : BlockingCause(news.crawl);
    if (!cause) {
      unstuck_at = now;
    } else if (now - unstuck_at >= kDeadlockGrace) {
      return FollowResult{kBlocked, news.crawl, *cause};
    }
    on_progress(news.crawl, news.connected);
  }
}

}  // namespace parallax::client
