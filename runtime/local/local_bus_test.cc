// The bus, with its inboxes and the shard runner beneath it.

#include "runtime/local/local_bus.h"

#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/metrics.h"
#include "base/testing/test_folder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/stage/malformed.h"

namespace parallax::runtime {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

int Number(StoreReader& store, const std::string& key) {
  return std::stoi(store.Get(key).value_or("0"));
}

// Adds a value to the list under "NAME/".
void Append(Step& step, const std::string& name, const std::string& value) {
  const int count = Number(step, name);
  step.Put(absl::StrCat(name, "/", 100000 + count), value);
  step.Put(name, absl::StrCat(count + 1));
}

using OnAdvance = std::function<absl::Time(Step&)>;

// Lists its inputs under their topic's name, and refuses "garbage". A call emits its request, but
// for the first byte, on the topic that this byte names.
class Recorder final : public Stage {
 public:
  explicit Recorder(OnAdvance advance) : advance_(std::move(advance)) {}

  absl::Status Apply(const Record& record, Step& step) override {
    if (record.value == "garbage") return absl::InvalidArgumentError("it does not parse");
    Append(step, std::string(TopicName(record.topic)), record.value);
    return absl::OkStatus();
  }
  absl::StatusOr<std::string> Answer(absl::string_view request, Step& step) override {
    if (request.empty()) return absl::NotFoundError("no topic");
    step.Put("last-call", std::string(request.substr(1)));
    step.Emit({.topic = static_cast<Topic>(request[0]), .value = std::string(request.substr(1))});
    return "sent";
  }
  absl::Time Advance(Step& step) override {
    return advance_ ? advance_(step) : absl::InfiniteFuture();
  }

 private:
  OnAdvance advance_;
};

StageSpec Spec(Role role, const OnAdvance& advance = nullptr) {
  return {.role = role,
          .inputs = role == Role::kCoordinator
                        ? std::vector{Topic::kExtracted, Topic::kFrontier}
                        : std::vector{Topic::kObservations, Topic::kSiteEvents},
          .start = [advance](ShardId, Step&) { return std::make_unique<Recorder>(advance); }};
}

// Sends each record on, with a "+" added.
class Relay final : public Worker {
 public:
  explicit Relay(Topic to) : to_(to) {}

  absl::Status Process(Record record, Outputs outputs) override {
    if (record.value == "garbage") return absl::InvalidArgumentError("it does not parse");
    outputs.send({.topic = to_, .value = record.value + "+"});
    outputs.done();
    return absl::OkStatus();
  }

 private:
  Topic to_;
};

bool Eventually(const std::function<bool()>& condition) {
  const absl::Time deadline = absl::Now() + absl::Seconds(30);
  while (!condition() && absl::Now() < deadline) absl::SleepFor(absl::Milliseconds(1));
  return condition();
}

class LocalBusTest : public testing::Test {
 protected:
  LocalBusTest() {
    options_.stages = {Spec(Role::kCoordinator), Spec(Role::kAuditor)};
    options_.workers = {{Topic::kFetchRequests, &fetcher_}, {Topic::kRawResponses, &extractor_}};
    options_.runner.first_backoff = options_.runner.longest_backoff = absl::ZeroDuration();
  }

  void Restart() {
    bus_.reset();
    database_.reset();
    database_ = Database::Open(folder_).value();
    bus_ = LocalBus::Start(*database_, options_).value();
  }

  absl::Status Send(Topic topic, const std::string& value) {
    return bus_->shards(Role::kCoordinator).Call(0, static_cast<char>(topic) + value).status();
  }

  std::vector<std::string> Values(Role role, absl::string_view prefix) {
    std::vector<std::string> values;
    database_->Reader({role, 0})->ForEach(prefix, [&](const Entry& entry) {
      values.push_back(entry.value);
      return true;
    });
    return values;
  }

  bool Holds(Role role, absl::string_view prefix, size_t count) {
    return Eventually([&] { return Values(role, prefix).size() >= count; });
  }

