#include "export/gate.h"

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "auditor/engine/audited_page.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "client/crawl_state.h"
#include "export/disk_set.h"
#include "export/shortest_key_sample.h"
#include "runtime/facts/page_answer.h"

namespace parallax::exports {
namespace {

constexpr size_t kWorstFindingsKept = 20;
constexpr size_t kUrlsKept = 5;

bool IsWorse(const v1::Finding& a, const v1::Finding& b) {
  return std::forward_as_tuple(b.severity(), a.check_id(), a.url()) <
         std::forward_as_tuple(a.severity(), b.check_id(), b.url());
}

void KeepIfAmongWorst(const v1::Finding& finding, std::vector<v1::Finding>& worst) {
  if (worst.size() == kWorstFindingsKept) {
    if (!IsWorse(finding, worst.back())) return;
    worst.pop_back();
  }
  worst.insert(std::ranges::upper_bound(worst, finding, IsWorse), finding);
}

absl::Status CountFindings(const GateRules& rules, const CrawlRecords& records,
                           GateVerdict& verdict) {
  if (!rules.baseline) {
    verdict.counted = {{v1::SEVERITY_ERROR, records.summary.errors()},
                       {v1::SEVERITY_WARNING, records.summary.warnings()},
                       {v1::SEVERITY_NOTICE, records.summary.notices()}};
    return absl::OkStatus();
  }
  return records.findings(records.crawl.crawl_id(), [&](const v1::Finding& finding) {
    if (rules.baseline->contains(finding.finding_id())) {
      ++verdict.known;
    } else {
      ++verdict.counted[finding.severity()];
      KeepIfAmongWorst(finding, verdict.worst);
    }
    return absl::OkStatus();
  });
}

// How many URLs are of one kind, and the shortest of them.
class UrlCount {
 public:
  void Add(const std::string& url) {
    ++count_;
    first_.Offer({url});
  }

  uint64_t count() const { return count_; }

  Gap AsGap(std::string cause) const {
    Gap gap = {.cause = std::move(cause)};
    for (const auto& [key, nothing] : first_) gap.urls.push_back(key.text);
    return gap;
  }

