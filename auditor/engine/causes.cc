#include "auditor/engine/causes.h"

#include <cstdint>
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "base/ids.h"
#include "web/url/comparison_key.h"

namespace parallax::auditor {
namespace {

std::string NameOf(Cause cause, absl::string_view url) {
  return base::MakeId({absl::StrCat(static_cast<int>(cause)), web::ComparisonKey(url)});
}

// A broken link says most directly that its target is broken; a canonical or an hreflang, least.
int DistanceFromTarget(Scope scope) {
  if (scope == Scope::kLinkTarget) return 0;
  if (scope == Scope::kPage) return 1;
  return scope == Scope::kSitemapEntry ? 2 : 3;
}

}  // namespace

CauseRole RoleOf(const Check& check, const v1::Finding& finding,
                 absl::Span<const std::string> cause_urls) {
  CauseRole role;
  if (check.reports != Cause::kNone) role.reports = NameOf(check.reports, finding.url());
  if (check.follows == Cause::kNone || cause_urls.empty()) return role;
  for (const std::string& url : cause_urls) role.follows.push_back(NameOf(check.follows, url));
  if (check.follows == Cause::kUnusableUrl) {
    role.stand_in_rank = absl::StrCat(DistanceFromTarget(check.scope), check.id, " ", finding.url(),
                                      " ", finding.finding_id());
  }
  return role;
}

std::string SharedShellOf(const Check& check, const AuditedPage& page) {
  constexpr uint32_t kShellWords = 20;
  constexpr uint32_t kMinAddedWords = 10;
  const uint32_t raw_words = page.raw.facts.word_count();
  if ((check.reports != Cause::kShell && check.follows != Cause::kShell) ||
      page.seen.content_hash().empty() || raw_words >= kShellWords ||
      page.shown().facts.word_count() < raw_words + kMinAddedWords) {
    return "";
  }
  return NameOf(Cause::kShell, page.seen.content_hash());
}

}  // namespace parallax::auditor
