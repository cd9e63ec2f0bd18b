#include "auditor/checks/changes/changes.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/target_state.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

// A page in one of the two crawls.
struct PageInCrawl {
  PageInCrawl(const CrawlIndex& crawl, uint32_t number)
      : page(crawl.pages[number]), compared(crawl.compared[number]) {}

  IndexedPage page;
  ComparedPage compared;
};

// Why what two crawls saw of a page cannot be set side by side; "" if it can.
absl::string_view WhyNotComparable(const IndexedPage& old, const IndexedPage& page) {
  if (old.render_failed) return kRenderFailedReason;
  return old.is_partial || page.is_partial ? kListWasCut : "";
}

// A coroutine must own its arguments, as it outlives the call.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
IncrementalTask EachEarlierPage(const SiteAuditContext& site,
                                std::function<void(const PageInCrawl&)> visit) {
  for (uint32_t number = 1; number <= site.before.page_count(); ++number) {
    visit(PageInCrawl(site.before, number));
    co_yield kYield;
  }
}

// The site rule that calls `kRule` for each page that both crawls found live at the same URL.
template <void (*kRule)(const PageInCrawl&, const PageInCrawl&, const SiteReporter&,
                        const SiteAuditContext&)>
IncrementalTask OnEachPair(SiteAuditContext& site, const SiteReporter& report) {
  return EachEarlierPage(site, [&](const PageInCrawl& old) {
    const UrlId url = old.page.url;
    const IndexedUrl target = site.now.urls[url];
    const PageInCrawl now(site.now, target.page);
    if (!old.page.is_ok() || target.final_url != url) return;
    if (now.page.has_failed()) return report.NotEvaluated(url, WhyFailed(now.page));
    if (!now.page.is_ok()) return;
    if (old.page.client_redirect != 0 || now.page.client_redirect != 0) return;
    // Once a page is no longer indexable, its other changes do not matter.
    if (old.page.indexable && StateOf(url, site).kind == TargetState::kUnusable) return;
    if (const absl::string_view reason = WhyNotComparable(old.page, now.page); !reason.empty()) {
      return report.NotEvaluated(url, reason);
    }
    kRule(old, now, report, site);
  });
}

IncrementalTask BecameNonIndexable(SiteAuditContext& site, const SiteReporter& report) {
  return EachEarlierPage(site, [&](const PageInCrawl& old) {
    const UrlId url = old.page.url;
    const IndexedUrl target = site.now.urls[url];
    const bool was_indexable = old.page.is_ok() && old.page.indexable;
    if (target.final_url == 0 || (!was_indexable && !old.page.has_failed())) return;
    const TargetState state = StateOf(url, site);
    if (!was_indexable) {
      if (state.kind != TargetState::kUnusable || site.now.pages[target.page].has_failed()) return;
      return report.NotEvaluated(url, "the earlier crawl could not read the page");
    }
    if (state.kind == TargetState::kUnknown) return report.NotEvaluated(url, state.problem);
    if (state.kind != TargetState::kUnusable) return;
    const int status = target.answer.status;
    if (status >= 500 && !target.answer.disallowed && site.options().retries() == 0) {
      return report.NotEvaluated(url, "a server error was not tried again");
    }
    if (status == 200 && old.page.render_failed && !target.answer.disallowed) {
      return report.NotEvaluated(url, kRenderFailedReason);
    }
    Fault fault = state.ToFault("This page was indexable, and now", site);
    fault.evidence["before"] = "indexable";
    fault.evidence["now"] = state.problem;
    const LinkStatus link_status = site.link_status[url];
    if ((status == 404 || status == 410) && !link_status.is_linked && !link_status.is_start) {
      fault.severity = kNotice;
      absl::StrAppend(&fault.message, "; the crawl found no link to it");
    }
    report.Fail(url, std::move(fault));
  });
}

void CanonicalChanged(const PageInCrawl& old, const PageInCrawl& now, const SiteReporter& report,
                      const SiteAuditContext& site) {
  if (old.page.canonical == now.page.canonical) return;
  const std::string was = site.strings.urls[old.page.canonical];
  const std::string is = site.strings.urls[now.page.canonical];
  report.Fail(now.page.url,
              {.message = absl::StrCat("The canonical was ", was, ", and is now ", is),
               .evidence = {{"before", was}, {"now", is}},
               .related_urls = {now.page.is_canonicalised() ? is : was}});
}

bool AreHtml(const PageInCrawl& old, const PageInCrawl& now) {
  return old.page.is_html && now.page.is_html;
}

