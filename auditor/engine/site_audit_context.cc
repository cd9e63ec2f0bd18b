#include "auditor/engine/site_audit_context.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace parallax::auditor {

SiteAuditContext::SiteAuditContext(const SiteCrawlInfo& site, const SiteMemory& limits)
    : info(site),
      memory(limits),
      scratch(info.scratch_folder + "/site", memory.scratch_bytes),
      strings(scratch, options()),
      now(scratch, strings, info, /*is_earlier=*/false),
      before(scratch, strings, info, /*is_earlier=*/true),
      link_status(scratch),
      cluster_parents(scratch),
      copies(scratch),
      family_parents(scratch) {}

// A coroutine must own its arguments, as it outlives the call.
// NOLINTBEGIN(performance-unnecessary-value-param)
IncrementalTask SiteAuditContext::EachPage(std::function<void(const IndexedPage&)> visit) const {
  for (uint32_t number = 1; number <= now.page_count(); ++number) {
    if (const IndexedPage page = now.pages[number]; page.answer.on_site) visit(page);
    co_yield kYield;
  }
}

IncrementalTask SiteAuditContext::EachUrl(std::function<void(UrlId)> visit) const {
  for (UrlId url = 1; url <= strings.urls.count(); ++url) {
    visit(url);
    co_yield kYield;
  }
}

IncrementalTask EachSample(const SiteAuditContext& site, KeyGroups& groups,
                           std::function<void(uint64_t, const UrlSample&)> visit) {
  while (groups.NextGroup()) {
    UrlSample sample;
    while (const UrlId url = groups.NextMember()) {
      sample.Add(url, site.strings.urls);
      co_yield kYield;
    }
    visit(groups.key(), sample);
  }
}
// NOLINTEND(performance-unnecessary-value-param)

double SiteReporter::Limit(absl::string_view name) const { return On("").Limit(name); }

void SiteReporter::Fail(UrlId url, Fault fault) const {
  if ((active_.check->needs & kAllLinks) != 0 && site_.unread_pages > 0) {
    fault.evidence["unreadPages"] = absl::StrCat(site_.unread_pages);
  }
  On(site_.strings.urls[url]).Fail(std::move(fault));
}

void SiteReporter::NotEvaluated(UrlId url, absl::string_view reason) const {
  On(site_.strings.urls[url]).NotEvaluated(reason);
}

Reporter SiteReporter::On(absl::string_view url) const {
  return {active_, site_.info.checks.settings(), url, site_.verdicts};
}

void UrlSample::Add(UrlId url, const UrlInterner& urls) {
  ++count_;
  std::string text = urls[url];
  if (members_.size() == kSize) {
    if (text > members_.back().text) return;
    members_.pop_back();
  }
  const auto place = std::ranges::lower_bound(members_, text, {}, &Member::text);
  members_.insert(place, {std::move(text), url});
}

std::vector<std::string> UrlSample::TextsWithout(UrlId url) const {
  std::vector<std::string> texts;
  texts.reserve(members_.size());
  for (const Member& member : members_) {
    if (member.url != url) texts.push_back(member.text);
  }
  return texts;
}

std::string CountOfPages(uint64_t count) {
  return absl::StrCat(count, count == 1 ? " page" : " pages");
}

}  // namespace parallax::auditor
