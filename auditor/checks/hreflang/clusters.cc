#include "auditor/checks/hreflang/clusters.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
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

// The rules that look at one page's set and its targets.
class SetRules {
 public:
  explicit SetRules(SiteAuditContext& site)
      : site_(site),
        self_(site, "hreflang-missing-self"),
        return_(site, "hreflang-missing-return"),
        conflict_(site, "hreflang-conflict"),
        target_(site, "hreflang-target-unusable") {}

  void Judge(const IndexedPage& page) const {
    if (!page.is_ok()) return;
    const MergedAlternates set = site_.now.AlternatesOf(page);
    if (set.all.empty()) {
      if (!set.is_cut) return;
      for (const SiteRule* rule : {&self_, &return_, &conflict_, &target_}) {
        rule->NotEvaluated(page.url, kListWasCut);
      }
      return;
    }
    JudgeConflicts(page, set);
    // Search engines disregard the annotations of a page that they do not index.
    if (!page.indexable) return;
    JudgeSelf(page, set);
    std::map<UrlId, std::set<std::string>> codes_by_target;
    for (const auto& [code, target] : set.all) {
      if (target != page.url) codes_by_target[target].insert(site_.names.codes[code]);
    }
    for (const auto& [target, codes] : codes_by_target) JudgeTarget(page, target, codes);
  }

 private:
  void JudgeConflicts(const IndexedPage& page, const MergedAlternates& set) const {
    // The set is ordered by code.
    for (auto first = set.all.begin(); first != set.all.end();) {
      const auto last = std::find_if(first, set.all.end(),
                                     [&](const auto& other) { return other.code != first->code; });
      if (last - first > 1) {
        const std::string code = site_.names.codes[first->code];
        Fault fault = {
            .message = absl::StrCat("hreflang \"", code, "\" names ", last - first, " URLs"),
            .variant = code,
            .evidence = {{"hreflang", code}}};
        for (; first != last; ++first)
          fault.related_urls.push_back(site_.names.urls[first->target]);
        conflict_.Fail(page.url, std::move(fault));
      }
      first = last;
    }
  }

  void JudgeSelf(const IndexedPage& page, const MergedAlternates& set) const {
    if (Lists(set, page.url, site_)) return;
    if (const absl::string_view doubt = WhyIncomplete(page, set); !doubt.empty()) {
      return self_.NotEvaluated(page.url, doubt);
    }
    Fault fault = {.message = "None of the page's hreflang annotations names the page itself"};
    for (const auto& each : set.all) fault.related_urls.push_back(site_.names.urls[each.target]);
    self_.Fail(page.url, std::move(fault));
  }

  void JudgeTarget(const IndexedPage& page, UrlId target,
                   const std::set<std::string>& codes) const {
    const auto fail = [&](const SiteRule& rule, const TargetState& state) {
      const std::string url = site_.names.urls[target];
      const std::string listed = absl::StrJoin(codes, ", ");
      Fault fault = state.ToFault(absl::StrCat("The \"", listed, "\" alternate ", url), site_);
      if (state.kind != TargetState::kRedirected) fault.severity = v1::SEVERITY_UNSPECIFIED;
      fault.variant = url;
      fault.evidence["hreflang"] = listed;
      fault.related_urls = {url};
      rule.Fail(page.url, std::move(fault));
    };
    const TargetState state = StateOf(target, site_);
    if (state.kind == TargetState::kUnknown) {
      target_.NotEvaluated(page.url, state.problem);
      return return_.NotEvaluated(page.url, state.problem);
    }
    // A default that sends each visitor on to a language is what the code is for.
    const bool is_default = codes.size() == 1 && *codes.begin() == kDefaultCode;
    if (state.kind == TargetState::kRedirected && is_default) return;
    if (state.kind != TargetState::kUsable) return fail(target_, state);

    const IndexedPage other = site_.now.PageAt(target);
    if (!other.is_ok()) return return_.NotEvaluated(page.url, kTargetNotFetched);
    const MergedAlternates theirs = site_.now.AlternatesOf(other);
    if (Lists(theirs, page.url, site_)) return;
    if (theirs.is_cut) return return_.NotEvaluated(page.url, kListWasCut);
    fail(return_, {.problem = "does not name this page in return"});
  }