void BecameJsDependent(const PageInCrawl& old, const PageInCrawl& now, const SiteReporter& report,
                       const SiteAuditContext& site) {
  if (!AreHtml(old, now)) return;
  if (!now.compared.is_shell_known) {
    return report.NotEvaluated(now.page.url, "the check for text that needs scripts is off");
  }
  if (now.page.is_unrendered() && old.compared.shell_message.empty()) {
    return report.NotEvaluated(now.page.url, kScriptsNotRun);
  }
  if (now.compared.shell_message.empty() || !old.compared.shell_message.empty()) return;
  if (!old.page.is_rendered) {
    return report.NotEvaluated(now.page.url, "the earlier crawl did not render the page");
  }
  const std::string share = site.strings.texts[now.compared.shell_message];
  report.Fail(now.page.url,
              {.message = absl::StrCat("The text used to be in the HTML, and now ", share),
               .evidence = {{"before", "the text is in the HTML"}, {"now", share}}});
}

void ContentDrop(const PageInCrawl& old, const PageInCrawl& now, const SiteReporter& report,
                 const SiteAuditContext& /*site*/) {
  if (!AreHtml(old, now)) return;
  if (old.page.facts_version != now.page.facts_version)
    return report.NotEvaluated(now.page.url, kMixedFacts);
  if (old.page.words < report.Limit("min_words") || now.page.words >= old.page.words ||
      now.page.words > report.Limit("max_kept_share") * old.page.words) {
    return;
  }
  if (old.page.is_rendered != now.page.is_rendered) {
    return report.NotEvaluated(now.page.url, "only one of the crawls rendered the page");
  }
  if (now.page.tried_websocket) return report.NotEvaluated(now.page.url, kTriedWebSocket);
  report.Fail(now.page.url, {.message = absl::StrCat("The text shrank from ", old.page.words,
                                                     " words to ", now.page.words),
                             .evidence = {{"before", absl::StrCat(old.page.words, " words")},
                                          {"now", absl::StrCat(now.page.words, " words")}}});
}

std::set<std::string> LostTypes(const ComparedPage& old, const ComparedPage& page,
                                const SiteAuditContext& site) {
  if (old.entity_types.empty() || page.entities_are_cut) return {};
  std::set<std::string> lost = absl::StrSplit(site.strings.texts[old.entity_types], '\n');
  for (const auto type : absl::StrSplit(site.strings.texts[page.entity_types], '\n')) {
    lost.erase(std::string(type));
  }
  return lost;
}

std::set<std::string> LostAlternates(const IndexedPage& old, const IndexedPage& page,
                                     const SiteAuditContext& site) {
  const bool knows_sitemaps = site.info.saw_all_urls && !site.now.has_unreadable_sitemap() &&
                              !site.options().list() && !site.options().no_sitemaps();
  if (!knows_sitemaps && site.before.listings[old.url].alternate_count > 0) return {};
  const MergedAlternates kept = site.now.AlternatesOf(page);
  if (kept.is_cut) return {};
  std::set<std::string> lost;
  for (const IndexedAlternate& alternate : site.before.AlternatesOf(old).all) {
    if (std::ranges::count(kept.all, alternate) > 0) continue;
    lost.insert(
        absl::StrCat(site.strings.codes[alternate.code], " ", site.strings.urls[alternate.target]));
  }
  return lost;
}

void MetadataChanged(const PageInCrawl& old, const PageInCrawl& now, const SiteReporter& report,
                     const SiteAuditContext& site) {
  if (!AreHtml(old, now)) return;
  std::vector<std::string> changes;
  std::vector<std::string> before;
  std::vector<std::string> after;
  const auto compare = [&](absl::string_view name, Extent old_text, Extent new_text) {
    const std::string was = site.strings.texts[old_text];
    const std::string is = site.strings.texts[new_text];
    if (was == is) return;
    changes.push_back(absl::StrCat("the ", name, " changed"));
    before.push_back(absl::StrCat(name, ": ", was));
    after.push_back(absl::StrCat(name, ": ", is));
  };
  const auto lose = [&](absl::string_view name, const std::set<std::string>& lost) {
    if (lost.empty()) return;
    changes.push_back(absl::StrCat("it lost ", name));
    before.push_back(absl::StrCat(name, ": ", absl::StrJoin(lost, ", ")));
  };
  compare("title", old.page.title, now.page.title);
  compare("description", old.page.description, now.page.description);
  compare("H1", old.compared.h1, now.compared.h1);
  lose("JSON-LD types", LostTypes(old.compared, now.compared, site));
  lose("hreflang annotations", LostAlternates(old.page, now.page, site));
  if (changes.empty()) return;
  report.Fail(
      now.page.url,
      {.message = absl::StrCat("Since the last crawl ", absl::StrJoin(changes, ", ")),
       .evidence = {{"before", absl::StrJoin(before, "\n")}, {"now", absl::StrJoin(after, "\n")}}});
}

