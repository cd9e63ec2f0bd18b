#include "auditor/normal_forms/tracking.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"

namespace parallax::auditor {
namespace {

bool Matches(absl::string_view text, const LazyRE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, *pattern);
}

}  // namespace

std::string WithoutTrackingParameters(absl::string_view href) {
  static const LazyRE2 kTracking = {
      "(?i)^((utm|mtm|pk|hsa)_[a-z_]+|gclid|gclsrc|gad_source|[gw]braid|dclid|fbclid|msclkid|"
      "[ty]clid|t[tw]clid|igshid|srsltid|li_fat_id|mc_[ce]id|mkt_tok|_g[al]|_hs(enc|mi)|"
      "__hs(tc|sc|fp)|ref|ref_src)(=|$)"};
  const size_t mark = href.find('?');
  std::string kept(href.substr(0, mark));
  if (mark == absl::string_view::npos) return kept;
  for (const absl::string_view pair :
       absl::StrSplit(href.substr(mark + 1), '&', absl::SkipEmpty())) {
    if (!Matches(pair, kTracking)) absl::StrAppend(&kept, kept.size() == mark ? "?" : "&", pair);
  }
  return kept;
}

}  // namespace parallax::auditor
