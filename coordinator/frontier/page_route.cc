#include "coordinator/frontier/page_route.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "coordinator/frontier/fetch_request.h"
#include "coordinator/frontier/sampling.h"
#include "coordinator/frontier/stored_copy.h"

namespace parallax::coordinator {
namespace {

constexpr int kMaxPackPages = 64;

// A page waits to share a pack only while the site has more than enough work to go on with.
uint32_t PackPages(const Frontier& frontier) {
  return frontier.unleased() < frontier.leased() ? 0
                                                 : std::min(frontier.leased() / 4, kMaxPackPages);
}

// Sends the page's next request. With `may_wait`, not while another lease asks for the same URL.
void Send(PageLease& page, bool may_wait, Site& site, runtime::Step& step) {
  site.frontier.Renew(page.lease, step.now());
  internal::FetchRequest request;
  *request.mutable_policy() = PolicyOf(site);
  *request.mutable_lease() = page.lease;
  if (page.handover) *request.mutable_handover() = *page.handover;
  page.is_repeat = OfferStoredCopy(request, site, step);
  if (page.unrendered && !page.is_repeat) {
    *request.mutable_stored() = *page.unrendered;
    request.set_reuse(true);
  }
  page.waits = false;
  if (!page.is_repeat) {
    const std::string& key = page.lease.key();
    auto& download = site.page_leases.downloads.try_emplace(page.url(), key).first->second;
    page.waits = may_wait && download.key != key;
    if (page.waits) return download.waiting.push_back(key);
  }
  // Pages wait for a sample, so it must not come to wait for one of them.
  request.set_report_redirects(!page.is_sample);
  request.set_is_sample(page.is_sample);
  request.set_pack_pages(PackPages(site.frontier));
  SendToFetcher(request, step);
}

PageLease* FindWaiting(const std::string& key, Site& site) {
  const auto found = site.page_leases.by_key.find(key);
  return found != site.page_leases.by_key.end() && found->second.waits ? &found->second : nullptr;
}

// Those that waited get the page's answer. If it brought none, they all ask for themselves.
void EndDownload(const PageLease& page, Site& site, runtime::Step& step) {
  auto& downloads = site.page_leases.downloads;
  const auto download = downloads.find(page.url());
  if (download == downloads.end() || download->second.key != page.lease.key()) return;
  const std::vector<std::string> waiting = std::move(download->second.waiting);
  downloads.erase(download);
  for (const std::string& key : waiting) {
    if (PageLease* next = FindWaiting(key, site)) Send(*next, /*may_wait=*/false, site, step);
  }
}

internal::TemplateRecord ReadTemplate(uint64_t id, const Site& site, runtime::Step& step) {
  internal::TemplateRecord record;
  step.Read(site.keys.Template(id), record);
  return record;
}

void SendAsSample(PageLease& page, Site& site, runtime::Step& step) {
  ++site.page_leases.samples[page.template_id].under_way;
  page.is_sample = true;
  Send(page, /*may_wait=*/false, site, step);
}

// False if the page stays unrendered, as it has come.
bool RenderOrWait(const internal::ExtractedPage& extracted, PageLease& page, Site& site,
                  runtime::Step& step) {
  page.template_id = extracted.template_id();
  const auto samples = site.page_leases.samples.find(page.template_id);
  internal::TemplateRecord record = ReadTemplate(page.template_id, site, step);
  const SampleChoice choice = ChooseSample(
      record, samples == site.page_leases.samples.end() ? 0 : samples->second.under_way);
  if (choice != SampleChoice::kWait && !record.differs()) {
    CountChoice(choice, record);
    step.Write(site.keys.Template(page.template_id), record);
  }
  if (choice == SampleChoice::kLeaveOut) return false;

  page.unrendered.reset();
  if (extracted.stored().has_visit() && extracted.observation().url() == page.url()) {
    page.unrendered = extracted.stored();
  }
  page.waits = choice == SampleChoice::kWait;
  if (page.waits) {
    samples->second.waiting.push_back(page.lease.key());
  } else {
    SendAsSample(page, site, step);
  }
  return true;
}

void LearnFromRender(const internal::ExtractedPage& page, const Site& site, runtime::Step& step) {
  const v1::PageObservation& seen = page.observation();
  if (page.template_id() == 0 || page.is_repeat() || !seen.has_render_facts() ||
      !site.crawl->shows_difference) {
    return;
  }
  internal::TemplateRecord record = ReadTemplate(page.template_id(), site, step);
  if (record.differs()) return;
  RenderShowed showed = RenderShowed::kNothing;
  if (seen.has_rendered_pass()) {
    showed = site.crawl->shows_difference(seen) ? RenderShowed::kDifference
                                                : RenderShowed::kNoDifference;
  }
  CountRender(showed, record);
  step.Write(site.keys.Template(page.template_id()), record);
}

// A page that is not to be a sample goes out again as it is, since its observation was not kept.
void EndSample(uint64_t template_id, Site& site, runtime::Step& step) {
  PageLeases::Samples& samples = site.page_leases.samples[template_id];
  --samples.under_way;
  const internal::TemplateRecord record = ReadTemplate(template_id, site, step);
  for (; !samples.waiting.empty(); samples.waiting.pop_front()) {
    const SampleChoice choice = ChooseSample(record, samples.under_way);
    if (choice == SampleChoice::kWait) return;
    PageLease* page = FindWaiting(samples.waiting.front(), site);
    if (page == nullptr) continue;
    if (choice == SampleChoice::kRender && record.sampled_out() == 0) {
      SendAsSample(*page, site, step);
    } else {
      Send(*page, /*may_wait=*/false, site, step);
    }
  }
  if (samples.under_way == 0) site.page_leases.samples.erase(template_id);
}

void FollowRedirect(internal::Handover handover, PageLease& page, Site& site, runtime::Step& step) {
  // A record may come twice.
  if (page.handover && handover.redirect_chain_size() <= page.handover->redirect_chain_size())
    return;
  EndDownload(page, site, step);
  page.handover = std::move(handover);
  page.unrendered.reset();
  Send(page, /*may_wait=*/true, site, step);
}

}  // namespace

void RequestPage(internal::Lease lease, Site& site, runtime::Step& step) {
  PageLease& page = site.page_leases.by_key[lease.key()];
  page.lease = std::move(lease);
  Send(page, /*may_wait=*/true, site, step);
}

bool ContinuePage(internal::Extracted& result, Site& site, runtime::Step& step) {
  const bool is_unrendered =
      result.page().observation().render_status() == v1::RENDER_STATUS_SAMPLED_OUT;
  const bool is_stage = result.has_redirected() || is_unrendered;
  const auto found = site.page_leases.by_key.find(result.lease().key());
  if (found == site.page_leases.by_key.end() || !site.frontier.Find(result.lease(), step)) {
    return is_stage;
  }
  PageLease& page = found->second;
  // Such a stage is from before a restart, or has come twice.
  if (is_stage && (page.waits || page.is_sample)) return true;
  if (result.has_redirected()) {
    FollowRedirect(std::move(*result.mutable_redirected()), page, site, step);
    return true;
  }
  if (result.has_stored_body_lost() && page.handover) ForgetStoredCopy(page.url(), site, step);
  if (!result.has_page()) return false;
  result.mutable_page()->set_is_repeat(page.is_repeat);
  return is_unrendered && !page.is_repeat && RenderOrWait(result.page(), page, site, step);
}

void EndPage(const std::string& key, const internal::ExtractedPage* accepted, Site& site,
             runtime::Step& step) {
  if (accepted != nullptr) {
    KeepAnswer(*accepted, site, step);
    LearnFromRender(*accepted, site, step);
  }
  if (site.frontier.IsLeased(key)) return;
  const auto ended = site.page_leases.by_key.extract(key);
  if (ended.empty()) return;
  const PageLease& page = ended.mapped();
  EndDownload(page, site, step);
  if (page.is_sample) EndSample(page.template_id, site, step);
}

}  // namespace parallax::coordinator
