#include "auditor/table/site_graph.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "auditor/engine/audited_page.h"
#include "auditor/index/page_traits.h"
#include "runtime/facts/fetch_error.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

constexpr size_t kMemoryBytes = size_t{128} << 20;

}  // namespace

SiteGraph::SiteGraph(Links kept)
    : scratch(/*path=*/"", kMemoryBytes),
      numbers(scratch),
      urls(scratch),
      links(scratch),
      kept_(kept) {}

void SiteGraph::Read(const internal::Segment& segment) {
  for (const v1::PageObservation& seen : segment.observations()) Add(seen);
  for (const internal::Probe& probe : segment.probes()) Add(probe);
}

bool SiteGraph::Describes(const v1::PageObservation& seen) {
  const UrlId requested = numbers.NumberOf(seen.requested_url());
  return urls[numbers.NumberOf(seen.url())].described_by == requested;
}

void SiteGraph::Add(const v1::PageObservation& seen) {
  const UrlId requested = numbers.NumberOf(seen.requested_url(), UrlInterner::Source::kRequest);
  const UrlId final_url = numbers.NumberOf(seen.url(), UrlInterner::Source::kRedirect);
  const AuditedPage page(seen, v1::AuditSettings::default_instance());
  GraphUrl start = urls[requested];
  start.final_url = final_url;
  start.answer = FinalAnswerOf(page);
  start.first_status = FirstStatusOf(seen);
  start.was_requested = true;
  start.is_seed = seen.discovery() == v1::DISCOVERY_SEED;
  start.loops = seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_REDIRECT_LOOP;
  urls.Edit(requested) = start;
  if (start.loops) return;

  // Of several requests that end at one URL, its own counts, or else the alphabetically first.
  GraphUrl end = urls[final_url];
  if (end.described_by != 0 && requested != final_url &&
      (end.described_by == final_url || numbers[end.described_by] < numbers[requested])) {
    return;
  }
  end.described_by = requested;
  if (!end.was_requested) {
    end.final_url = final_url;
    end.answer = start.answer;
    end.first_status = seen.status_code();
  }
  end.client_redirect = page.redirects_in_browser() ? numbers.NumberOf(seen.client_redirect()) : 0;
  end.links = kept_ == Links::kKept && IsLinkSource(seen) ? AddLinks(seen, final_url) : Extent{};
  urls.Edit(final_url) = end;
}

void SiteGraph::Add(const internal::Probe& probe) {
  const UrlId url = numbers.NumberOf(probe.url());
  if (const GraphUrl known = urls[url]; known.was_requested || known.described_by != 0) return;
  const UrlId final_url = probe.final_url().empty() ? url : numbers.NumberOf(probe.final_url());
  urls.Edit(url) = {.final_url = final_url,
                    .answer = {.status = static_cast<uint16_t>(probe.status_code()),
                               .challenged = probe.bot_challenge(),
                               .was_blocked = runtime::IsBlocked(probe.fetch_error_kind()),
                               .no_such_host = probe.no_such_host()},
                    .first_status = static_cast<uint16_t>(FirstStatusOf(probe))};
}

Extent SiteGraph::AddLinks(const v1::PageObservation& seen, UrlId source) {
  std::vector<GraphLink> found;
  for (const v1::Link& link : seen.internal_links()) {
    found.push_back({.target = numbers.NumberOf(link.href()),
                     .is_nofollow = std::ranges::count(link.rel(), "nofollow") > 0});
  }
  for (const v1::Pass* pass : {&seen.raw_pass(), &seen.rendered_pass()}) {
    for (const std::string& url : pass->frame_urls()) {
      if (web::SiteHost(url) != web::SiteHost(seen.url())) continue;
      found.push_back({.target = numbers.NumberOf(url), .is_frame = true});
    }
  }
  std::ranges::sort(found, {}, [](const GraphLink& link) {
    return std::tuple<UrlId, bool, bool>(link.target, link.is_frame, link.is_nofollow);
  });
  const uint64_t begin = links.size();
  UrlId last = 0;
  for (const GraphLink& link : found) {
    if (link.target != last && link.target != source) links.Append(link);
    last = link.target;
  }
  return {.begin = begin, .size = links.size() - begin};
}

bool IsLinkSource(const v1::PageObservation& seen) {
  return seen.status_code() / 100 == 2 && !seen.bot_challenge() && EndsOnSite(seen);
}

}  // namespace parallax::auditor
