#ifndef PARALLAX_AUDITOR_TESTING_TEST_AUDITORS_H_
#define PARALLAX_AUDITOR_TESTING_TEST_AUDITORS_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "auditor/testing/observation_builder.h"
#include "parallax/internal/site_events.pb.h"
#include "runtime/stage/shards.h"
#include "runtime/stage/stage.h"
#include "runtime/testing/memory_store.h"

namespace parallax::auditor {

// Auditor shards in memory, stepped by a test. Every step gets a new stage if `restarts` is set.
class TestAuditors final : public runtime::Shards {
 public:
  static constexpr char kProject[] = "shop";

  // A site's crawl in `kProject`, which makes the records for it.
  struct Site {
    runtime::Record Observation(const Observed& page) const;
    // Fields of an internal::SiteEvent, in text format.
    runtime::Record Event(const std::string& fields) const;

    std::string id = "site1";
    std::string crawl = "crawl1";
  };

  TestAuditors(runtime::StageSpec spec, int count, bool restarts);

  // Runs one step on each shard, with its share of `records`. True if some shard has more to do.
  absl::StatusOr<bool> StepOnce(const std::vector<runtime::Record>& records = {});
  // The same, then more steps until all are idle.
  absl::Status Run(const std::vector<runtime::Record>& records = {});

  // What was committed.
  const std::vector<v1::Finding>& published() const { return published_; }
  const internal::AuditProgress& progress() const { return progress_; }
  int set_aside() const { return set_aside_; }
  void set_restarts(bool restarts) { restarts_ = restarts; }
  std::vector<std::string> Keys() const;
  // Stores a value as an earlier release might have left it.
  void Write(int shard, const std::string& key, const google::protobuf::MessageLite& value);

  int count() const override { return static_cast<int>(shards_.size()); }
  std::unique_ptr<runtime::StoreReader> Reader(int shard) override;
  // Returns when the shards are idle again.
  absl::StatusOr<std::string> Call(int shard, absl::string_view request) override;

 private:
  struct Shard {
    runtime::MemoryStore store;
    std::unique_ptr<runtime::Stage> stage;
  };

  absl::StatusOr<bool> StepShard(int index,
                                 const std::function<void(runtime::Stage&, runtime::Step&)>& feed);

  runtime::StageSpec spec_;
  std::vector<Shard> shards_;
  bool restarts_;
  std::vector<v1::Finding> published_;
  internal::AuditProgress progress_;
  int set_aside_ = 0;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TESTING_TEST_AUDITORS_H_
