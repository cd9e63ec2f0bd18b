#include "auditor/checks/urls/url_twins.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/target_state.h"
#include "auditor/index/twins.h"

namespace parallax::auditor {
namespace {

template <TwinKind kKind>
IncrementalTask Twins(SiteAuditContext& site, const SiteReporter& report) {
  return EachTwin(site, kKind, [&](UrlId url, const UrlSample& group) {
    if (site.now.PageAt(url).may_be_shell()) return report.NotEvaluated(url, kMayBeShell);
    Fault fault = {.evidence = {{"twins", absl::StrCat(group.count())}},
                   .related_urls = group.TextsWithout(url)};
    fault.message = absl::StrCat("The same page is indexable at ", fault.related_urls.front());
    if (group.count() > 2) absl::StrAppend(&fault.message, " and ", group.count() - 2, " more");
    report.Fail(url, std::move(fault));
  });
}

}  // namespace

std::vector<Check> UrlTwinChecks() {
  return {
      {.id = "url-case-twin",
       .severity = kWarning,
       .scope = Scope::kSite,
       .summary = "The same page is indexable in upper and in lower case",
       .why = "To a search engine these are different URLs. Links are split between them, and "
              "it picks the one to show.",
       .fix = "Redirect the other spellings to one with a 301, and link only to that.",
       .site = Twins<TwinKind::kCase>},

      {.id = "url-slash-twin",
       .severity = kWarning,
       .scope = Scope::kSite,
       .summary = "The same page is indexable with and without a slash",
       .why = "A trailing or doubled slash makes another URL, so the two compete and share "
              "their links.",
       .fix = "Choose one form for the whole site, redirect the other to it, and correct the "
              "links.",
       .site = Twins<TwinKind::kSlash>},

      {.id = "url-index-twin",
       .severity = kNotice,
       .scope = Scope::kSite,
       .summary = "The same page is indexable as a folder and as its index file",
       .why = "Both get crawled and gather links of their own, and the uglier one may be shown.",
       .fix = "Link to the folder's URL, and name it as the canonical or redirect the file to "
              "it.",
       .site = Twins<TwinKind::kIndexFile>},

      {.id = "url-parameter-twin",
       .severity = kNotice,
       .scope = Scope::kSite,
       .summary = "The same page is indexable under several queries",
       .why = "Parameters that change nothing can multiply without end, and crawlers spend "
              "their visits on the copies.",
       .fix = "Name the URL without those parameters as the canonical, and leave them out of "
              "internal links.",
       .site = Twins<TwinKind::kQuery>},
  };
}

}  // namespace parallax::auditor
