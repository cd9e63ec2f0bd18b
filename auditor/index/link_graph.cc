#include "auditor/index/link_graph.h"

#include "auditor/index/target_state.h"

namespace parallax::auditor {
namespace {

bool HidesLinks(const IndexedPage& page) {
  const FinalAnswer& answer = page.answer;
  if (answer.withheld) return !answer.disallowed;
  return answer.is_mute() || answer.status >= 500 || page.is_partial || page.links_are_cut;
}

void MarkLinked(UrlId target, UrlId source, SiteAuditContext& site) {
  if (target == source) return;
  const UrlId end = site.now.urls[target].final_url;
  if (end == source) return;
  site.linkage.Edit(target).is_linked = true;
  if (end != 0) site.linkage.Edit(end).is_linked = true;
}

}  // namespace

IncrementalTask SurveyLinks(SiteAuditContext& site) {
  co_yield site.EachPage([&](const IndexedPage& page) {
    site.unread_pages += HidesLinks(page) ? 1 : 0;
    site.unrendered_pages += page.is_unrendered() ? 1 : 0;
    site.failed_renders += page.render_failed ? 1 : 0;
    if (page.client_redirect != 0) MarkLinked(page.client_redirect, page.url, site);
    for (uint64_t i = page.links.begin; i < page.links.end(); ++i) {
      const IndexedLink link = site.now.links[i];
      if (link.is_external || link.target == page.url) continue;
      if (const Linkage known = site.linkage[link.target]; known.is_target && known.is_linked) {
        continue;
      }
      site.linkage.Edit(link.target).is_target = true;
      MarkLinked(link.target, page.url, site);
    }
  });
  co_yield site.EachUrl([&](UrlId url) {
    const IndexedUrl request = site.now.urls[url];
    if (!request.is_seed) return;
    site.linkage.Edit(url).is_start = true;
    site.linkage.Edit(request.final_url).is_start = true;
  });
}

absl::string_view WhyLinksMayBeMissing(const SiteAuditContext& site, const SiteRule& rule) {
  const v1::CrawlOptions& options = site.options();
  if (options.list()) return "a list crawl follows no links";
  if (!site.facts.is_whole || !options.include().empty() || !options.exclude().empty() ||
      options.scope() == v1::SCOPE_PREFIX) {
    return kCrawlIncomplete;
  }
  if (static_cast<double>(site.unread_pages) > rule.Limit(kMaxUnreadPages.name)) {
    return "the links of some pages could not be read";
  }
  return "";
}

IncrementalTask LinkWalk::Run() {
  for (uint64_t next = 0; next < queue_.size(); ++next) {
    const UrlId url = queue_[next];
    const uint32_t level = levels_[url];
    const Extent links = site_.now.PageAt(url).links;
    for (uint64_t i = links.begin; i < links.end(); ++i) {
      const IndexedLink link = site_.now.links[i];
      if (link.is_external || (link.is_js_only && graph_ == Graph::kRaw)) continue;
      Reach(link.target, level + 1);
    }
    co_yield kYield;
  }
}

void LinkWalk::Reach(UrlId url, uint32_t level) {
  while (url != 0 && levels_[url] == 0) {
    levels_.Edit(url) = level;
    const IndexedUrl target = site_.now.urls[url];
    if (target.page != 0) queue_.Append(url);
    if (target.final_url != url) {
      url = target.final_url;
    } else {
      const IndexedPage page = site_.now.pages[target.page];
      url = page.redirects_by_script && graph_ == Graph::kRaw ? 0 : page.client_redirect;
    }
  }
}

}  // namespace parallax::auditor
