#include "coordinator/results/update_page.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/ids.h"
#include "base/metrics.h"
#include "coordinator/frontier/admission.h"
#include "coordinator/pages/freshness.h"
#include "coordinator/results/admit_links.h"
#include "coordinator/site/site_files.h"

namespace parallax::coordinator {
namespace {

using internal::PageRecord;

void Identify(const PageRecord& record, const Site& site, v1::PageObservation& seen) {
  const v1::Page& page = record.page();
  seen.set_project_id(site.project());
  seen.set_crawl_id(site.crawl_id());
  seen.set_site_id(site.id());
  seen.set_requested_url(page.url());
  seen.set_page_id(page.page_id());
  seen.set_observation_id(base::MakeId({site.crawl_id(), site.id(), page.url()}));
  seen.set_discovery(record.discovery());
  if (page.has_depth()) seen.set_depth(page.depth());
  if (page.has_referrer_url()) seen.set_referrer_url(page.referrer_url());
}

// The extractor cannot know the scope, which seeds' redirects change, and calls all links external.
void SortLinks(const Scope& scope, v1::PageObservation& seen) {
  std::vector<v1::Link*> links(seen.external_links_size());
  // Both lists have one owner, which is all that "unsafe" asks for.
  seen.mutable_external_links()->UnsafeArenaExtractSubrange(0, seen.external_links_size(),
                                                            links.data());
  for (v1::Link* link : links) {
    const bool internal = scope.HasHost(link->href());
    (internal ? seen.mutable_internal_links() : seen.mutable_external_links())
        ->UnsafeArenaAddAllocated(link);
  }
}

void JudgeSeed(const v1::PageObservation& seen, Site& site) {
  site.scope_changed |= site.scope.FollowSeed(seen);
  const bool answered = seen.status_code() != 0 || !seen.redirect_chain().empty();
  if (site.options().list() ? answered : HasContent(seen) && site.scope.Contains(seen.url())) {
    site.counts().set_usable_seeds(site.counts().usable_seeds() + 1);
  } else if (!site.run.status().has_seed_error()) {
    site.run.mutable_status()->set_seed_error(
        absl::StrCat(seen.requested_url(), ": ",
                     HasContent(seen) ? absl::StrCat("it redirects out of scope, to ", seen.url())
                                      : DescribeFailure(seen)));
  }
}

void Tally(const v1::PageObservation& seen, v1::CrawlCounts& counts) {
  static const base::Counter published("observations_total", "Observations published.");
  published.Add();
  const auto one_if = [](bool condition) { return condition ? 1 : 0; };
  const bool blocked = IsBlockedByRobots(seen);
  counts.set_done(counts.done() + 1);
  counts.set_queued(counts.queued() - 1);
  counts.set_blocked_by_robots(counts.blocked_by_robots() + one_if(blocked));
  counts.set_errors(counts.errors() +
                    one_if(!blocked && (seen.has_fetch_error() || seen.status_code() >= 400)));
  counts.set_rendered(counts.rendered() +
                      one_if(seen.render_status() == v1::RENDER_STATUS_RENDERED));
  counts.set_render_failed(counts.render_failed() +
                           one_if(seen.render_status() == v1::RENDER_STATUS_FAILED));
  counts.set_not_modified(counts.not_modified() +
                          one_if(seen.retrieval() == v1::RETRIEVAL_NOT_MODIFIED));
  counts.set_reused(counts.reused() + one_if(seen.retrieval() == v1::RETRIEVAL_REUSED));
  counts.set_transfer_bytes(counts.transfer_bytes() + seen.transfer_bytes());
}

void PublishChange(const v1::PageChange& change, Site& site, runtime::Step& step) {
  std::string value = change.SerializeAsString();
  step.Put(keys::Change(site.id(), site.crawl_id(), change.page_id()), value);
  step.Emit({.topic = runtime::Topic::kPageChanges,
             .route = base::RouteOf(site.id()),
             .key = change.page_id(),
             .project = site.project(),
             .value = std::move(value)});
  const std::string type =
      absl::AsciiStrToLower(absl::StripPrefix(v1::ChangeType_Name(change.type()), "CHANGE_TYPE_"));
  ++(*site.counts().mutable_changes())[type];
}

Outcome OutcomeOf(const internal::ExtractedPage& page, const Site& site) {
  return {page.observation(), page.stored(), site.options().user_agent(), page.baseline()};
}

// Writes `record`, having applied the outcome unless this crawl has brought it one already.
void UpdatePage(PageRecord record, const internal::ExtractedPage& page, Site& site,
                runtime::Step& step) {
  if (record.updated_in() != site.crawl_id()) {
    record.set_updated_in(site.crawl_id());
    PageUpdate update = ApplyOutcome(std::move(record), OutcomeOf(page, site), step.now());
    if (update.version) step.Write(keys::Version(update.version->version_id()), *update.version);
    if (update.change) PublishChange(*update.change, site, step);
    record = std::move(update.record);
  }
  step.Write(keys::Page(record.page().page_id()), record);
}

// Content at the end of a redirect belongs to the final URL's Page.
void UpdateFinalPage(const internal::ExtractedPage& page, Site& site, runtime::Step& step) {
  const v1::PageObservation& seen = page.observation();
  if (seen.url() == seen.requested_url() || seen.status_code() == 0) return;
  if (!site.scope.Contains(seen.url()) || !site.crawl->filter.Allows(seen.url())) return;
  PageRecord record = ReadPage(seen.url(), site, step);
  if (record.updated_in() == site.crawl_id()) return;
  if (!record.page().has_first_seen() && !HasContent(seen)) return;
  // The Page's own request will carry its baseline.
  if (AwaitsBaseline(record, OutcomeOf(page, site))) return;
  if (record.admitted_in() != site.crawl_id()) {
    v1::Page& target = *record.mutable_page();
    target.clear_depth();
    if (seen.has_depth()) target.set_depth(seen.depth());
    target.set_referrer_url(seen.requested_url());
  }
  UpdatePage(std::move(record), page, site, step);
}

void AdmitLinks(const v1::PageObservation& seen, Site& site, runtime::Step& step) {
  DiscoveredUrl found = {.referrer = seen.url()};
  if (seen.has_depth()) found.depth = seen.depth() + 1;
  ForEachFollowableUrl(seen, site.options(), [&](absl::string_view href, bool nofollow) {
    found.href = href;
    found.nofollow = nofollow;
    AdmitOrSkip(found, site, step);
  });
}

}  // namespace

void Publish(internal::ExtractedPage& page, const std::string& requested_url, Site& site,
             runtime::Step& step) {
  v1::PageObservation& seen = *page.mutable_observation();
  PageRecord record = ReadPage(requested_url, site, step);
  record.set_observed(true);
  Identify(record, site, seen);
  if (seen.discovery() == v1::DISCOVERY_SEED) JudgeSeed(seen, site);
  SortLinks(site.scope, seen);
  Tally(seen, site.counts());

  UpdatePage(std::move(record), page, site, step);
  UpdateFinalPage(page, site, step);
  if (site.scope.HasHost(seen.url())) QueueOriginFiles(page, site, step);
  if (HasContent(seen) && site.scope.Contains(seen.url())) {
    if (!site.options().list()) AdmitLinks(seen, site, step);
    QueueProbes(seen, site, step);
  }
  step.Emit({.topic = runtime::Topic::kObservations,
             .route = base::RouteOf(site.id()),
             .key = seen.observation_id(),
             .project = site.project(),
             .value = seen.SerializeAsString()});
}

}  // namespace parallax::coordinator
