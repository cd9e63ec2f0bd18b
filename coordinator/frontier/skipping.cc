#include "coordinator/frontier/skipping.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "web/url/comparison_key.h"
#include "web/url/meaning/sign_out.h"

namespace parallax::coordinator {
namespace {

void DeleteSkip(const std::string& key, const internal::SkipRecord& record, Site& site,
                runtime::Step& step) {
  auto& skipped = *site.counts().mutable_skipped();
  if (--skipped[record.skipped().reason()] == 0) skipped.erase(record.skipped().reason());
  step.Delete(key);
}

}  // namespace

bool SignsOut(absl::string_view href, const Site& site) {
  return !site.crawl->spec.sealed_headers().empty() && web::IsSignOut(href);
}

absl::string_view SkipReason(const DiscoveredUrl& found, const Site& site) {
  const v1::CrawlOptions& options = site.options();
  if (SignsOut(found.href, site)) return kSignOut;
  if (found.discovery == v1::DISCOVERY_SEED) {
    const bool is_exempt = !options.list() && found.referrer.empty();
    return is_exempt || site.crawl->filter.Allows(found.href) ? "" : kExcluded;
  }
  if (found.discovery == v1::DISCOVERY_REDIRECT_MAP) {
    return site.crawl->filter.Excludes(found.href) ? kExcluded : "";
  }
  if (!site.scope.Contains(found.href)) return kOutOfScope;
  if (!site.crawl->filter.Allows(found.href)) return kExcluded;
  if (found.nofollow) return kNofollow;
  if (found.is_trap || IsTrap(found.href)) return kTrap;
  if (options.has_max_depth() && found.depth > options.max_depth()) return kMaxDepth;
  return "";
}

void Skip(const DiscoveredUrl& found, const std::string& page_id, absl::string_view reason,
          Site& site, runtime::Step& step) {
  const std::string key = keys::Skip(site.id(), site.crawl_id(), page_id);
  internal::SkipRecord record;
  if (step.Read(key, record)) {
    // "nofollow" is only one link's reason, so any other says more.
    if (reason == record.skipped().reason() || reason == kNofollow) return;
    DeleteSkip(key, record, site, step);
    record.Clear();
  }
  v1::SkippedUrl& skipped = *record.mutable_skipped();
  skipped.set_url(std::string(found.href.substr(0, kMaxUrlBytes + 1)));
  skipped.set_reason(std::string(reason));
  if (!found.referrer.empty()) skipped.set_referrer_url(std::string(found.referrer));
  if (found.depth) record.set_depth(*found.depth);
  record.set_discovery(found.discovery);
  ++(*site.counts().mutable_skipped())[skipped.reason()];
  step.Write(key, record);
}

void Unskip(const std::string& page_id, Site& site, runtime::Step& step) {
  if (site.counts().skipped().empty()) return;
  const std::string key = keys::Skip(site.id(), site.crawl_id(), page_id);
  if (internal::SkipRecord record; step.Read(key, record)) DeleteSkip(key, record, site, step);
}

bool IsKnownToSignOut(const std::string& page_id, Site& site, runtime::Step& step) {
  internal::SkipRecord record;
  return !site.crawl->spec.sealed_headers().empty() &&
         step.Read(keys::Skip(site.id(), site.crawl_id(), page_id), record) &&
         record.skipped().reason() == kSignOut;
}

bool TakeQueryVariant(absl::string_view href, bool is_prefetch, Site& site, runtime::Step& step) {
  const size_t query = href.find('?');
  if (query == absl::string_view::npos) return true;
  const std::string admitted_key =
      site.keys.Variants(base::MakeId({web::ComparisonKey(href.substr(0, query))}));
  const std::string key = is_prefetch ? admitted_key + "+" : admitted_key;
  const uint64_t count = ReadCount(key, step);
  const uint64_t others = is_prefetch ? ReadCount(admitted_key, step) : 0;
  if (count + others >= site.options().max_query_variants()) return false;
  step.Put(key, absl::StrCat(count + 1));
  return true;
}

}  // namespace parallax::coordinator
