#include "auditor/index/link_graph.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

bool HidesLinks(const IndexedPage& page) {
  return page.has_failed() || page.answer.was_blocked || page.is_partial || page.links_are_cut ||
         page.tried_websocket;
}

// Cloudflare's scripts rewrite these links before anyone can follow them.
bool BelongsToCloudflare(absl::string_view url) {
  return absl::StartsWith(web::PathAndQuery(url), "/cdn-cgi/");
}

// Whether a link or a sitemap of this crawl names it as a page of the site.
bool WasMet(UrlId url, const SiteAuditContext& site) {
  return (site.link_status[url].is_target || site.now.listings[url].sitemap != 0) &&
         !BelongsToCloudflare(site.strings.urls[url]);
}

void MarkLinked(UrlId target, UrlId source, SiteAuditContext& site) {
  if (target == source) return;
  const UrlId end = site.now.urls[target].final_url;
  if (end == source) return;
  site.link_status.Edit(target).is_linked = true;
  if (end != 0) site.link_status.Edit(end).is_linked = true;
}

}  // namespace

IncrementalTask MarkLinkedUrls(SiteAuditContext& site) {
  co_yield site.EachPage([&](const IndexedPage& page) {
    ++site.pages;
    site.failed_pages += page.has_failed() ? 1 : 0;
    site.unread_pages += HidesLinks(page) ? 1 : 0;
    site.unrendered_pages += page.is_unrendered() && !page.render_failed ? 1 : 0;
    if (page.client_redirect != 0) MarkLinked(page.client_redirect, page.url, site);
    for (uint64_t i = page.links.begin; i < page.links.end(); ++i) {
      const IndexedLink link = site.now.links[i];
      if (link.is_external || link.target == page.url) continue;
      if (const LinkStatus known = site.link_status[link.target];
          known.is_target && known.is_linked) {
        continue;
      }
      site.link_status.Edit(link.target).is_target = true;
      MarkLinked(link.target, page.url, site);
    }
  });
  co_yield site.EachUrl([&](UrlId url) {
    const IndexedUrl request = site.now.urls[url];
    if (request.final_url == 0 && WasMet(url, site)) ++site.unread_pages;
    if (!request.is_seed) return;
    site.link_status.Edit(url).is_start = true;
    site.link_status.Edit(request.final_url).is_start = true;
  });
}

// A coroutine must own its arguments, as it outlives the call.
// NOLINTBEGIN(performance-unnecessary-value-param)
IncrementalTask EachFaultyLinkTarget(SiteAuditContext& site,
                                     std::function<bool(UrlId, const IndexedUrl&)> is_faulty,
                                     std::function<void(UrlId, const UrlSample&)> visit) {
  ScratchArray<bool> faulty(site.scratch);
  bool any_is_faulty = false;
  co_yield site.EachUrl([&](UrlId url) {
    if (site.link_status[url].is_target && is_faulty(url, site.now.urls[url]) &&
        !BelongsToCloudflare(site.strings.urls[url])) {
      faulty.Edit(url) = any_is_faulty = true;
    }
  });
  if (!any_is_faulty) co_return;

  KeyGroups sources = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    for (uint64_t i = page.links.begin; i < page.links.end(); ++i) {
      const UrlId target = site.now.links[i].target;
      if (faulty[target]) sources.Add(target, page.url);
    }
  });
  co_yield EachSample(site, sources, [&](uint64_t key, const UrlSample& sample) {
    visit(static_cast<UrlId>(key), sample);
  });
}
// NOLINTEND(performance-unnecessary-value-param)

Fault LinkFault(absl::string_view problem, const UrlSample& sources) {
  return {.message =
              absl::StrCat(CountOfPages(sources.count()), sources.count() == 1 ? " links" : " link",
                           " to this URL, which ", problem),
          .evidence = {{"linkingPages", absl::StrCat(sources.count())}},
          .related_urls = sources.Texts()};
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
    if (graph_ == Graph::kRenderedAndHreflang && site_.strings.codes.count() > 0) {
      for (const IndexedAlternate& alternate : site_.now.AlternatesOf(site_.now.PageAt(url)).all) {
        Reach(alternate.target, level + 1);
      }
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
