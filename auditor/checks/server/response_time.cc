#include "auditor/checks/server/response_time.h"

#include <cstdint>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "auditor/engine/site_audit_context.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

// The response times of one origin's pages.
class Timings {
 public:
  void Add(uint16_t milliseconds) {
    ++counts_[milliseconds];
    ++count_;
  }

  uint64_t count() const { return count_; }
  double MedianSeconds() const { return (At((count_ - 1) / 2) + At(count_ / 2)) / 2000.0; }

 private:
  int At(uint64_t rank) const {
    for (const auto& [milliseconds, count] : counts_) {
      if (rank < count) return milliseconds;
      rank -= count;
    }
    return 0;
  }

  std::map<uint16_t, uint64_t> counts_;
  uint64_t count_ = 0;
};

IncrementalTask ResponseSlow(SiteAuditContext& site, const SiteReporter& report) {
  const double max_seconds = report.Limit("max_seconds");
  KeyGroups by_home = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok() || !page.is_html) return;
    by_home.Add(site.strings.urls.NumberOf(web::OriginOf(site.strings.urls[page.url]) + "/"),
                page.url);
  });
  while (by_home.NextGroup()) {
    Timings timings;
    UrlSample slow;
    while (const UrlId url = by_home.NextMember()) {
      const uint16_t milliseconds = site.now.PageAt(url).response_time_ms;
      if (milliseconds > 0) timings.Add(milliseconds);
      if (milliseconds > 1000 * max_seconds) slow.Add(url, site.strings.urls);
      co_yield kYield;
    }
    const auto home = static_cast<UrlId>(by_home.key());
    if (timings.count() == 0 || static_cast<double>(timings.count()) < report.Limit("min_pages")) {
      report.NotEvaluated(home, "too few pages were downloaded to time the server");
    } else if (const double median = timings.MedianSeconds(); median > max_seconds) {
      report.Fail(home, {.message = absl::StrFormat("The median response time of %s is %.1f s",
                                                    CountOfPages(timings.count()), median),
                         .evidence = {{"medianMs", absl::StrFormat("%.0f", 1000 * median)},
                                      {"pages", absl::StrCat(slow.count())}},
                         .related_urls = slow.Texts()});
    }
  }
}

}  // namespace

std::vector<Check> ResponseTimeChecks() {
  return {
      {.id = "response-slow",
       .severity = kNotice,
       .scope = Scope::kOrigin,
       .needs = kServer,
       .summary = "The server is slow to answer for most pages",
       .why = "Nothing can be shown before the HTML arrives, and search engines fetch fewer pages "
              "from a slow host.",
       .fix = "Cache whole pages or put a CDN in front, and profile the slowest template. Crawl "
              "with --concurrency 1 to see whether it is slow only under load.",
       .thresholds = {{"max_seconds", 1.5}, {"min_pages", 5}},
       .site = ResponseSlow},
  };
}

}  // namespace parallax::auditor
