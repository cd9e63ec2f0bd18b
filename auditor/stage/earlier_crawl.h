#ifndef PARALLAX_AUDITOR_STAGE_EARLIER_CRAWL_H_
#define PARALLAX_AUDITOR_STAGE_EARLIER_CRAWL_H_

#include <cstdint>
#include <optional>

#include "auditor/stage/keys.h"
#include "parallax/v1/crawl.pb.h"
#include "runtime/store/store.h"

namespace parallax::auditor {

struct EarlierCrawl {
  SiteCrawl id;
  uint64_t segment_count = 0;
};

// The site's last finished crawl before `id` with the user agent and render mode of `options`. None
// if that crawl stored nothing.
std::optional<EarlierCrawl> FindEarlierCrawl(const SiteCrawl& id, const v1::CrawlOptions& options,
                                             runtime::StoreReader& store);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_EARLIER_CRAWL_H_
