#include "auditor/checks/server/agent_differences.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "web/url/comparison_key.h"

namespace parallax::auditor {
namespace {

std::string CanonicalsOf(const AuditedPage& page, const AuditedPass& pass) {
  std::set<std::string> targets;
  for (const std::string& url : page.header_canonicals) targets.insert(web::ComparisonKey(url));
  for (const v1::CanonicalTag& tag : pass.facts.canonicals()) {
    if (tag.has_url() && !tag.is_qualified()) targets.insert(web::ComparisonKey(tag.url()));
  }
  return absl::StrJoin(targets, ", ");
}

std::string HreflangsOf(const AuditedPage& page, const AuditedPass& pass) {
  std::set<std::string> pairs;
  for (const v1::HreflangAttribute* annotation : page.HreflangsOf(pass)) {
    pairs.insert(HreflangPair(*annotation));
  }
  return absl::StrJoin(pairs, ", ");
}

struct Signal {
  const char* name;
  bool is_decisive;
  std::string (*read)(const AuditedPage&, const AuditedPass&);
};

constexpr Signal kSignals[] = {
    {"noindex", true,
     [](const AuditedPage&, const AuditedPass& pass) -> std::string {
       return pass.robots.noindex ? "noindex" : "";
     }},
    {"nofollow", true,
     [](const AuditedPage&, const AuditedPass& pass) -> std::string {
       return pass.robots.nofollow ? "nofollow" : "";
     }},
    {"canonical", true, CanonicalsOf},
    {"title", false, [](const AuditedPage&, const AuditedPass& pass) { return pass.title; }},
    {"description", false,
     [](const AuditedPage&, const AuditedPass& pass) { return pass.description; }},
    {"hreflang", false, HreflangsOf},
};

}  // namespace

std::string RefusalOf(const v1::PageObservation& seen) {
  const int status = seen.status_code();
  if (status == 429) return "";
  if (seen.bot_challenge()) return "a bot challenge";
  if (seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_CONNECT ||
      seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_PROTOCOL) {
    return "a dropped connection";
  }
  const bool refuses = status == 401 || status == 403 || status == 406 || status == 451;
  return refuses ? absl::StrCat(status) : "";
}

bool EndAlike(const v1::PageObservation& ours, const v1::PageObservation& other) {
  return ours.status_code() == other.status_code() && IsSameUrl(ours.url(), other.url()) &&
         !ours.bot_challenge() && !other.bot_challenge();
}

std::vector<HeadDifference> HeadDifferences(const AuditedPage& ours, const AuditedPage& other) {
  std::vector<HeadDifference> differences;
  for (const Signal& signal : kSignals) {
    const std::string value = signal.read(other, other.raw);
    const auto has_it = [&](const AuditedPass* pass) { return signal.read(ours, *pass) == value; };
    if (std::ranges::any_of(ours.passes(), has_it)) continue;
    differences.push_back({signal.name, signal.is_decisive, signal.read(ours, ours.raw), value});
  }
  return differences;
}

}  // namespace parallax::auditor