  const SiteAuditContext& site_;
  SiteRule self_;
  SiteRule return_;
  SiteRule conflict_;
  SiteRule target_;
};

bool HasSeveralLocales(const MergedAlternates& set) {
  return !set.all.empty() && set.all.front().code != set.all.back().code;
}

IncrementalTask JudgeDefaults(SiteAuditContext& site) {
  struct Cluster {
    bool has_default : 1;
    bool is_in_doubt : 1;
  };
  const SiteRule rule(site, "hreflang-missing-x-default");
  const uint32_t default_code = site.names.codes.NumberOf(kDefaultCode);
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
    const UrlId first = sample.least().front().url;
    if (clusters[key].has_default) return;
    if (clusters[key].is_in_doubt) {
      return rule.NotEvaluated(first, "a page of the cluster could not be read in full");
    }
    Fault fault = {.message = "Neither this page nor its alternates name an x-default"};
    for (const auto& [code, target] : site.now.AlternatesOf(site.now.PageAt(first)).all) {
      if (target != first) fault.related_urls.push_back(site.names.urls[target]);
    }
    rule.Fail(first, std::move(fault));
  });
}

}  // namespace

IncrementalTask FindClusters(SiteAuditContext& site) {
  if (site.names.codes.count() == 0) co_return;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    for (const IndexedAlternate& alternate : site.now.AlternatesOf(page).all) {
      const UrlId own = ClusterOf(page.url, site);
      const UrlId other = ClusterOf(alternate.target, site);
      if (own != other) site.cluster_parents.Edit(std::max(own, other)) = std::min(own, other);
    }
  });
}

// Union-find, with path halving.
UrlId ClusterOf(UrlId url, SiteAuditContext& site) {
  while (const UrlId parent = site.cluster_parents[url]) {
    const UrlId grandparent = site.cluster_parents[parent];
    if (grandparent == 0) return parent;
    site.cluster_parents.Edit(url) = grandparent;
    url = grandparent;
  }
  return url;
}

std::vector<Check> HreflangClusterChecks() {
  return {
      {.id = "hreflang-missing-self",
       .severity = kWarning,
       .summary = "A page's hreflang annotations leave out the page itself",
       .why = "Nothing then says which audience this version is for, and the set may be ignored.",
       .fix = "Give every version the same full list, its own code and canonical URL included."},

      {.id = "hreflang-missing-return",
       .severity = kError,
       .summary = "An hreflang alternate does not name this page in return",
       .why = "Google honours only annotations that both pages make, so searchers may be shown "
              "the wrong language.",
       .fix = "Add this page to the alternate's tags, Link header or sitemap entry."},

      {.id = "hreflang-conflict",
       .severity = kError,
       .summary = "One hreflang code names several URLs",
       .why = "A search engine cannot tell which is meant for that audience, and may use neither.",
       .fix = "Keep one URL for each code, and make tags, Link header and sitemaps agree."},

      {.id = "hreflang-target-unusable",
       .severity = kError,
       .summary = "An hreflang alternate cannot be indexed",
       .why = "That version drops out of the set, and its audience gets another language. The "
              "finding is a warning if it only redirects.",
       .fix = "Name each version's final, canonical and indexable URL."},

      {.id = "hreflang-missing-x-default",
       .severity = kNotice,
       .summary = "A set of language versions has no x-default",
       .why = "The search engine is left to choose for people whom none of the versions is for.",
       .fix = "Add hreflang=\"x-default\" for the language chooser or the main version."},
  };
}

IncrementalTask JudgeHreflang(SiteAuditContext& site) {
  if (site.names.codes.count() == 0) co_return;
  const SetRules rules(site);
  co_yield site.EachPage([&](const IndexedPage& page) { rules.Judge(page); });
  co_yield JudgeDefaults(site);
}

}  // namespace parallax::auditor
