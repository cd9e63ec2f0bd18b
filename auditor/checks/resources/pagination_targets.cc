#include "auditor/checks/resources/pagination_targets.h"

#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/checks/resources/resource_rule.h"
#include "auditor/index/target_state.h"
#include "runtime/facts/page_resources.h"

namespace parallax::auditor {
namespace {

// From the crawl of the target as a page, or else from its request as a resource.
ResourceAnswer AnswerOf(UrlId url, const CrawlIndex& crawl) {
  const IndexedUrl target = crawl.urls[url];
  if (target.final_url == 0) return crawl.resources.answers[url];
  return {
      .status = target.answer.status,
      .error = target.loops ? v1::FETCH_ERROR_KIND_REDIRECT_LOOP : v1::FETCH_ERROR_KIND_UNSPECIFIED,
      .was_made = !target.answer.was_blocked,
      .challenged = target.answer.challenged,
      .is_external = !target.answer.on_site};
}

void TargetBroken(const IndexedPage& page, const SiteReporter& report,
                  const SiteAuditContext& site) {
  if (!page.is_content()) return;
  std::set<UrlId> targets;
  for (const ResourceUse& use : site.now.resources.OwnUsesOf(page.url)) {
    if (use.kind == runtime::kPaginationTarget) targets.insert(use.url);
  }
  for (const UrlId target : targets) {
    const ResourceAnswer answer = AnswerOf(target, site.now);
    const std::string problem = target == page.url ? "is the page itself" : WhyBroken(answer);
    if (problem.empty()) {
      if (!answer.is_ok()) report.NotEvaluated(page.url, kTargetNotFetched);
      continue;
    }
    const std::string url = site.strings.urls[target];
    report.Fail(page.url, {.message = absl::StrCat("The target of rel=next or rel=prev ", problem),
                           .variant = url,
                           .related_urls = {url},
                           .cause_urls = {url},
                           .is_independent = target == page.url});
  }
}

}  // namespace

std::vector<Check> PaginationTargetChecks() {
  return {
      {.id = "pagination-target-broken",
       .severity = kWarning,
       .scope = Scope::kSite,
       .facts_version = runtime::kContentAndResources,
       .follows = Cause::kUnusableUrl,
       .summary = "rel=next or rel=prev names a broken URL or the page itself",
       .why = "Crawlers that follow the series stop there, and miss what the later pages list.",
       .fix = "Name the neighbouring page. Leave out next on the last page, and prev on the first.",
       .site = OnEachPage<TargetBroken>},
  };
}

}  // namespace parallax::auditor
