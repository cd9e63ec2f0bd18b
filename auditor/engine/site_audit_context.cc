#include "auditor/engine/site_audit_context.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace parallax::auditor {

SiteAuditContext::SiteAuditContext(const SiteFacts& site, const SiteMemory& limits)
    : facts(site),
      memory(limits),
      scratch(facts.scratch_folder + "/site", memory.scratch_bytes),
      names(scratch, options()),
      now(scratch, names, facts, /*is_earlier=*/false),
      before(scratch, names, facts, /*is_earlier=*/true),
      linkage(scratch),
      cluster_parents(scratch) {}

// A coroutine must own its arguments, as it outlives the call.
// NOLINTBEGIN(performance-unnecessary-value-param)
IncrementalTask SiteAuditContext::EachPage(std::function<void(const IndexedPage&)> visit) const {
  for (uint32_t number = 1; number <= now.page_count(); ++number) {
    if (const IndexedPage page = now.pages[number]; page.answer.on_site) visit(page);
    co_yield kYield;
  }
}

IncrementalTask SiteAuditContext::EachUrl(std::function<void(UrlId)> visit) const {
  for (UrlId url = 1; url <= names.urls.count(); ++url) {
    visit(url);
    co_yield kYield;
  }
}

IncrementalTask EachSample(const SiteAuditContext& site, KeyGroups& groups,
                           std::function<void(uint64_t, const UrlSample&)> visit) {
  while (groups.NextGroup()) {
    UrlSample sample;
    while (const UrlId url = groups.NextMember()) {
      sample.Add(url, site.names.urls);
      co_yield kYield;
    }
    visit(groups.key(), sample);
  }
}
// NOLINTEND(performance-unnecessary-value-param)

double SiteRule::Limit(absl::string_view name) const { return On("").Limit(name); }

void SiteRule::Fail(UrlId url, Fault fault) const {
  On(site_.names.urls[url]).Fail(std::move(fault));
}

void SiteRule::NotEvaluated(UrlId url, absl::string_view reason) const {
  On(site_.names.urls[url]).NotEvaluated(reason);
}

Reporter SiteRule::On(absl::string_view url) const {
  return {active_, site_.facts.rules.settings(), url, site_.verdicts};
}

void UrlSample::Add(UrlId url, const TextNumbers& urls) {
  ++count_;
  std::string text = urls[url];
  if (least_.size() == kSize) {
    if (text > least_.back().text) return;
    least_.pop_back();
  }
  const auto place = std::ranges::lower_bound(least_, text, {}, &Member::text);
  least_.insert(place, {std::move(text), url});
}

std::vector<std::string> UrlSample::Texts() const {
  std::vector<std::string> texts;
  texts.reserve(least_.size());
  for (const Member& member : least_) texts.push_back(member.text);
  return texts;
}

std::string CountOfPages(uint64_t count) {
  return absl::StrCat(count, count == 1 ? " page" : " pages");
}

}  // namespace parallax::auditor
