#include "auditor/checks/hreflang/clusters.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/hreflang_clusters.h"
#include "auditor/index/target_state.h"

namespace parallax::auditor {
namespace {

constexpr absl::string_view kDefaultCode = "x-default";

// An entry that redirects to the URL counts: hreflang-target-unusable reports that one.
bool Lists(const MergedAlternates& set, UrlId url, const SiteAuditContext& site) {
  return std::ranges::count(set.all, url, &IndexedAlternate::target) > 0 ||
         std::ranges::any_of(set.all, [&](const IndexedAlternate& alternate) {
           return site.now.urls[alternate.target].final_url == url;
         });
}

// Why a page may have annotations that the crawl did not see; "" if it has none.
absl::string_view WhyIncomplete(const IndexedPage& page, const MergedAlternates& set) {
  if (set.is_cut) return kListWasCut;
  return page.render_failed ? kRenderFailedReason : "";
}

// The site rule that calls `kRule` for each page that has annotations, with their merged set.
template <void (*kRule)(const IndexedPage&, const MergedAlternates&, const SiteReporter&,
                        const SiteAuditContext&)>
IncrementalTask OnEachSet(SiteAuditContext& site, const SiteReporter& report) {
  if (site.strings.codes.count() == 0) co_return;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    const MergedAlternates set = site.now.AlternatesOf(page);
    if (!set.all.empty()) return kRule(page, set, report, site);
    if (set.is_cut) report.NotEvaluated(page.url, kListWasCut);
  });
}

void Conflict(const IndexedPage& page, const MergedAlternates& set, const SiteReporter& report,
              const SiteAuditContext& site) {
  // The set is ordered by code.
  for (auto first = set.all.begin(); first != set.all.end();) {
    const auto last = std::find_if(first, set.all.end(),
                                   [&](const auto& other) { return other.code != first->code; });
    if (last - first > 1) {
      const std::string code = site.strings.codes[first->code];
      Fault fault = {
          .message = absl::StrCat("hreflang \"", code, "\" names ", last - first, " URLs"),
          .variant = code,
          .evidence = {{"hreflang", code}}};
      for (; first != last; ++first) fault.related_urls.push_back(site.strings.urls[first->target]);
      report.Fail(page.url, std::move(fault));
    }
    first = last;
  }
}

void MissingSelf(const IndexedPage& page, const MergedAlternates& set, const SiteReporter& report,
                 const SiteAuditContext& site) {
  if (!page.indexable || Lists(set, page.url, site)) return;
  if (const absl::string_view reason = WhyIncomplete(page, set); !reason.empty()) {
    return report.NotEvaluated(page.url, reason);
  }
  Fault fault = {.message = "None of the page's hreflang annotations names the page itself"};
  for (const auto& each : set.all) fault.related_urls.push_back(site.strings.urls[each.target]);
  report.Fail(page.url, std::move(fault));
}

// The other pages of a set, each with its codes. Search engines disregard the annotations of a page
// that they do not index, so such a page has none.
std::map<UrlId, std::set<std::string>> CodesByTarget(const IndexedPage& page,
                                                     const MergedAlternates& set,
                                                     const SiteAuditContext& site) {
  std::map<UrlId, std::set<std::string>> codes_by_target;
  if (!page.indexable) return codes_by_target;
  for (const auto& [code, target] : set.all) {
    if (target != page.url) codes_by_target[target].insert(site.strings.codes[code]);
  }
  return codes_by_target;
}

Fault AlternateFault(UrlId target, const std::set<std::string>& codes, const TargetState& state,
                     const SiteAuditContext& site) {
  const std::string url = site.strings.urls[target];
  const std::string listed = absl::StrJoin(codes, ", ");
  Fault fault = state.ToFault(absl::StrCat("The \"", listed, "\" alternate ", url), site);
  if (state.kind != TargetState::kRedirected) fault.severity = v1::SEVERITY_UNSPECIFIED;
  fault.variant = url;
  fault.evidence["hreflang"] = listed;
  fault.related_urls = {url};
  return fault;
}

void TargetUnusable(const IndexedPage& page, const MergedAlternates& set,
                    const SiteReporter& report, const SiteAuditContext& site) {
  for (const auto& [target, codes] : CodesByTarget(page, set, site)) {
    const TargetState state = StateOf(target, site);
    // A default that sends each visitor on to a language is what the code is for.
    const bool is_language_chooser = state.kind == TargetState::kRedirected && codes.size() == 1 &&
                                     *codes.begin() == kDefaultCode;
    if (state.kind == TargetState::kUnknown) {
      report.NotEvaluated(page.url, state.problem);
    } else if (state.kind != TargetState::kUsable && !is_language_chooser) {
      report.Fail(page.url, AlternateFault(target, codes, state, site));
    }
  }
}

