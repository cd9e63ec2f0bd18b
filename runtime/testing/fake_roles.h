#ifndef PARALLAX_RUNTIME_TESTING_FAKE_ROLES_H_
#define PARALLAX_RUNTIME_TESTING_FAKE_ROLES_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "runtime/stage/record.h"
#include "runtime/stage/stage.h"
#include "runtime/stage/worker.h"

namespace parallax::runtime {

// Publishes each record of the frontier as a finding, whose key numbers it within its shard. So a
// record taken twice, or a store that lost a step, shows in the output. It refuses "junk".
class NumberingStage final : public Stage {
 public:
  // `starts` counts the stages that are made.
  static StageSpec Spec(std::atomic<int>& starts) {
    return {.inputs = {Topic::kFrontier, Topic::kExtracted}, .start = [&starts](ShardId id, Step&) {
              ++starts;
              return std::make_unique<NumberingStage>(id.index);
            }};
  }

  explicit NumberingStage(int shard) : shard_(shard) {}

  absl::Status Apply(const Record& record, Step& step) override {
    if (record.value == "junk") return absl::InvalidArgumentError("it is junk");
    const int number = std::stoi(step.Get("count").value_or("0")) + 1;
    step.Put("count", absl::StrCat(number));
    step.Delete(absl::StrCat("last/", number - 1));
    step.Put(absl::StrCat("last/", number), "");
    step.Emit({.topic = Topic::kFindings,
               .route = static_cast<uint64_t>(shard_),
               .key = absl::StrCat(shard_, "/", number),
               .project = "shop",
               .value = record.value});
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Answer(absl::string_view /*request*/, Step& step) override {
    return step.Get("count").value_or("0");
  }

  absl::Time Advance(Step& /*step*/) override { return absl::InfiniteFuture(); }

 private:
  const int shard_;
};

// Passes each record on to the frontier, but keeps those that start with "slow" until `Finish`.
// It refuses "junk".
class RelayWorker final : public Worker {
 public:
  absl::Status Process(Record record, Outputs outputs) override {
    if (record.value == "junk") return absl::InvalidArgumentError("it is junk");
    const absl::MutexLock lock(&mutex_);
    seen_.push_back(record.value);
    if (absl::StartsWith(record.value, "slow")) {
      kept_.emplace_back(std::move(record.value), std::move(outputs));
    } else {
      Relay(record.value, outputs);
    }
    return absl::OkStatus();
  }

  void Finish() {
    const absl::MutexLock lock(&mutex_);
    for (const auto& [value, outputs] : kept_) Relay(value, outputs);
    kept_.clear();
  }

  std::vector<std::string> seen() const {
    const absl::MutexLock lock(&mutex_);
    return seen_;
  }

 private:
  static void Relay(const std::string& value, const Outputs& outputs) {
    outputs.send({.topic = Topic::kFrontier, .value = value});
    outputs.done();
  }

  mutable absl::Mutex mutex_;
  std::vector<std::string> seen_;
  std::vector<std::pair<std::string, Outputs>> kept_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_TESTING_FAKE_ROLES_H_
