#include "coordinator/probes/site_probes.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/clock.h"
#include "coordinator/probes/agent_sample.h"
#include "coordinator/probes/probe_plan.h"
#include "runtime/facts/abridge.h"
#include "runtime/facts/page_answer.h"
#include "web/url/site_host.h"

namespace parallax::coordinator {
namespace {

using internal::SiteProbe;

constexpr int kPagesPerStep = 32;
// A firewall that drops packets to port 80 must not hold up the end of the crawl for long.
constexpr absl::Duration kOtherAddressTimeout = absl::Seconds(10);

bool IsInScope(const std::string& url, const Site& site) {
  return site.scope.Contains(url) && site.crawl->filter.Allows(url);
}

// "/" may redirect, as to a language.
bool IsHomePage(const v1::PageObservation& seen) {
  return web::PathAndQuery(seen.url()) == "/" ||
         (web::PathAndQuery(seen.requested_url()) == "/" &&
          web::SiteHost(seen.requested_url()) == web::SiteHost(seen.url()));
}

void Queue(SiteProbe probe, Site& site, runtime::Step& step) {
  internal::Task task;
  task.set_kind(internal::TASK_KIND_SITE_PROBE);
  task.set_url(probe.url());
  task.set_rank(rank::kProbes);
  *task.mutable_site_probe() = std::move(probe);
  site.frontier.Add(task, step);
}

void Publish(SiteProbe probe, const Site& site, runtime::Step& step) {
  internal::SiteEvent event;
  *event.mutable_site_probe() = std::move(probe);
  site.NotifyAuditor(std::move(event), step);
}

void QueuePlannedProbes(Site& site, runtime::Step& step) {
  const std::string& seed_url = site.run.probing().seed_url();
  if (seed_url.empty() || !MakesSiteProbes(site.options())) return;
  v1::PageObservation home;
  const bool has_home = step.Read(site.keys.HomePage(web::OriginOf(seed_url)), home);
  const ProbedSite probed = {
      .seed_url = seed_url,
      .home = has_home ? &home : nullptr,
      .is_in_scope = [&](const std::string& url) { return IsInScope(url, site); }};
  for (PlannedProbe& planned : PlanSiteProbes(probed, site.options())) {
    if (planned.is_requested) {
      Queue(std::move(planned.probe), site, step);
    } else {
      Publish(std::move(planned.probe), site, step);
    }
  }
}

void QueueComparisons(v1::PageObservation page, Site& site, runtime::Step& step) {
  SiteProbe probe;
  probe.set_purpose(SiteProbe::PURPOSE_AGENT);
  probe.set_url(page.url());
  *probe.mutable_crawled() = std::move(page);
  const auto& agents = site.options().compare_agents();
  for (const std::string& agent : std::set(agents.begin(), agents.end())) {
    probe.set_agent(agent);
    Queue(probe, site, step);
  }
}

// All that the auditor compares of a page that was not rendered.
std::string RawSideOf(v1::PageObservation page) {
  page.clear_render_status();
  page.clear_render_facts();
  page.clear_rendered_pass();
  page.clear_client_redirect();
  page.clear_omitted();
  return page.SerializeAsString();
}

bool NeedsControl(const SiteProbe& probe) {
  if (probe.purpose() != SiteProbe::PURPOSE_AGENT || probe.has_control()) return false;
  const v1::PageObservation& answer = probe.answer();
  const bool was_left_out = answer.fetch_error_kind() == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS &&
                            answer.redirect_chain().empty();
  return !was_left_out && answer.status_code() != 429 &&
         RawSideOf(answer) != RawSideOf(probe.crawled());
}

}  // namespace

void NoteForProbes(const v1::PageObservation& seen, Site& site, runtime::Step& step) {
  if (seen.status_code() != 200 || !runtime::IsHtmlPage(seen)) return;
  const bool is_seed = seen.discovery() == v1::DISCOVERY_SEED;
  const bool is_home = IsHomePage(seen);
  const bool compares_agents = !site.options().compare_agents().empty();
  if (!(is_seed || is_home || compares_agents) || !site.scope.Contains(seen.url())) return;

  const std::string& seed_url = site.run.probing().seed_url();
  if (is_seed && (seed_url.empty() || seen.url() < seed_url)) {
    site.run.mutable_probing()->set_seed_url(seen.url());
  }
  if (is_home) step.Write(site.keys.HomePage(web::OriginOf(seen.url())), runtime::Abridge(seen));
  if (compares_agents && !site.crawl->filter.Excludes(seen.url())) OfferToSample(seen, site, step);
}

bool QueueSiteProbes(Site& site, runtime::Step& step) {
  internal::SiteProbing& probing = *site.run.mutable_probing();
  if (!probing.queued_site_probes()) QueuePlannedProbes(site, step);
  probing.set_queued_site_probes(true);
  for (int i = 0; i < kPagesPerStep && !probing.queued_all(); ++i) {
    if (std::optional<v1::PageObservation> page = TakeFromSample(site, step)) {
      QueueComparisons(*std::move(page), site, step);
    } else {
      probing.set_queued_all(true);
    }
  }
  return probing.queued_all();
}

bool IsOfOtherAddress(const SiteProbe& probe) {
  return probe.purpose() == SiteProbe::PURPOSE_HTTP_HOME ||
         probe.purpose() == SiteProbe::PURPOSE_WWW_TWIN;
}

void PrepareRequest(const SiteProbe& probe, internal::FetchRequest& request) {
  if (!probe.has_answer()) request.set_compared_agent(probe.agent());
  if (!IsOfOtherAddress(probe)) return;
  auto& timeout = *request.mutable_policy()->mutable_options()->mutable_timeout();
  timeout = base::ToProto(std::min(base::FromProto(timeout), kOtherAddressTimeout));
}

void JoinAnswer(SiteProbe so_far, SiteProbe& result) {
  (so_far.has_answer() ? so_far.mutable_control() : so_far.mutable_answer())
      ->Swap(result.mutable_answer());
  so_far.set_no_such_host(result.no_such_host());
  result = std::move(so_far);
}

void FinishSiteProbe(SiteProbe probe, Site& site, runtime::Step& step) {
  if (NeedsControl(probe)) return Queue(std::move(probe), site, step);
  Publish(std::move(probe), site, step);
}

}  // namespace parallax::coordinator
