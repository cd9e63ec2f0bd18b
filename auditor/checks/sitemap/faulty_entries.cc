#include "auditor/checks/sitemap/faulty_entries.h"

#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/text/units.h"

namespace parallax::auditor {

void FaultyEntries::Add(const SitemapEntry& entry, std::string example) {
  by_file_.Add(entry.file, entry.url);
  std::string& first = examples_[entry.file];
  if (first.empty() || example < first) first = std::move(example);
}

// A coroutine must own its arguments, as it outlives the call.
// NOLINTBEGIN(performance-unnecessary-value-param)
IncrementalTask EachEntry(const SiteAuditContext& site,
                          std::function<void(const SitemapEntry&, uint32_t)> visit) {
  for (uint32_t number = 1; number <= site.now.sitemaps.entries.size(); ++number) {
    visit(site.now.sitemaps.entries[number - 1], number);
    co_yield kYield;
  }
}

IncrementalTask FaultyEntries::Report(absl::string_view problem,
                                      std::function<bool(uint64_t, const IndexedSitemap&)> counts) {
  const std::map<UrlId, IndexedSitemap>& files = site_.now.sitemaps.files;
  std::set<UrlId> reported;
  co_yield EachSample(site_, by_file_, [&](uint64_t key, const UrlSample& sample) {
    const auto file = static_cast<UrlId>(key);
    if (counts && !counts(sample.count(), files.at(file))) return;
    Fault fault = {.message = absl::StrCat("This sitemap lists ",
                                           base::Counted(sample.count(), "URL"), " ", problem),
                   .evidence = {{"entries", absl::StrCat(sample.count())}},
                   .related_urls = sample.Texts()};
    if (const std::string& example = examples_[file]; !example.empty()) {
      absl::StrAppend(&fault.message, ", such as ", example);
      fault.evidence["example"] = example;
    }
    report_.Fail(file, std::move(fault));
    reported.insert(file);
  });
  for (const auto& [url, file] : files) {
    if (file.may_hide_entries && !reported.contains(url)) {
      report_.NotEvaluated(url, "a sitemap could not be read in full");
    }
    co_yield kYield;
  }
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace parallax::auditor
