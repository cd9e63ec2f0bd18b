#include "client/crawl_state.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "base/text/json_writer.h"
#include "base/text/units.h"

namespace parallax::client {

bool IsOver(v1::CrawlState state) {
  return state == v1::CRAWL_STATE_FINISHED || state == v1::CRAWL_STATE_CANCELLED ||
         state == v1::CRAWL_STATE_FAILED;
}

std::string StateWord(v1::CrawlState state) {
  return base::EnumWord(v1::CrawlState_descriptor(), state);
}

std::string StateAndReason(const v1::Crawl& crawl) {
  return absl::StrCat(StateWord(crawl.state()),
                      crawl.reason().empty() ? "" : " (" + crawl.reason() + ")");
}

v1::Crawl WithNoProcess(v1::Crawl crawl) {
  if (IsOver(crawl.state())) return crawl;
  if (crawl.state() != v1::CRAWL_STATE_PAUSED) crawl.set_reason(kInterruptedReason);
  crawl.set_state(v1::CRAWL_STATE_PAUSED);
  for (v1::SiteStatus& site : *crawl.mutable_sites()) {
    if (IsOver(site.state())) continue;
    site.set_state(v1::CRAWL_STATE_PAUSED);
    site.set_wait(v1::WAIT_RESUME);
    site.set_waiting_on("the crawl command to be run again");
  }
  return crawl;
}

std::optional<std::string> BlockingCause(const v1::Crawl& crawl) {
  if (crawl.state() != v1::CRAWL_STATE_RUNNING) return std::nullopt;
  const auto cause = [](const v1::SiteStatus& site, const char* otherwise) {
    return site.waiting_on().empty() ? absl::StrCat(site.name(), otherwise) : site.waiting_on();
  };
  std::optional<std::string> paused_host;
  uint64_t paused = 0;
  for (const v1::SiteStatus& site : crawl.sites()) {
    if (IsOver(site.state())) continue;
    if (site.wait() == v1::WAIT_STORAGE) return cause(site, ": storage is failing");
    if (site.wait() == v1::WAIT_HOST_PAUSED && paused++ == 0) {
      paused_host = cause(site, " keeps refusing requests");
    }
  }
  return paused + crawl.ended_site_count() >= crawl.site_count() ? paused_host : std::nullopt;
}

std::optional<std::string> PartialCoverage(const v1::Crawl& crawl, const v1::Summary& summary) {
  if (crawl.state() == v1::CRAWL_STATE_FINISHED || crawl.state() == v1::CRAWL_STATE_FAILED) {
    return std::nullopt;
  }
  const std::string start =
      absl::StrCat("crawl ", crawl.crawl_id(), " is ", StateAndReason(crawl), ": this covers ");
  const uint64_t stored = summary.observations() - summary.unreadable_observations();
  // A cancelled crawl has dropped its queue, so how many URLs it had found is not known.
  if (crawl.state() == v1::CRAWL_STATE_CANCELLED) {
    return absl::StrCat(start, "only the ", base::Counted(stored, "URL"), " crawled until then");
  }
  const uint64_t found = std::max(stored, crawl.counts().done() + crawl.counts().queued());
  return absl::StrCat(start, base::Grouped(stored), " of the ", base::Counted(found, "URL"),
                      " found so far");
}

}  // namespace parallax::client
