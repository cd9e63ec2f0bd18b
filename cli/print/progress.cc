#include "cli/print/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "cli/print/terminal.h"
#include "client/crawl_state.h"

namespace parallax::cli {
namespace {

constexpr absl::Duration kRateWindow = absl::Seconds(10);
constexpr absl::Duration kStalledAfter = absl::Seconds(2);
constexpr absl::Duration kLongestPlainInterval = absl::Minutes(1);

std::string WaitingOn(const v1::Crawl& crawl) {
  if (crawl.state() == v1::CRAWL_STATE_PAUSED) return client::StateAndReason(crawl);
  std::string ordinary;
  for (const v1::SiteStatus& site : crawl.sites()) {
    if (site.waiting_on().empty()) continue;
    if (site.wait() != v1::WAIT_PAGES && site.wait() != v1::WAIT_TURN) return site.waiting_on();
    if (ordinary.empty()) ordinary = site.waiting_on();
  }
  return ordinary;
}

}  // namespace

std::string Progress::Line(const v1::Crawl& crawl, absl::Time now) {
  const v1::CrawlCounts& counts = crawl.counts();
  if (recent_.empty() || recent_.back().done != counts.done()) advanced_at_ = now;
  recent_.push_back({now, counts.done()});
  while (recent_.size() > 2 && now - recent_[1].at >= kRateWindow) recent_.pop_front();
  const double seconds = std::max(absl::ToDoubleSeconds(now - recent_[0].at), 0.1);
  const double rate =
      static_cast<double>(counts.done() - std::min(counts.done(), recent_[0].done)) / seconds;

  std::string line =
      absl::StrFormat("%s done, %s queued, %.*f pages/s, %s", base::Grouped(counts.done()),
                      base::Grouped(counts.queued()), rate < 10 ? 1 : 0, rate,
                      base::Counted(counts.errors(), "error"));
  if (crawl.site_count() > 1) {
    absl::StrAppend(&line, ", ", base::Grouped(crawl.ended_site_count()), " of ",
                    base::Counted(crawl.site_count(), "site"));
  }
  if (now - advanced_at_ >= kStalledAfter) {
    const std::string cause = WaitingOn(crawl);
    if (!cause.empty()) absl::StrAppend(&line, "; waiting: ", base::Printable(cause));
  }
  return line;
}

ProgressDisplay::~ProgressDisplay() {
  if (is_drawn_) std::fputs("\r\033[K", stderr);
}

void ProgressDisplay::Show(const std::string& line, absl::Time now) {
  if (const std::optional<size_t> width = TerminalWidth(STDERR_FILENO)) {
    // The cursor rests at the start, so that a log line takes this one's place.
    std::fputs(absl::StrCat("\r", FitToWidth(line, *width - 1), "\033[K\r").c_str(), stderr);
    is_drawn_ = true;
  } else if (!shown_at_) {
    shown_at_ = now;
  } else if (now - *shown_at_ >= interval_) {
    PrintMessage(line);
    shown_at_ = now;
    interval_ = std::min(interval_ * 1.5, kLongestPlainInterval);
  }
}

}  // namespace parallax::cli
