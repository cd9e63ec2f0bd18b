#include "extractor/process/parser_pool.h"

#include <algorithm>
#include <utility>

#include "absl/base/config.h"
#include "absl/time/clock.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "web/http/media_type.h"

namespace parallax::extractor {
namespace {

// The sanitizers' builds are unoptimised, and would overrun on any large page.
#if defined(ABSL_HAVE_ADDRESS_SANITIZER) || defined(ABSL_HAVE_THREAD_SANITIZER)
constexpr int kSlowdown = 30;
#else
constexpr int kSlowdown = 1;
#endif

// A small PDF can hold thousands of pages.
constexpr int kPdfSlowdown = 3;

absl::Status Stopped() { return absl::CancelledError("the parsers are stopping"); }

void ReportFailure(absl::string_view url, absl::string_view why) {
  static const base::Counter failures("parse_failures_total",
                                      "Documents that the parser gave up on.");
  failures.Add();
  base::Log(base::LogLevel::kWarning, "cannot parse a page", {{"url", url}, {"error", why}});
}

}  // namespace

bool IsXhtml(absl::string_view content_type) {
  return web::MediaTypeOf(content_type) == "application/xhtml+xml";
}

void ParserPool::WarmUp(int processes) {
  const absl::MutexLock lock(&mutex_);
  while (std::cmp_less(idle_.size() + busy_.size(), std::min(processes, options_.processes))) {
    auto started = ParserProcess::Start(options_.memory_bytes);
    if (!started.ok()) return;
    idle_.push_back(*std::move(started));
  }
}

absl::StatusOr<internal::ParsedDocument> ParserPool::Parse(const internal::ParseRequest& request,
                                                           absl::string_view bytes) {
  ASSIGN_OR_RETURN(std::unique_ptr<ParserProcess> process, Acquire());
  const absl::Duration limit =
      options_.time_limit * (request.is_pdf() ? kPdfSlowdown : 1) +
      options_.time_per_mib * kSlowdown * static_cast<int>(bytes.size() >> 20);
  static const base::Latency latency("parse_seconds",
                                     "Time to parse a document and extract from it.");
  internal::ParseRequest sent = request;
  if (options_.force_gumbo) sent.set_force_gumbo(true);
  const absl::Time start = absl::Now();
  absl::StatusOr<internal::ParsedDocument> document = process->Parse(sent, bytes, limit);
  latency.Observe("", absl::Now() - start);
  if (!Release(std::move(process))) return Stopped();
  if (!document.ok()) {
    const std::string why(document.status().message());
    document.emplace().set_error(why);
  }
  if (document->has_error()) ReportFailure(request.url(), document->error());
  static const base::Counter parses("parses_total", "Documents by what read them.", "route");
  parses.Add(request.is_pdf() ? "pdf" : document->was_streamed() ? "stream" : "gumbo");
  return document;
}

void ParserPool::Stop() {
  const absl::MutexLock lock(&mutex_);
  stopped_ = true;
  for (ParserProcess* process : busy_) process->Interrupt();
}

bool ParserPool::HasRoomOrStopped() const {
  return stopped_ || std::cmp_less(busy_.size(), options_.processes);
}

absl::StatusOr<std::unique_ptr<ParserProcess>> ParserPool::Acquire() {
  const absl::MutexLock lock(&mutex_, absl::Condition(this, &ParserPool::HasRoomOrStopped));
  if (stopped_) return Stopped();
  // One that died while idle must not cost the next page.
  while (!idle_.empty() && !idle_.back()->is_alive()) idle_.pop_back();
  if (idle_.empty()) {
    ASSIGN_OR_RETURN(auto started, ParserProcess::Start(options_.memory_bytes));
    idle_.push_back(std::move(started));
  }
  std::unique_ptr<ParserProcess> process = std::move(idle_.back());
  idle_.pop_back();
  busy_.insert(process.get());
  return process;
}

bool ParserPool::Release(std::unique_ptr<ParserProcess> process) {
  const absl::MutexLock lock(&mutex_);
  busy_.erase(process.get());
  idle_.push_back(std::move(process));
  return !stopped_;
}

}  // namespace parallax::extractor