void MissingReturn(const IndexedPage& page, const MergedAlternates& set, const SiteReporter& report,
                   const SiteAuditContext& site) {
  for (const auto& [target, codes] : CodesByTarget(page, set, site)) {
    const TargetState state = StateOf(target, site);
    if (state.kind == TargetState::kUnknown) report.NotEvaluated(page.url, state.problem);
    if (state.kind != TargetState::kUsable) continue;
    const IndexedPage other = site.now.PageAt(target);
    if (!other.is_ok()) {
      report.NotEvaluated(page.url, kTargetNotFetched);
      continue;
    }
    const MergedAlternates theirs = site.now.AlternatesOf(other);
    if (Lists(theirs, page.url, site)) continue;
    if (theirs.is_cut) {
      report.NotEvaluated(page.url, kListWasCut);
    } else {
      report.Fail(page.url, AlternateFault(target, codes,
                                           {.problem = "does not name this page in return"}, site));
    }
  }
}

bool HasSeveralLocales(const MergedAlternates& set) {
  return !set.all.empty() && set.all.front().code != set.all.back().code;
}

IncrementalTask MissingDefault(SiteAuditContext& site, const SiteReporter& report) {
  struct Cluster {
    bool has_default : 1;
    bool is_in_doubt : 1;
  };
  if (site.strings.codes.count() == 0) co_return;
  const uint32_t default_code = site.strings.codes.NumberOf(kDefaultCode);
  ScratchArray<Cluster> clusters(site.scratch);
  KeyGroups members = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    const MergedAlternates set = site.now.AlternatesOf(page);
    const UrlId cluster = ClusterOf(page.url, site);
    if (!WhyIncomplete(page, set).empty()) clusters.Edit(cluster).is_in_doubt = true;
    if (std::ranges::count(set.all, default_code, &IndexedAlternate::code) > 0) {
      clusters.Edit(cluster).has_default = true;
    } else if (page.indexable && HasSeveralLocales(set)) {
      members.Add(cluster, page.url);
    }
  });
  co_yield EachSample(site, members, [&](uint64_t key, const UrlSample& sample) {
    const UrlId first = sample.members().front().url;
    if (clusters[key].has_default) return;
    if (clusters[key].is_in_doubt) {
      return report.NotEvaluated(first, "a page of the cluster could not be read in full");
    }
    Fault fault = {.message = "Neither this page nor its alternates name an x-default"};
    for (const auto& [code, target] : site.now.AlternatesOf(site.now.PageAt(first)).all) {
      if (target != first) fault.related_urls.push_back(site.strings.urls[target]);
    }
    report.Fail(first, std::move(fault));
  });
}

}  // namespace

std::vector<Check> HreflangClusterChecks() {
  return {
      {.id = "hreflang-missing-self",
       .severity = kWarning,
       .scope = Scope::kSite,
       .summary = "A page's hreflang annotations leave out the page itself",
       .why = "Nothing then says which audience this version is for, and the set may be ignored.",
       .fix = "Give every version the same full list, its own code and canonical URL included.",
       .site = OnEachSet<MissingSelf>},

      {.id = "hreflang-missing-return",
       .severity = kError,
       .scope = Scope::kSite,
       .summary = "An hreflang alternate does not name this page in return",
       .why = "Google honours only annotations that both pages make, so searchers may be shown "
              "the wrong language.",
       .fix = "Add this page to the alternate's tags, Link header or sitemap entry.",
       .site = OnEachSet<MissingReturn>},

      {.id = "hreflang-conflict",
       .severity = kError,
       .scope = Scope::kSite,
       .summary = "One hreflang code names several URLs",
       .why = "A search engine cannot tell which is meant for that audience, and may use neither.",
       .fix = "Keep one URL for each code, and make tags, Link header and sitemaps agree.",
       .site = OnEachSet<Conflict>},

      {.id = "hreflang-target-unusable",
       .severity = kError,
       .scope = Scope::kSite,
       .reads_noindex = true,
       .follows = Cause::kUnusableUrl,
       .summary = "An hreflang alternate cannot be indexed",
       .why = "That version drops out of the set, and its audience gets another language. The "
              "finding is a warning if it only redirects.",
       .fix = "Name each version's final, canonical and indexable URL.",
       .site = OnEachSet<TargetUnusable>},

      {.id = "hreflang-missing-x-default",
       .severity = kNotice,
       .scope = Scope::kSite,
       .summary = "A set of language versions has no x-default",
       .why = "The search engine is left to choose for people whom none of the versions is for.",
       .fix = "Add hreflang=\"x-default\" for the language chooser or the main version.",
       .site = MissingDefault},
  };
}

}  // namespace parallax::auditor
