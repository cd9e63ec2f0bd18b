#ifndef PARALLAX_AUDITOR_API_STORED_CRAWL_H_
#define PARALLAX_AUDITOR_API_STORED_CRAWL_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "auditor/api/stored_site.h"
#include "auditor/stage/keys.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/observation.pb.h"
#include "parallax/v1/summary.pb.h"
#include "runtime/blobs/body_store.h"
#include "runtime/stage/shards.h"

namespace parallax::auditor {

// One crawl as all the auditors' shards have it, finished or not. It reads in flat memory.
class StoredCrawl {
 public:
  // It may take the message's contents. An error ends the visit, and is returned.
  template <typename Message>
  using Visitor = std::function<absl::Status(Message&)>;

  // `auditors` and `bodies` must outlive it.
  StoredCrawl(runtime::Shards& auditors, runtime::BodyStore& bodies, std::string project,
              std::string crawl);

  // Segments that the body store has lost are passed over, and make this DATA_LOSS at the end.
  absl::Status ForEachObservation(const Visitor<v1::PageObservation>& visit) const;
  // The same holds for this one.
  absl::Status ForEachSite(const std::function<absl::Status()>& still_wanted,
                           const Visitor<StoredSite>& visit) const;
  absl::Status ForEachFinding(const Visitor<v1::Finding>& visit) const;
  absl::Status ForEachUnevaluated(const Visitor<v1::UnevaluatedCheck>& visit) const;
  absl::StatusOr<v1::Summary> Summarize() const;

  // Has every site judged again, and waits until that is done or `gave_up` says so, which does not
  // stop the audit. Null `settings` keeps those in force.
  absl::Status AuditAgain(const v1::AuditSettings* settings,
                          const std::function<bool()>& gave_up) const;

 private:
  using EntryVisitor = std::function<absl::Status(runtime::StoreReader&, const runtime::Entry&)>;

  absl::Status ForEachEntry(int shard, AuditTable table, const EntryVisitor& visit) const;
  absl::Status ForEachEntry(AuditTable table, const EntryVisitor& visit) const;
  absl::Status StartAudit(int shard, const v1::AuditSettings* settings) const;
  absl::Status AwaitAudit(int shard, const std::function<bool()>& gave_up) const;

  runtime::Shards& auditors_;
  runtime::BodyStore& bodies_;
  std::string project_;
  std::string crawl_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_API_STORED_CRAWL_H_
