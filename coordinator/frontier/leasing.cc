#include "coordinator/frontier/leasing.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "base/ids.h"
#include "coordinator/frontier/admission.h"
#include "coordinator/frontier/prefetch.h"
#include "coordinator/pages/freshness.h"
#include "coordinator/pages/page_ids.h"
#include "coordinator/pages/signature.h"
#include "coordinator/pages/stored_content.h"
#include "coordinator/probes/site_probes.h"
#include "coordinator/project/crawl_options.h"
#include "coordinator/resources/resource_queue.h"
#include "coordinator/resources/resource_records.h"
#include "runtime/facts/reading.h"
#include "web/url/site_host.h"

namespace parallax::coordinator {
namespace {

internal::Policy PolicyOf(const Site& site) {
  const v1::CrawlOptions& options = site.options();
  internal::Policy policy;
  policy.set_project_id(site.project());
  policy.set_crawl_id(site.crawl_id());
  policy.set_site_id(site.id());
  policy.set_user_agent(UserAgentHeader(options.user_agent()));
  policy.set_sealed_headers(site.crawl->spec.sealed_headers());
  if (!policy.sealed_headers().empty()) {
    for (const auto& [host, https_only] : site.scope.record().seed_hosts()) {
      internal::HeaderHost& entry = *policy.add_header_hosts();
      entry.set_host(host);
      entry.set_https_only(https_only);
    }
  }
  *policy.mutable_agents() = options.audit().agents();
  *policy.mutable_options() = OptionsForWorkers(options);
  // The fetcher keeps credentials from excluded URLs.
  if (!policy.sealed_headers().empty())
    *policy.mutable_options()->mutable_exclude() = options.exclude();
  return policy;
}

// The bus delivers again what a dead worker held, so a lease is only the backstop, and is long.
absl::Duration LeaseLifetime(const v1::CrawlOptions& options) {
  return absl::Minutes(5) +
         4 * (base::FromProto(options.timeout()) + base::FromProto(options.render_timeout()) +
              base::FromProto(options.delay()));
}

std::optional<absl::Time> SitemapDate(const v1::Page& page, const Site& site, runtime::Step& step) {
  internal::SitemapEntry listed;
  if (site.options().has_max_age() &&
      step.Read(site.keys.SitemapEntry(PageIdOf(site.id(), page.url())), listed) &&
      listed.has_lastmod()) {
    return base::FromProto(listed.lastmod());
  }
  return std::nullopt;
}

void RequestBaseline(const internal::PageRecord& record, const internal::ContentSource& source,
                     internal::FetchRequest& request) {
  internal::Baseline& baseline = *request.add_baselines();
  baseline.set_url(record.page().url());
  *baseline.mutable_response() = record.stored();
  // A crawl without rendering has kept the rendered signature, but stored no DOM.
  if (record.has_rendered() && record.stored().dom_hash().empty() && source.is_dom()) {
    baseline.mutable_response()->set_dom_hash(source.hash());
  }
}

// Has the extractor read anew what the Page has from another way of reading. If there is nothing of
// the kind, returns the hash of its content's source.
std::string RequestReading(const internal::PageRecord& record, internal::FetchRequest& request,
                           runtime::Step& step) {
  const v1::Page& page = record.page();
  if (!page.has_current_version_id()) return "";
  const internal::Reading reading = runtime::ReadingOf(request.policy().options());
  const bool has_other_signatures =
      HasSignatureOfOtherReading(record, reading.facts_version(), runtime::SelectorsId(reading));
  std::optional<internal::ContentRecord> content = ReadCurrentContent(page, step);
  if (content && !has_other_signatures && runtime::IsSameReading(content->reading(), reading)) {
    return content->source().hash();
  }
  if (!content) {
    v1::PageVersion version;
    if (!step.Read(keys::Version(page.current_version_id()), version)) return "";
    content = UnreadContent(version, record);
  }
  if (has_other_signatures && record.has_stored())
    RequestBaseline(record, content->source(), request);
  content->clear_digests();
  internal::RereadRequest& reread = *request.add_rereads();
  reread.set_version_id(page.current_version_id());
  *reread.mutable_content() = *std::move(content);
  return "";
}

void OfferStoredCopy(internal::FetchRequest& request, const Site& site, runtime::Step& step) {
  internal::PageRecord record = ReadPage(request.lease().url(), site, step);
  // A redirect has brought this copy only just now, and timing must not show in an observation.
  if (record.updated_in() == site.crawl_id()) return;
  if (record.page().has_redirects_to()) {
    RequestReading(ReadPage(record.page().redirects_to(), site, step), request, step);
  }
  request.set_known_source_hash(RequestReading(record, request, step));
  const FetchMode mode =
      ChooseFetchMode(record, site.options(), SitemapDate(record.page(), site, step), step.now());
  if (mode == FetchMode::kDownload) return;
  *request.mutable_stored() = std::move(*record.mutable_stored());
  request.set_reuse(mode == FetchMode::kReuse);
}

std::string Serialised(const internal::FetchRequest& request, const internal::Task& task) {
  if (!task.has_site_probe()) return request.SerializeAsString();
  internal::FetchRequest fitted = request;
  PrepareRequest(task.site_probe(), fitted);
  return fitted.SerializeAsString();
}

}  // namespace

bool SendRequests(uint32_t max_rank, int share, Site& site, runtime::Step& step) {
  const int concurrency = static_cast<int>(site.options().concurrency());
  const int window = site.storage_error.empty() ? std::max(share, concurrency) : 1;
  int in_flight = site.frontier.leased();
  std::vector<Frontier::Leased> leases =
      site.frontier.Lease({.max_rank = max_rank,
                           .leases = window,
                           .concurrency = concurrency,
                           .lifetime = LeaseLifetime(site.options())},
                          step);
  if (leases.empty()) return false;

  const bool resumed = site.crawl->spec.revision() > 1;
  bool withdrew = false;
  internal::FetchRequest request;
  *request.mutable_policy() = PolicyOf(site);
  for (auto& [lease, task] : leases) {
    const bool is_page = task.kind() == internal::TASK_KIND_PAGE;
    if (is_page ? resumed && WithdrawIfExcluded(task.url(), in_flight, site, step)
                : IsDroppedResource(task, site)) {
      if (task.is_prefetch()) ForgetPrefetch(task.url(), site, step);
      site.frontier.Settle(lease.key(), task, step);
      withdrew = true;
      continue;
    }
    ++in_flight;
    lease.set_site_id(site.id());
    lease.set_is_seed(task.rank() == rank::kSeeds);
    if (task.has_probe()) *lease.mutable_probe() = task.probe();
    *request.mutable_lease() = std::move(lease);
    request.clear_stored();
    request.clear_reuse();
    request.clear_baselines();
    request.clear_rereads();
    request.clear_known_source_hash();
    request.clear_earlier_probe();
    if (is_page) OfferStoredCopy(request, site, step);
    if (task.probe().purpose() == internal::PROBE_PURPOSE_RESOURCE)
      OfferStoredResource(request, site, step);
    step.Emit({.topic = runtime::Topic::kFetchRequests,
               .route = base::RouteOf(web::RegistrableDomain(task.url())),
               .value = Serialised(request, task)});
  }
  return withdrew;
}

}  // namespace parallax::coordinator