Fault AccessFault(uint64_t agents, const UrlSample& pages, const SiteStrings& strings) {
  Fault fault = {.related_urls = pages.Texts()};
  std::vector<absl::string_view> tokens;
  for (size_t bit = 0; bit < strings.agents.size(); ++bit) {
    if ((agents >> bit & 1) == 0) continue;
    tokens.push_back(strings.agents[bit]);
    if (tokens.back() == "Googlebot" || tokens.back() == "Bingbot") fault.severity = kError;
  }
  fault.evidence = {{"agents", absl::StrJoin(tokens, ", ")},
                    {"pages", absl::StrCat(pages.count())}};
  fault.message = absl::StrCat("robots.txt now closes ", CountOfPages(pages.count()), " to ",
                               fault.evidence["agents"]);
  return fault;
}

IncrementalTask RobotsAccess(SiteAuditContext& site, const SiteReporter& report) {
  KeyGroups closed_pages = site.NewGroups();
  // By the URL of a robots.txt.
  ScratchArray<uint64_t> blocked_agents(site.scratch);
  co_yield EachEarlierPage(site, [&](const PageInCrawl& old) {
    const uint64_t agents = old.compared.allowed_agents &
                            site.now.compared[site.now.urls[old.page.url].page].blocked_agents;
    if (agents == 0 || !old.page.answer.on_site) return;
    const UrlId file =
        site.strings.urls.NumberOf(web::OriginOf(site.strings.urls[old.page.url]) + "/robots.txt");
    blocked_agents.Edit(file) |= agents;
    closed_pages.Add(file, old.page.url);
  });
  co_yield EachSample(site, closed_pages, [&](uint64_t file, const UrlSample& pages) {
    report.Fail(static_cast<UrlId>(file), AccessFault(blocked_agents[file], pages, site.strings));
  });
}

}  // namespace

std::vector<Check> CrawlChangeChecks() {
  return {
      {.id = "change-became-non-indexable",
       .severity = kError,
       .scope = Scope::kSite,
       .needs = kEarlierCrawl,
       .reads_noindex = true,
       .follows = Cause::kUnusableUrl,
       .summary = "A page that was indexable no longer is",
       .why =
           "It will leave search results, and its visitors with it. A release that carries a test "
           "site's settings often does this. The finding is a notice if it is gone and unlinked.",
       .fix = "Undo the change if it was not meant. Otherwise redirect the URL to its successor, "
              "and remove the links to it.",
       .site = BecameNonIndexable},

      {.id = "change-canonical",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kEarlierCrawl,
       .summary = "The canonical names another URL than in the last crawl",
       .why = "Search engines will move the page's standing to the new target.",
       .fix = "Check that the new target is meant, and that it shows the same content.",
       .site = OnEachPair<CanonicalChanged>},

      {.id = "change-content-drop",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kEarlierCrawl,
       .summary = "The page has lost much of its text since the last crawl",
       .why = "A failed data source or a broken template still answers 200, and what is gone "
              "stops ranking.",
       .fix = "Compare the page with its previous version, and restore what went by accident.",
       .thresholds = {{"min_words", 100}, {"max_kept_share", 0.5}},
       .site = OnEachPair<ContentDrop>},

      {.id = "change-became-js-dependent",
       .severity = kError,
       .scope = Scope::kSite,
       .needs = kEarlierCrawl | kRendered,
       .follows = Cause::kShell,
       .summary = "Text that was in the HTML now needs scripts",
       .why =
           "The page looks the same in a browser, but crawlers that run no scripts have lost it.",
       .fix = "Find the release that moved rendering to the browser, and render on the server "
              "again.",
       .site = OnEachPair<BecameJsDependent>},

      {.id = "change-robots-access",
       .severity = kWarning,
       .scope = Scope::kOrigin,
       .needs = kEarlierCrawl,
       .summary = "robots.txt now blocks a crawler from pages that it could fetch",
       .why = "That crawler stops reading them, and they fade from its results or answers. The "
              "finding is an error for Googlebot or Bingbot.",
       .fix = "Compare robots.txt with its last version, and remove rules that were not meant.",
       .site = RobotsAccess},

      {.id = "change-metadata",
       .severity = kNotice,
       .scope = Scope::kSite,
       .needs = kEarlierCrawl,
       .summary = "The title, description or H1 changed, or structured data or hreflang was lost",
       .why = "These shape how the page appears in results, and a template can alter them "
              "unnoticed.",
       .fix = "Check that the change was meant.",
       .site = OnEachPair<MetadataChanged>},
  };
}

}  // namespace parallax::auditor
