#include "auditor/checks/content/duplicates.h"

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/checks/content/near_duplicates.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/target_state.h"
#include "auditor/index/twins.h"

namespace parallax::auditor {
namespace {

// Whether a page takes part. A short one whose scripts did not run may be the shell that all
// routes of an app share.
bool IsComparable(const IndexedPage& page, const SiteReporter& report) {
  const bool is_short = page.main_words < report.Limit("shell_words");
  if (page.render_failed) {
    report.NotEvaluated(page.url, kRenderFailedReason);
  } else if (is_short && page.tried_websocket) {
    report.NotEvaluated(page.url, kTriedWebSocket);
  } else if (is_short && page.is_unrendered()) {
    report.NotEvaluated(page.url, kMayBeShell);
  } else {
    return true;
  }
  return false;
}

// Reports each member of the groups that span more than one family. `text` is what they
// have in common, or null for the main text.
IncrementalTask ReportGroups(SiteAuditContext& site, KeyGroups& groups, const SiteReporter& report,
                             absl::string_view what, Extent IndexedPage::* text,
                             ScratchArray<bool>& is_reported) {
  while (groups.NextGroup()) {
    co_yield kYield;
    if (groups.has_one_member()) continue;
    UrlSample all;
    while (const UrlId url = groups.NextMember()) {
      all.Add(url, site.strings.urls);
      co_yield kYield;
    }
    // The sample may lie wholly in one family, whose pages need others to point to.
    const UrlId first_family = FamilyOf(all.members().front().url, site);
    UrlSample outside;
    groups.Rewind();
    while (const UrlId url = groups.NextMember()) {
      if (FamilyOf(url, site) != first_family) outside.Add(url, site.strings.urls);
      co_yield kYield;
    }
    if (outside.count() == 0) continue;

    Fault shared = {.message = absl::StrCat(all.count(), " indexable pages have this ", what),
                    .evidence = {{"pages", absl::StrCat(all.count())}}};
    if (text != nullptr) {
      const IndexedPage first = site.now.PageAt(all.members().front().url);
      shared.evidence[std::string(what)] = site.strings.texts[first.*text];
    }
    groups.Rewind();
    while (const UrlId url = groups.NextMember()) {
      const UrlId family = FamilyOf(url, site);
      Fault fault = shared;
      for (const UrlSample::Member& other : (family == first_family ? outside : all).members()) {
        if (FamilyOf(other.url, site) != family) fault.related_urls.push_back(other.text);
      }
      report.Fail(url, std::move(fault));
      is_reported.Edit(url) = true;
      co_yield kYield;
    }
  }
}

IncrementalTask SameHeadText(SiteAuditContext& site, const SiteReporter& report,
                             absl::string_view what, Extent IndexedPage::* text) {
  KeyGroups groups = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_content() || page.is_paginated || page.is_soft_404 || (page.*text).empty()) return;
    if (IsComparable(page, report))
      groups.Add(HashOfText(site.strings.texts[page.*text]), page.url);
  });
  ScratchArray<bool> is_reported(site.scratch);
  co_yield ReportGroups(site, groups, report, what, text, is_reported);
}

IncrementalTask SameTitle(SiteAuditContext& site, const SiteReporter& report) {
  return SameHeadText(site, report, "title", &IndexedPage::title);
}

IncrementalTask SameDescription(SiteAuditContext& site, const SiteReporter& report) {
  return SameHeadText(site, report, "description", &IndexedPage::description);
}

IncrementalTask SameMainText(SiteAuditContext& site, const SiteReporter& report) {
  const double min_words = report.Limit("min_words");
  KeyGroups groups = site.NewGroups();
  ScratchArray<bool> is_candidate(site.scratch);
  std::set<uint32_t> facts_versions;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_content() || page.main_words < min_words || page.text_hash == 0) return;
    if (page.is_partial) return report.NotEvaluated(page.url, kListWasCut);
    if (!IsComparable(page, report)) return;
    facts_versions.insert(page.facts_version);
    groups.Add(HashOfText(absl::StrCat(page.facts_version, " ", page.text_hash)), page.url);
    is_candidate.Edit(page.url) = true;
  });
  ScratchArray<bool> is_reported(site.scratch);
  co_yield ReportGroups(site, groups, report, "main text", nullptr, is_reported);
  co_yield JudgeNearDuplicates(site, report, is_candidate, is_reported);
  if (facts_versions.size() < 2) co_return;
  // Each page was compared only with those of its own version, so none has passed.
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (is_candidate[page.url] && !is_reported[page.url])
      report.NotEvaluated(page.url, kMixedFacts);
  });
}

}  // namespace

std::vector<Check> DuplicateChecks() {
  return {
      {.id = "title-duplicate",
       .severity = kWarning,
       .scope = Scope::kSite,
       .summary = "Several indexable pages have the same title",
       .why = "Searchers cannot tell them apart in results, and they compete for the same queries.",
       .fix = "Say in each title what sets the page apart, or give copies one canonical.",
       .thresholds = {{"shell_words", 20}},
       .site = SameTitle},

      {.id = "description-duplicate",
       .severity = kNotice,
       .scope = Scope::kSite,
       .summary = "Several indexable pages have the same description",
       .why = "A description that fits many pages sells none, and search engines replace it.",
       .fix = "Write or generate one from each page's own content, or leave it out.",
       .thresholds = {{"shell_words", 20}},
       .site = SameDescription},

      {.id = "content-duplicate",
       .severity = kWarning,
       .scope = Scope::kSite,
       .summary = "Several indexable pages have the same main text",
       .why = "A search engine keeps one of them, perhaps not the one you want, and links to the "
              "others count for less. The finding is a notice if nearly the same.",
       .fix = "Redirect the copies or give them one canonical, or give each its own content.",
       .thresholds = {{"min_words", 50}, {"min_similarity", 0.9}, {"shell_words", 50}},
       .site = SameMainText},
  };
}

}  // namespace parallax::auditor
