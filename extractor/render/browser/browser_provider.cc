#include "extractor/render/browser/browser_provider.h"

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "extractor/render/browser/browser_host.h"

namespace parallax::extractor {
namespace {

// How long pages fail at once after a browser did not start.
constexpr absl::Duration kStartBackoff = absl::Seconds(5);
// Time for its container to be started again.
constexpr absl::Duration kHostPatience = absl::Minutes(2);
constexpr absl::Duration kStartTimeout = absl::Seconds(30);
constexpr absl::Duration kMemoryCheckInterval = absl::Milliseconds(200);

void CountEnd(absl::string_view reason) {
  static const base::Counter kEnds("browser_ends_total", "Browsers that were given up.", "reason");
  kEnds.Add(reason);
}

}  // namespace

const std::string& Browser::Product() {
  std::call_once(asked_, [this] {
    DevToolsSession session(connection);
    session.Send("Browser.getVersion", {});
    const absl::StatusOr<Json> reply = session.Next(absl::Now() + kStartTimeout);
    if (reply.ok()) product_ = TextOf(Member(*reply, "result"), "product");
  });
  return product_;
}

absl::Status Browser::StartFailure(const std::string& program) const {
  const std::string last_words = process->StderrSummary();
  // The zygote is what enters the sandbox. It dies without a word if it may not call chroot.
  const bool lacks_sandbox =
      absl::StrContains(last_words, "sandbox") || absl::StrContains(last_words, "from zygote");
  return absl::FailedPreconditionError(absl::StrCat(
      "the browser ", program,
      " did not start: ", last_words.empty() ? "it gave no reason" : last_words,
      lacks_sandbox ? " (allow it user namespaces and chroot, or pass --no-sandbox)" : ""));
}

BrowserProvider::BrowserProvider(absl::StatusOr<std::string> program, BrowserSettings settings,
                                 int pages_per_browser, const base::Machine& machine)
    : program_(std::move(program)),
      settings_(settings),
      pages_per_browser_(pages_per_browser),
      machine_(machine),
      watcher_([this] { WatchMemory(); }) {}

BrowserProvider::~BrowserProvider() {
  ending_.Notify();
  watcher_.join();
}

absl::StatusOr<std::shared_ptr<Browser>> BrowserProvider::Provide(int pages) {
  RETURN_IF_ERROR(program_.status());
  absl::MutexLock lock(&mutex_);
  if (refuse_until_ == absl::InfiniteFuture()) return refusal_;
  if (current_ && (current_->connection.closed() || ShouldReplaceCurrent())) RetireCurrent();
  if (absl::Now() < refuse_until_) return refusal_;
  if (!current_) {
    ASSIGN_OR_RETURN(std::unique_ptr<BrowserHandle> process, Start());
    current_ = std::make_shared<Browser>(std::move(process));
    pages_ = 0;
    std::erase_if(started_, [](const std::weak_ptr<Browser>& old) { return old.expired(); });
    started_.push_back(current_);
  }
  pages_ += pages;
  return current_;
}

absl::StatusOr<std::unique_ptr<BrowserHandle>> BrowserProvider::Start() {
  if (!settings_.is_hosted) return BrowserProcess::Launch(*program_, settings_);
  absl::StatusOr<std::unique_ptr<BrowserHandle>> hosted = ConnectToBrowser(*program_);
  hostless_since_ = hosted.ok() ? absl::InfiniteFuture() : std::min(hostless_since_, absl::Now());
  if (absl::Now() - hostless_since_ < kHostPatience) return hosted;
  return absl::FailedPreconditionError(hosted.status().message());
}

bool BrowserProvider::ShouldReplaceCurrent() const {
  // Replacing a new browser frees little memory, and for a moment both of them run.
  return pages_ >= pages_per_browser_ || (pages_ >= pages_per_browser_ / 10 && MemoryIsShort());
}

void BrowserProvider::RetireCurrent() {
  const std::shared_ptr<Browser> old = std::exchange(current_, nullptr);
  if (!old->connection.closed()) return CountEnd("recycled");
  if (old->connection.answered()) {
    base::Log(base::LogLevel::kWarning, "replacing a browser that crashed or hung",
              {{"stderr", old->process->StderrSummary()}});
    return CountEnd("lost");
  }
  const absl::Status failure = old->StartFailure(*program_);
  if (refusal_.ok())
    base::Log(base::LogLevel::kError, "cannot render", {{"cause", failure.message()}});
  CountEnd("did-not-start");
  refusal_ = failure;
  refuse_until_ = absl::Now() + kStartBackoff;
}

std::vector<std::shared_ptr<Browser>> BrowserProvider::Running() const {
  absl::MutexLock lock(&mutex_);
  std::vector<std::shared_ptr<Browser>> running;
  for (const std::weak_ptr<Browser>& started : started_) {
    if (std::shared_ptr<Browser> browser = started.lock()) running.push_back(std::move(browser));
  }
  return running;
}

void BrowserProvider::WatchMemory() {
  const int64_t limit = int64_t{settings_.memory_mib} << 20;
  while (!ending_.WaitForNotificationWithTimeout(kMemoryCheckInterval)) {
    int64_t total = 0;
    for (const std::shared_ptr<Browser>& browser : Running()) {
      if (browser->connection.closed()) continue;
      const int64_t bytes = browser->process->MemoryBytes();
      if (total + bytes <= limit) {
        total += bytes;
        continue;
      }
      // Its pages are then rendered one at a time, so only one that is too large by itself fails.
      base::Log(base::LogLevel::kWarning, "ending a browser that has outgrown its memory limit",
                {{"limit_mib", absl::StrCat(settings_.memory_mib)}});
      browser->connection.Close();
      browser->process->Kill();
    }
    half_full_ = total > limit / 2;
  }
}

bool BrowserProvider::IsCurrent(const Browser& browser) const {
  absl::MutexLock lock(&mutex_);
  return current_.get() == &browser && !browser.connection.closed();
}

void BrowserProvider::Close() {
  absl::MutexLock lock(&mutex_);
  refusal_ = absl::CancelledError("the renderer is stopping");
  refuse_until_ = absl::InfiniteFuture();
  for (const std::weak_ptr<Browser>& started : started_) {
    if (const std::shared_ptr<Browser> browser = started.lock()) browser->connection.Close();
  }
}

}  // namespace parallax::extractor
