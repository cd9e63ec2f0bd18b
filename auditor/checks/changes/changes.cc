#include "auditor/checks/changes/changes.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "auditor/index/target_state.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

// A page in one of the two crawls.
struct PageThen {
  PageThen(const CrawlIndex& crawl, uint32_t number)
      : page(crawl.pages[number]), more(crawl.compared[number]) {}

  IndexedPage page;
  ComparedPage more;
};

// Why what two crawls saw of a page cannot be set side by side; "" if it can.
absl::string_view WhyUnlike(const IndexedPage& old, const IndexedPage& page) {
  if (old.render_failed || page.render_failed) return kRenderFailedReason;
  return old.is_partial || page.is_partial ? kListWasCut : "";
}

class ChangeRules {
 public:
  explicit ChangeRules(SiteAuditContext& site)
      : site_(site),
        indexability_(site, "change-became-non-indexable"),
        canonical_(site, "change-canonical"),
        content_(site, "change-content-drop"),
        scripts_(site, "change-became-js-dependent"),
        metadata_(site, "change-metadata") {}

  void Judge(const PageThen& old) const {
    const UrlId url = old.page.url;
    const IndexedUrl target = site_.now.urls[url];
    if (!old.page.is_ok() || target.final_url == 0) return;
    if (old.page.indexable && JudgeIndexability(old.page, target)) return;

    const PageThen now(site_.now, target.page);
    if (target.final_url != url || !now.page.is_ok()) return;
    if (old.page.client_redirect != 0 || now.page.client_redirect != 0) return;
    if (const absl::string_view doubt = WhyUnlike(old.page, now.page); !doubt.empty()) {
      for (const SiteRule* rule : {&canonical_, &content_, &scripts_, &metadata_}) {
        rule->NotEvaluated(url, doubt);
      }
      return;
    }
    JudgeCanonical(old.page, now.page);
    if (!old.page.is_html || !now.page.is_html) return;
    JudgeScripts(old, now);
    JudgeWords(old.page, now.page);
    JudgeMetadata(old, now);
  }

 private:
  // True if the page is lost, so that its other changes do not matter.
  bool JudgeIndexability(const IndexedPage& old, const IndexedUrl& target) const {
    const TargetState state = StateOf(old.url, site_);
    const int status = target.answer.status;
    if (state.kind == TargetState::kUnknown) indexability_.NotEvaluated(old.url, state.problem);
    if (state.kind != TargetState::kUnusable) return false;
    if (status >= 500 && !target.answer.disallowed && site_.options().retries() == 0) {
      indexability_.NotEvaluated(old.url, "a server error was not tried again");
    } else if (status == 200 && old.render_failed && !target.answer.disallowed) {
      indexability_.NotEvaluated(old.url, kRenderFailedReason);
    } else {
      Fault fault = state.ToFault("This page was indexable, and now", site_);
      fault.evidence["before"] = "indexable";
      fault.evidence["now"] = state.problem;
      const Linkage linkage = site_.linkage[old.url];
      if ((status == 404 || status == 410) && !linkage.is_linked && !linkage.is_start) {
        fault.severity = kNotice;
        absl::StrAppend(&fault.message, "; the crawl found no link to it");
      }
      indexability_.Fail(old.url, std::move(fault));
    }
    return true;
  }

  void JudgeCanonical(const IndexedPage& old, const IndexedPage& page) const {
    if (old.canonical == page.canonical) return;
    const std::string before = site_.names.urls[old.canonical];
    const std::string now = site_.names.urls[page.canonical];
    canonical_.Fail(page.url,
                    {.message = absl::StrCat("The canonical was ", before, ", and is now ", now),
                     .evidence = {{"before", before}, {"now", now}},
                     .related_urls = {page.is_canonicalised() ? now : before}});
  }

  void JudgeScripts(const PageThen& old, const PageThen& now) const {
    if (now.more.js_only_message.empty() || !old.more.js_only_message.empty()) return;
    if (!old.page.is_rendered) {
      return scripts_.NotEvaluated(now.page.url, "the earlier crawl did not render the page");
    }
    const std::string share = site_.names.texts[now.more.js_only_message];
    scripts_.Fail(now.page.url,
                  {.message = absl::StrCat("The text used to be in the HTML, and now ", share),
                   .evidence = {{"before", "the text is in the HTML"}, {"now", share}}});
  }

  void JudgeWords(const IndexedPage& old, const IndexedPage& page) const {
    if (old.words < content_.Limit("min_words") || page.words >= old.words ||
        page.words > content_.Limit("max_kept_share") * old.words) {
      return;
    }
    if (old.is_rendered != page.is_rendered) {
      return content_.NotEvaluated(page.url, "only one of the crawls rendered the page");
    }
    content_.Fail(page.url, {.message = absl::StrCat("The text shrank from ", old.words,
                                                     " words to ", page.words),
                             .evidence = {{"before", absl::StrCat(old.words, " words")},
                                          {"now", absl::StrCat(page.words, " words")}}});
  }