  const std::string folder_ = base::FreshTestFolder();
  Relay fetcher_{Topic::kRawResponses};
  Relay extractor_{Topic::kExtracted};
  // For stages that fail on purpose. They are here because they must outlive the bus.
  std::atomic<bool> broken_ = false;
  std::atomic<int> faults_ = 0;
  LocalBusOptions options_;
  std::unique_ptr<Database> database_;
  std::unique_ptr<LocalBus> bus_;
};

TEST_F(LocalBusTest, ACallReturnsOnceItsStepIsCommitted) {
  Restart();
  ASSERT_TRUE(Send(Topic::kFindings, "nobody takes this").ok());
  EXPECT_EQ(bus_->shards(Role::kCoordinator).Reader(0)->Get("last-call"), "nobody takes this");
  EXPECT_TRUE(absl::IsNotFound(bus_->shards(Role::kAuditor).Call(0, "").status()));
  bus_->Stop();
  EXPECT_TRUE(absl::IsUnavailable(Send(Topic::kFindings, "late")));
}

TEST_F(LocalBusTest, RecordsGoThroughTheWorkersAndBack) {
  Restart();
  ASSERT_TRUE(Send(Topic::kFetchRequests, "garbage").ok());
  ASSERT_TRUE(Send(Topic::kFetchRequests, "page").ok());
  ASSERT_TRUE(Holds(Role::kCoordinator, "extracted/", 1));
  EXPECT_THAT(Values(Role::kCoordinator, "extracted/"), ElementsAre("page++"));
  EXPECT_THAT(base::MetricsText(), HasSubstr("malformed_records_total{topic=\"fetch-requests\"}"));
}

TEST_F(LocalBusTest, AMalformedRecordIsSetAsideAndBlocksNothing) {
  Restart();
  ASSERT_TRUE(Send(Topic::kObservations, "garbage").ok());
  ASSERT_TRUE(Send(Topic::kObservations, "page").ok());
  ASSERT_TRUE(Holds(Role::kAuditor, "observations/", 1));
  bus_->Stop();
  EXPECT_THAT(Values(Role::kAuditor, kSetAsidePrefix), ElementsAre("garbage"));
  EXPECT_THAT(base::MetricsText(), HasSubstr("malformed_records_total{topic=\"observations\"}"));
}

TEST_F(LocalBusTest, LingerEndsAtAnotherTopicACallAFullStepOrAStop) {
  options_.stages[1].linger = absl::Hours(1);
  options_.runner.max_records = 3;
  options_.runner.max_bytes = 100;
  Restart();
  const auto observe = [&](const std::string& value) {
    EXPECT_TRUE(Send(Topic::kObservations, value).ok());
  };
  observe("1");
  observe("2");
  EXPECT_TRUE(Values(Role::kAuditor, "observations/").empty());
  observe("3");
  EXPECT_TRUE(Holds(Role::kAuditor, "observations/", 3));
  observe(std::string(100, '4'));
  EXPECT_TRUE(Holds(Role::kAuditor, "observations/", 4));
  observe("5");
  ASSERT_TRUE(Send(Topic::kSiteEvents, "ended").ok());
  EXPECT_TRUE(Holds(Role::kAuditor, "observations/", 5));
  observe("6");
  bus_->shards(Role::kAuditor).Call(0, "").IgnoreError();
  EXPECT_TRUE(Holds(Role::kAuditor, "observations/", 6));
  observe("7");
  bus_->Stop(absl::Seconds(30));
  EXPECT_EQ(Values(Role::kAuditor, "observations/").size(), 7);
}

TEST_F(LocalBusTest, LingerEndsWithAmpleInput) {
  options_.stages[1].linger = absl::Hours(1);
  options_.runner.ample_bytes = 100;
  Restart();
  ASSERT_TRUE(Send(Topic::kObservations, std::string(60, '1')).ok());
  EXPECT_TRUE(Values(Role::kAuditor, "observations/").empty());
  ASSERT_TRUE(Send(Topic::kObservations, std::string(60, '2')).ok());
  EXPECT_TRUE(Holds(Role::kAuditor, "observations/", 2));
}

TEST_F(LocalBusTest, AdvanceRunsWhenItAskedTo) {
  options_.stages[0] = Spec(Role::kCoordinator, [](Step& step) {
    Append(step, "ticks", absl::StrCat(absl::ToUnixMicros(step.now())));
    return step.now() + absl::Milliseconds(20);
  });
  Restart();
  ASSERT_TRUE(Holds(Role::kCoordinator, "ticks/", 2));
  const std::vector<std::string> ticks = Values(Role::kCoordinator, "ticks/");
  EXPECT_GE(std::stoll(ticks[1]) - std::stoll(ticks[0]), 20'000);
}

TEST_F(LocalBusTest, WithoutRetryAFailedStepCommitsNothingAndEndsEverything) {
  options_.stages[0] = Spec(Role::kCoordinator, [](Step& step) {
    if (step.Get("last-call").has_value()) step.Fail(absl::InternalError("disk full"));
    return absl::InfiniteFuture();
  });
  Restart();
  EXPECT_TRUE(bus_->health().ok());
  EXPECT_THAT(Send(Topic::kObservations, "page").ToString(), HasSubstr("disk full"));
  EXPECT_EQ(bus_->health(), absl::InternalError("disk full"));
  EXPECT_FALSE(bus_->shards(Role::kAuditor).Reader(0)->status().ok());
  EXPECT_TRUE(absl::IsUnavailable(bus_->shards(Role::kAuditor).Call(0, "").status()));
  EXPECT_TRUE(Values(Role::kCoordinator, "").empty());
  EXPECT_TRUE(Values(Role::kAuditor, "").empty());
}

TEST_F(LocalBusTest, AWriteThatTheDiskCutsShortLosesNothingEarlier) {
  Restart();
  ASSERT_TRUE(Send(Topic::kObservations, "kept").ok());
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit small{.rlim_cur = 1 << 20, .rlim_max = before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  EXPECT_FALSE(Send(Topic::kObservations, std::string(1 << 20, 'x')).ok());
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &before), 0);
  EXPECT_THAT(bus_->health().ToString(), HasSubstr("cannot write the store in " + folder_));

  Restart();
  bus_->Stop(absl::Seconds(30));
  EXPECT_THAT(Values(Role::kAuditor, "observations/"), ElementsAre("kept"));
}

TEST_F(LocalBusTest, WithRetryANewStageGetsTheSameInputs) {
  options_.retry = true;
  options_.runner.first_backoff = options_.runner.longest_backoff = absl::Milliseconds(10);
  options_.stages[0] = Spec(Role::kCoordinator, [this](Step& step) {
    if (broken_ && step.Get("extracted").has_value()) step.Fail(absl::InternalError("disk full"));
    return absl::InfiniteFuture();
  });
  broken_ = true;
  Restart();
  ASSERT_TRUE(Send(Topic::kFetchRequests, "page").ok());
  ASSERT_TRUE(Eventually([&] { return !bus_->health().ok(); }));
  EXPECT_THAT(base::MetricsText(), HasSubstr("stage_failures_total{role=\"coordinator\"}"));
  broken_ = false;
  ASSERT_TRUE(Eventually([&] { return bus_->health().ok(); }));
  EXPECT_THAT(Values(Role::kCoordinator, "extracted/"), ElementsAre("page++"));
}

// Both stages send numbered records, to each other and to the coordinator's own topic, while steps
// fail at random and the process restarts. The model is the plain sequence.
TEST_F(LocalBusTest, EveryRecordArrivesOnceAndInOrderDespiteFailuresAndRestarts) {
  constexpr int kRecords = 1500;
  const auto sender = [this](const std::vector<Topic>& topics, const std::string& tag, int seed) {
    return [=, this, random = std::make_shared<std::mt19937>(seed)](Step& step) {
      int sent = Number(step, "sent");
      for (size_t burst = (*random)() % 9; burst > 0 && sent < kRecords; --burst, ++sent) {
        for (const Topic topic : topics)
          step.Emit({.topic = topic, .value = absl::StrCat(tag, sent)});
      }
      step.Put("sent", absl::StrCat(sent));
      if ((*random)() % 12 == 0) {
        ++faults_;
        step.Fail(absl::InternalError("injected"));
      }
      return sent < kRecords ? step.now() : absl::InfiniteFuture();
    };
  };
  options_.stages = {
      Spec(Role::kCoordinator, sender({Topic::kObservations, Topic::kFrontier}, "c", 1)),
      Spec(Role::kAuditor, sender({Topic::kFrontier}, "a", 2))};
  options_.runner.max_records = 7;
  options_.inbox_cache_bytes = 2000;
  // The first failure stops the bus dead, in the middle of whatever the other stage is doing.
  for (int restarts = 0; restarts < 8; ++restarts) {
    Restart();
    ASSERT_TRUE(Eventually([&] { return !bus_->health().ok(); }));
  }
  options_.retry = true;
  Restart();
  ASSERT_TRUE(Holds(Role::kAuditor, "observations/", kRecords));
  ASSERT_TRUE(Holds(Role::kCoordinator, "frontier/", 2 * kRecords));
  Restart();
  bus_->Stop(absl::Seconds(30));

  EXPECT_GT(faults_, 20);
  const auto expect_sequence = [&](Role role, const std::string& prefix, const std::string& tag) {
    int next = 0;
    for (const std::string& value : Values(role, prefix)) {
      if (value.starts_with(tag)) ASSERT_EQ(value, absl::StrCat(tag, next++));
    }
    EXPECT_EQ(next, kRecords);
    EXPECT_TRUE(Values(role, "!inbox/").empty());
  };
  expect_sequence(Role::kAuditor, "observations/", "c");
  expect_sequence(Role::kCoordinator, "frontier/", "c");
  expect_sequence(Role::kCoordinator, "frontier/", "a");
}

}  // namespace
}  // namespace parallax::runtime