 private:
  uint64_t count_ = 0;
  ShortestKeySample<std::monostate> first_{kUrlsKept};
};

// What became of the URLs that a crawl admitted.
struct Coverage {
  uint64_t admitted = 0;
  // Distinct HTML pages, and the URLs that are none: errors, redirects and other files.
  uint64_t pages = 0;
  UrlCount without_page;
  UrlCount denied_render;
  UrlCount refused;
  UrlCount refused_seeds;
  UrlCount closed_by_robots;
  // For a crawl that shrank: the earlier crawl's pages that it lacks.
  UrlCount lost_pages;
};

// Whether a render failed through Parallax's own limits or a refusal, and not through the page.
bool WasDeniedRender(const v1::PageObservation& seen) {
  const v1::RenderFailure failure = seen.render_facts().failure();
  return seen.render_status() == v1::RENDER_STATUS_FAILED &&
         failure != v1::RENDER_FAILURE_UNSPECIFIED && failure != v1::RENDER_FAILURE_UNFINISHED &&
         failure != v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE;
}

bool IsPageOfSite(const v1::PageObservation& seen) {
  return runtime::IsHtmlPage(seen) && auditor::EndsOnSite(seen);
}

absl::StatusOr<Coverage> MeasureCoverage(const CrawlRecords& records) {
  Coverage coverage;
  DiskSet pages;
  RETURN_IF_ERROR(
      records.observations(records.crawl.crawl_id(), [&](const v1::PageObservation& seen) {
        const std::string& url = seen.requested_url();
        const bool is_page = IsPageOfSite(seen);
        ++coverage.admitted;
        if (is_page && pages.Insert("", seen.url())) {
          ++coverage.pages;
          if (WasDeniedRender(seen)) coverage.denied_render.Add(seen.url());
        }
        if (!is_page || url != seen.url()) coverage.without_page.Add(url);
        if (runtime::IsRefused(seen)) {
          coverage.refused.Add(url);
          if (seen.discovery() == v1::DISCOVERY_SEED) coverage.refused_seeds.Add(url);
        }
        if (seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS ||
            seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_ROBOTS_UNREACHABLE) {
          coverage.closed_by_robots.Add(url);
        }
        return pages.status();
      }));
  if (!records.crawl.has_shrinkage()) return coverage;
  absl::Status listed = records.observations(
      records.crawl.shrinkage().earlier_crawl_id(), [&](const v1::PageObservation& seen) {
        if (IsPageOfSite(seen) && pages.Insert("", seen.url())) coverage.lost_pages.Add(seen.url());
        return pages.status();
      });
  // The shrinkage stands even if the earlier crawl has been pruned since.
  if (!listed.ok() && !absl::IsNotFound(listed)) return listed;
  return coverage;
}

// Why the audit has not come to its end, if so.
std::optional<std::string> WhyUnfinished(const v1::Crawl& crawl, const v1::Summary& summary) {
  if (std::optional<std::string> partial = client::PartialCoverage(crawl, summary)) return partial;
  if (const uint64_t lost = summary.unreadable_observations(); lost > 0) {
    return base::Counted(lost, "observation") + " could not be read from storage";
  }
  if (!summary.complete()) return "the site-wide checks have not finished";
  return std::nullopt;
}

// First causes come first: a refusal may well be why there are too few pages.
std::vector<Gap> GapsIn(const Coverage& coverage, const v1::Crawl& crawl, const GateRules& rules) {
  std::vector<Gap> gaps;
  const auto share = [&](const UrlCount& urls) {
    return absl::StrCat(base::Grouped(urls.count()), " of ",
                        base::Counted(coverage.admitted, "URL"));
  };
  constexpr char kRefused[] = " answered 429 or a bot challenge";
  if (const UrlCount& seeds = coverage.refused_seeds; seeds.count() > 0) {
    gaps.push_back(seeds.AsGap(base::Counted(seeds.count(), "seed") + kRefused));
  } else if (coverage.refused.count() * 10 > coverage.admitted) {
    gaps.push_back(coverage.refused.AsGap(share(coverage.refused) + kRefused));
  }
  if (const UrlCount& closed = coverage.closed_by_robots; closed.count() * 2 > coverage.admitted) {
    gaps.push_back(closed.AsGap(absl::StrCat("robots.txt closed ", share(closed), " to Parallax")));
  }
  if (const UrlCount& denied = coverage.denied_render; denied.count() > 0) {
    gaps.push_back(
        denied.AsGap(base::Counted(denied.count(), "page") +
                     " got no render, through a limit of Parallax's or a refusal such as 429"));
  }
  if (coverage.pages == 0) {
    gaps.push_back(coverage.without_page.AsGap("no HTML page was audited"));
  } else if (coverage.pages < rules.min_pages) {
    gaps.push_back(coverage.without_page.AsGap(
        absl::StrCat("it audited ", base::Counted(coverage.pages, "HTML page"),
                     ", and --min-pages is ", base::Grouped(rules.min_pages))));
  } else if (crawl.has_shrinkage() && !rules.accept_mass_changes) {
    const v1::Shrinkage& shrinkage = crawl.shrinkage();
    gaps.push_back(coverage.lost_pages.AsGap(
        absl::StrCat("it audited ", base::Counted(shrinkage.pages(), "page"),
                     ", under half of the ", base::Grouped(shrinkage.earlier_pages()),
                     " in the last whole crawl; if that is intended, give --accept-mass-changes")));
  } else if (const uint64_t held = crawl.counts().held_changes();
             held > 0 && !rules.accept_mass_changes) {
    gaps.push_back({.cause = absl::StrCat(
                        "what it saw of ", base::Counted(held, "page"),
                        " looks like an outage; if that is intended, give --accept-mass-changes")});
  }
  return gaps;
}

}  // namespace

absl::StatusOr<GateVerdict> DecideGate(const GateRules& rules, const CrawlRecords& records) {
  using enum GateVerdict::Outcome;
  GateVerdict verdict;
  RETURN_IF_ERROR(CountFindings(rules, records, verdict));
  if (!rules.fail_on) return verdict;
  if (std::any_of(verdict.counted.lower_bound(*rules.fail_on), verdict.counted.end(),
                  [](const auto& entry) { return entry.second > 0; })) {
    verdict.outcome = kFailed;
    return verdict;
  }
  if (std::optional<std::string> cause = WhyUnfinished(records.crawl, records.summary)) {
    verdict.gaps = {{.cause = *std::move(cause)}};
  } else {
    ASSIGN_OR_RETURN(const Coverage coverage, MeasureCoverage(records));
    verdict.gaps = GapsIn(coverage, records.crawl, rules);
  }
  verdict.outcome = verdict.gaps.empty() ? kPassed : kUndecided;
  return verdict;
}

}  // namespace parallax::exports