  void JudgeMetadata(const PageThen& old, const PageThen& now) const {
    std::vector<std::string> changes;
    std::vector<std::string> before;
    std::vector<std::string> after;
    const auto compare = [&](absl::string_view name, Extent old_text, Extent new_text) {
      const std::string was = site_.names.texts[old_text];
      const std::string is = site_.names.texts[new_text];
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
    compare("H1", old.more.h1, now.more.h1);
    lose("JSON-LD types", LostTypes(old.more, now.more));
    lose("hreflang annotations", LostAlternates(old.page, now.page));
    if (changes.empty()) return;
    metadata_.Fail(now.page.url,
                   {.message = absl::StrCat("Since the last crawl ", absl::StrJoin(changes, ", ")),
                    .evidence = {{"before", absl::StrJoin(before, "\n")},
                                 {"now", absl::StrJoin(after, "\n")}}});
  }

  std::set<std::string> LostTypes(const ComparedPage& old, const ComparedPage& page) const {
    if (old.entity_types.empty() || page.entities_are_cut) return {};
    std::set<std::string> lost = absl::StrSplit(site_.names.texts[old.entity_types], '\n');
    for (const auto type : absl::StrSplit(site_.names.texts[page.entity_types], '\n')) {
      lost.erase(std::string(type));
    }
    return lost;
  }

  std::set<std::string> LostAlternates(const IndexedPage& old, const IndexedPage& page) const {
    const bool knows_sitemaps = site_.facts.is_whole && !site_.now.has_unreadable_sitemap() &&
                                !site_.options().list() && !site_.options().no_sitemaps();
    if (!knows_sitemaps && site_.before.listings[old.url].alternate_count > 0) return {};
    const MergedAlternates kept = site_.now.AlternatesOf(page);
    if (kept.is_cut) return {};
    std::set<std::string> lost;
    for (const IndexedAlternate& alternate : site_.before.AlternatesOf(old).all) {
      if (std::ranges::count(kept.all, alternate) > 0) continue;
      lost.insert(
          absl::StrCat(site_.names.codes[alternate.code], " ", site_.names.urls[alternate.target]));
    }
    return lost;
  }

  const SiteAuditContext& site_;
  SiteRule indexability_;
  SiteRule canonical_;
  SiteRule content_;
  SiteRule scripts_;
  SiteRule metadata_;
};

Fault AccessFault(uint64_t agents, const UrlSample& pages, const SiteNames& names) {
  Fault fault = {.related_urls = pages.Texts()};
  std::vector<absl::string_view> tokens;
  for (size_t bit = 0; bit < names.agents.size(); ++bit) {
    if ((agents >> bit & 1) == 0) continue;
    tokens.push_back(names.agents[bit]);
    if (tokens.back() == "Googlebot" || tokens.back() == "Bingbot") fault.severity = kError;
  }
  fault.evidence = {{"agents", absl::StrJoin(tokens, ", ")},
                    {"pages", absl::StrCat(pages.count())}};
  fault.message = absl::StrCat("robots.txt now closes ", CountOfPages(pages.count()), " to ",
                               fault.evidence["agents"]);
  return fault;
}

}  // namespace

std::vector<Check> CrawlChangeChecks() {
  return {
      {.id = "change-became-non-indexable",
       .severity = kError,
       .summary = "A page that was indexable no longer is",
       .why =
           "It will leave search results, and its visitors with it. A release that carries a test "
           "site's settings often does this. The finding is a notice if it is gone and unlinked.",
       .fix = "Undo the change if it was not meant. Otherwise redirect the URL to its successor, "
              "and remove the links to it."},

      {.id = "change-canonical",
       .severity = kWarning,
       .summary = "The canonical names another URL than in the last crawl",
       .why = "Search engines will move the page's standing to the new target.",
       .fix = "Check that the new target is meant, and that it shows the same content."},

      {.id = "change-content-drop",
       .severity = kWarning,
       .summary = "The page has lost much of its text since the last crawl",
       .why = "A failed data source or a broken template still answers 200, and what is gone "
              "stops ranking.",
       .fix = "Compare the page with its previous version, and restore what went by accident.",
       .thresholds = {{"min_words", 100}, {"max_kept_share", 0.5}}},

      {.id = "change-became-js-dependent",
       .severity = kError,
       .summary = "Text that was in the HTML now needs scripts",
       .why =
           "The page looks the same in a browser, but crawlers that run no scripts have lost it.",
       .fix = "Find the release that moved rendering to the browser, and render on the server "
              "again."},

      {.id = "change-robots-access",
       .severity = kWarning,
       .summary = "robots.txt now blocks a crawler from pages that it could fetch",
       .why = "That crawler stops reading them, and they fade from its results or answers. The "
              "finding is an error for Googlebot or Bingbot.",
       .fix = "Compare robots.txt with its last version, and remove rules that were not meant."},

      {.id = "change-metadata",
       .severity = kNotice,
       .summary = "The title, description or H1 changed, or structured data or hreflang was lost",
       .why = "These shape how the page appears in results, and a template can alter them "
              "unnoticed.",
       .fix = "Check that the change was meant."},
  };
}

IncrementalTask JudgeChanges(SiteAuditContext& site) {
  const ChangeRules rules(site);
  KeyGroups closed_pages = site.NewGroups();
  // By the URL of a robots.txt.
  ScratchArray<uint64_t> shut_out(site.scratch);
  for (uint32_t number = 1; number <= site.before.page_count(); ++number) {
    const PageThen old(site.before, number);
    rules.Judge(old);
    const uint64_t agents = old.more.allowed_agents &
                            site.now.compared[site.now.urls[old.page.url].page].blocked_agents;
    if (agents != 0 && old.page.answer.on_site) {
      const UrlId file =
          site.names.urls.NumberOf(web::OriginOf(site.names.urls[old.page.url]) + "/robots.txt");
      shut_out.Edit(file) |= agents;
      closed_pages.Add(file, old.page.url);
    }
    co_yield kYield;
  }
  const SiteRule access(site, "change-robots-access");
  co_yield EachSample(site, closed_pages, [&](uint64_t file, const UrlSample& pages) {
    access.Fail(static_cast<UrlId>(file), AccessFault(shut_out[file], pages, site.names));
  });
}

}  // namespace parallax::auditor
