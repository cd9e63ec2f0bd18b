#include "coordinator/results/publish.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/ids.h"
#include "base/metrics.h"
#include "coordinator/pages/freshness.h"
#include "coordinator/site/site_files.h"
#include "runtime/facts/page_answer.h"

namespace parallax::coordinator {
namespace {

void Tally(const internal::ExtractedPage& page, v1::CrawlCounts& counts) {
  const v1::PageObservation& seen = page.observation();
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
  counts.set_renders_reused(counts.renders_reused() + one_if(seen.render_reused()));
  counts.set_sampled_out(counts.sampled_out() +
                         one_if(seen.render_status() == v1::RENDER_STATUS_SAMPLED_OUT));
  counts.set_not_modified(counts.not_modified() +
                          one_if(seen.retrieval() == v1::RETRIEVAL_NOT_MODIFIED));
  counts.set_reused(counts.reused() + one_if(seen.retrieval() == v1::RETRIEVAL_REUSED));
  counts.set_unread_seeds(counts.unread_seeds() + one_if(seen.discovery() == v1::DISCOVERY_SEED &&
                                                         runtime::IsUnanswered(seen)));
  if (!page.is_repeat()) counts.set_transfer_bytes(counts.transfer_bytes() + seen.transfer_bytes());
}

// A page counts once, however many URLs redirect to it.
void CountHtmlPage(const v1::PageObservation& seen, Site& site, runtime::Step& step) {
  if (!runtime::IsHtmlPage(seen) || !site.scope.HasHost(seen.url())) return;
  const std::string key = site.keys.CountedPage(base::MakeId({seen.url()}));
  if (step.Get(key).has_value()) return;
  step.Put(key, "");
  site.counts().set_html_pages(site.counts().html_pages() + 1);
}

void PublishPage(const internal::ExtractedPage& page, Site& site, runtime::Step& step) {
  if (page.has_unreachable_robots_txt()) {
    internal::SiteEvent event;
    *event.mutable_origin_files() = UnreachableOriginFiles(page);
    site.NotifyAuditor(std::move(event), step);
  }
  const v1::PageObservation& seen = page.observation();
  Tally(page, site.counts());
  CountHtmlPage(seen, site, step);
  step.Emit({.topic = runtime::Topic::kObservations,
             .route = base::RouteOf(site.id()),
             .key = seen.observation_id(),
             .project = site.project(),
             .value = seen.SerializeAsString()});
}

}  // namespace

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

void Publish(internal::Extracted& result, const std::vector<v1::PageChange>& changes, Site& site,
             runtime::Step& step) {
  for (const v1::PageChange& change : changes) PublishChange(change, site, step);
  if (result.has_page()) return PublishPage(result.page(), site, step);
  internal::SiteEvent event;
  if (result.has_origin_files()) {
    *event.mutable_origin_files() = std::move(*result.mutable_origin_files());
  } else if (result.has_sitemap_chunk()) {
    *event.mutable_sitemap_chunk() = std::move(*result.mutable_sitemap_chunk());
  } else {
    *event.mutable_probe() = std::move(*result.mutable_probe());
  }
  site.NotifyAuditor(std::move(event), step);
}

}  // namespace parallax::coordinator
