#include "auditor/checks/security/mixed_content.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"

namespace parallax::auditor {
namespace {

bool UpgradesRequests(absl::string_view policies) {
  for (const absl::string_view directive : absl::StrSplit(policies, absl::ByAnyChar(";,"))) {
    if (absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(directive),
                               "upgrade-insecure-requests")) {
      return true;
    }
  }
  return false;
}

void MixedContent(const AuditedPage& page, Reporter& report) {
  if (!absl::StartsWith(page.url(), "https:") ||
      UpgradesRequests(page.seen.security_headers().content_security_policy())) {
    return;
  }
  std::set<std::string> blocked;
  std::set<std::string> media;
  const auto consider = [&](const auto& resources) {
    for (const v1::Resource& resource : resources) {
      if (!absl::StartsWith(resource.url(), "http:")) continue;
      (resource.kind() == v1::RESOURCE_KIND_IMAGE ? media : blocked).insert(resource.url());
    }
  };
  for (const AuditedPass* pass : page.passes()) {
    if (std::ranges::any_of(pass->facts.meta_policies(), UpgradesRequests)) return;
    consider(pass->facts.insecure_resources());
  }
  consider(page.seen.render_facts().resources());
  if (blocked.empty() && media.empty()) return;

  const std::set<std::string>& worst = blocked.empty() ? media : blocked;
  Fault fault = {.message = absl::StrCat("The https page loads ", *worst.begin(),
                                         worst.size() > 1 ? " and more over http" : ""),
                 .severity = blocked.empty() ? kWarning : kError,
                 .related_urls = {worst.begin(), worst.end()}};
  if (!blocked.empty()) fault.evidence["blocked"] = absl::StrJoin(blocked, ", ");
  if (!media.empty()) fault.evidence["media"] = absl::StrJoin(media, ", ");
  report.Fail(std::move(fault));
}

}  // namespace

std::vector<Check> MixedContentChecks() {
  return {
      {.id = "mixed-content",
       .severity = kError,
       .summary = "An https page loads something over http",
       .why = "Browsers refuse such scripts, styles, frames and data, and show such images only if "
              "they can also be had over https. The finding is a warning if only images or media.",
       .fix = "Change the URLs to https, or add upgrade-insecure-requests to the content security "
              "policy.",
       .when = IsLiveHtml,
       .page = MixedContent},
  };
}

}  // namespace parallax::auditor
