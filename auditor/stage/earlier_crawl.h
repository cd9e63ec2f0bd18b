#ifndef PARALLAX_AUDITOR_STAGE_EARLIER_CRAWL_H_
#define PARALLAX_AUDITOR_STAGE_EARLIER_CRAWL_H_

#include <optional>
#include <vector>

#include "auditor/stage/keys.h"
#include "parallax/internal/auditor_store.pb.h"
#include "parallax/v1/crawl.pb.h"
#include "runtime/blobs/body_store.h"
#include "runtime/store/store.h"

namespace parallax::auditor {

struct EarlierCrawl {
  SiteCrawl id;
  internal::AuditState state;
  bool is_list = false;
  // See `runtime::Covers`.
  bool covers = true;
  bool ignored_noindex = false;
};

// The site's audited crawls before `id` that were not cancelled, stored something, and have the
// user agent and render mode of `options`. Newest first.
std::vector<EarlierCrawl> ComparableCrawls(const SiteCrawl& id, const v1::CrawlOptions& options,
                                           runtime::StoreReader& store);

// The one that the `change-` checks compare with: the last whole one that covers `options`, or else
// the last whole one.
std::optional<EarlierCrawl> FindEarlierCrawl(const SiteCrawl& id, const v1::CrawlOptions& options,
                                             runtime::StoreReader& store,
                                             runtime::BodyStore& bodies);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_EARLIER_CRAWL_H_
