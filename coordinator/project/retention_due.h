#ifndef PARALLAX_COORDINATOR_PROJECT_RETENTION_DUE_H_
#define PARALLAX_COORDINATOR_PROJECT_RETENTION_DUE_H_

#include "parallax/internal/coordinator_store.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Tells each site of an ended crawl to prune, and which crawls to keep: its last whole ones, and
// the crawl's baseline while a caller has yet to pass the result on.
void SendRetentionDue(const internal::CrawlRecord& record, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PROJECT_RETENTION_DUE_H_
