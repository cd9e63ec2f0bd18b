// Runs under tools/kafka. Each test has topics of its own.

#include "runtime/kafka/kafka_bus.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/metrics.h"
#include "base/testing/test_folder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/kafka/kafka_connection.h"
#include "runtime/kafka/offset_tracker.h"
#include "runtime/kafka/partition_reader.h"
#include "runtime/kafka/producer.h"
#include "runtime/kafka/topics.h"
#include "runtime/testing/fake_roles.h"

namespace parallax::runtime {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

constexpr int kShards = 2;
constexpr Role kRole = Role::kCoordinator;

bool Eventually(const std::function<bool()>& condition) {
  const absl::Time deadline = absl::Now() + absl::Seconds(60);
  while (!condition()) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(5));
  }
  return true;
}

std::string Text(const absl::Status& status) { return std::string(status.message()); }

// A process that runs the numbering stage.
struct Node {
  Node(const KafkaOptions& options, const std::string& folder, const std::string& address)
      : database(Database::Open(folder + "/" + address).value()),
        bus(KafkaBus::Connect(options).value()),
        shards(bus->RunStage(NumberingStage::Spec(starts), *database, address)) {}

  int Running() {
    int running = 0;
    for (int shard = 0; shard < kShards; ++shard) running += shards.Reader(shard)->status().ok();
    return running;
  }

  std::atomic<int> starts = 0;
  std::unique_ptr<Database> database;
  std::unique_ptr<KafkaBus> bus;
  Shards& shards;
};

// The same in a process of its own, which can be stopped and killed. Its address is "child".
class ChildNode {
 public:
  ChildNode(const KafkaOptions& options, std::string folder) {
    std::string program = "runtime/testing/numbering_node";
    std::string prefix = options.topic_prefix;
    std::string shards = absl::StrCat(options.shards);
    char* const arguments[] = {program.data(), prefix.data(), shards.data(), folder.data(),
                               nullptr};
    if (posix_spawn(&pid_, program.c_str(), nullptr, nullptr, arguments, environ) != 0)
      std::abort();
  }
  ~ChildNode() {
    Signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  void Signal(int signal) const { kill(pid_, signal); }

 private:
  pid_t pid_ = 0;
};

class KafkaBusTest : public testing::Test {
 protected:
  void SetUp() override {
    const char* const brokers = std::getenv("PARALLAX_BROKERS");
    ASSERT_NE(brokers, nullptr) << "run this under tools/kafka";
    static int tests = 0;
    options_ = {
        .brokers = brokers, .topic_prefix = absl::StrCat("test", ++tests, "."), .shards = kShards};
    connection_ = KafkaConnection::Open(options_).value();
    ASSERT_TRUE(Eventually([&] { return connection_->health().ok(); })) << connection_->health();
    producer_ = Producer::Open(options_, connection_->error_reporter()).value();
  }

  std::unique_ptr<Node> Start(const std::string& address) {
    return std::make_unique<Node>(options_, folder_, address);
  }

  void Send(Topic topic, const std::string& value, uint64_t route = 0) {
    ASSERT_TRUE(producer_->Send({.topic = topic, .route = route, .value = value}).ok());
  }

  // To each shard in turn.
  void SendNumbered(int count) {
    for (int i = 0; i < count; ++i, ++sent_) Send(Topic::kFrontier, absl::StrCat(sent_), sent_);
  }

  // Waits for `count` records, and then takes all that there are.
  std::vector<Message> Read(absl::string_view topic, size_t count) {
    PartitionReader reader(connection_->reader());
    for (int shard = 0; shard < kShards; ++shard) reader.Add(topic, shard, 0);
    std::vector<Message> messages;
    std::set<int> at_end;
    EXPECT_TRUE(Eventually([&] {
      while (std::optional<Message> message = reader.Next(absl::ZeroDuration()).value()) {
        if (message->is_end()) {
          at_end.insert(message->partition());
        } else {
          at_end.erase(message->partition());
          messages.push_back(*std::move(message));
        }
      }
      return messages.size() >= count && at_end.size() == kShards;
    }));
    return messages;
  }

  void ExpectEachOnceAndInOrder() {
    std::multimap<std::string, std::string> expected, found;
    for (int i = 0; i < sent_; ++i) {
      expected.emplace(absl::StrCat(i % kShards, "/", i / kShards + 1), absl::StrCat(i));
    }
    for (const Message& finding : Read("findings", sent_)) {
      found.emplace(finding.key(), finding.value().value());
    }
    EXPECT_EQ(found, expected);
  }

  const std::string folder_ = base::FreshTestFolder();
  KafkaOptions options_;
  std::unique_ptr<KafkaConnection> connection_;
  std::unique_ptr<Producer> producer_;
  int sent_ = 0;
};

TEST(OffsetTracker, AnOffsetIsFinishedOnlyWhenAllEarlierOnesAre) {
  OffsetTracker offset_tracker;
  offset_tracker.Open(3, 10);
  const OffsetTracker::Ticket first = offset_tracker.Take(3, 10, 100);
  const OffsetTracker::Ticket second = offset_tracker.Take(3, 12, 5);
  offset_tracker.Hold(first);
  offset_tracker.Release(second);
  offset_tracker.Release(first);
  offset_tracker.Skip(3, 14);
  EXPECT_THAT(offset_tracker.Finished(), ElementsAre(Pair(3, 10)));
  EXPECT_EQ(offset_tracker.bytes(), 100);
  offset_tracker.Release(first);
  EXPECT_THAT(offset_tracker.Finished(), ElementsAre(Pair(3, 14)));
}

TEST_F(KafkaBusTest, BadOptionsAreNamed) {
  const std::map<std::string, std::string> cases = {{"no.such.thing=1", "no.such.thing"},
                                                    {"linger.ms=soon", "linger.ms"},
                                                    {"group.id=mine", "set by Parallax"},
                                                    {"password", "NAME=VALUE"}};
  for (const auto& [property, expected] : cases) {
    KafkaOptions options = options_;
    options.properties = {property};
    EXPECT_THAT(Text(KafkaBus::Connect(options).status()), HasSubstr(expected));
  }
  options_.topic_prefix = "a b";
  EXPECT_THAT(Text(KafkaBus::Connect(options_).status()), HasSubstr("topic prefix"));

  options_.topic_prefix = connection_->options().topic_prefix;
  options_.shards = 3;
  const std::unique_ptr<KafkaBus> bus = KafkaBus::Connect(options_).value();
  ASSERT_TRUE(Eventually([&] { return !bus->fatal_error().ok(); }));
  EXPECT_THAT(Text(bus->fatal_error()), HasSubstr("use --shards 2"));
}

TEST_F(KafkaBusTest, ShardsMoveWithTheirStateAndThoseThatStayAreLeftAlone) {
  const std::unique_ptr<Node> first = Start("first");
  SendNumbered(100);
  ExpectEachOnceAndInOrder();
  ASSERT_TRUE(Eventually([&] { return first->bus->readiness().ok(); }));

  std::unique_ptr<Node> second = Start("second");
  ASSERT_TRUE(Eventually([&] {
    SendNumbered(2);
    return first->Running() == 1 && second->Running() == 1;
  }));
  ExpectEachOnceAndInOrder();
  EXPECT_EQ(first->starts, kShards);
  const int moved = second->shards.Reader(0)->status().ok() ? 0 : 1;
  EXPECT_TRUE(Eventually([&] { return first->bus->Owner(kRole, moved).value_or("") == "second"; }));
  EXPECT_EQ(first->bus->Owner(kRole, 1 - moved).value(), "first");
  EXPECT_TRUE(absl::IsUnavailable(first->shards.Call(moved, "").status()));
  EXPECT_EQ(second->shards.Call(moved, "").value(), absl::StrCat(sent_ / kShards));

  SendNumbered(100);
  second.reset();
  SendNumbered(100);
  ExpectEachOnceAndInOrder();
  EXPECT_EQ(first->starts, kShards + 1);
}

TEST_F(KafkaBusTest, AStoreThatIsWipedForeignOrOldIsRebuilt) {
  std::unique_ptr<Node> node = Start("node");
  const auto carries_on = [&] {
    SendNumbered(20);
    ExpectEachOnceAndInOrder();
    ASSERT_TRUE(node->shards.Call(0, "").ok());
    EXPECT_EQ(node->shards.Reader(0)->Scan({.prefix = "last/"}).size(), 1);
  };
  const auto restart_with = [&](absl::string_view key, absl::string_view value) {
    node->bus->Drain();
    Database::Batch batch;
    batch.Put({kRole, 0}, key, value);
    batch.Put({kRole, 0}, "last/stale", "");
    ASSERT_TRUE(node->database->Write(batch).ok());
    node.reset();
    node = Start("node");
  };
  carries_on();
  node.reset();
  std::filesystem::remove_all(folder_ + "/node");
  node = Start("node");
  carries_on();
  restart_with("!origin", "another cluster");
  carries_on();
  restart_with("!synced", "3 1000000000");
  carries_on();
  EXPECT_THAT(base::MetricsText(), HasSubstr("rebuilds_total{cause=\"old\"} 1"));
}

TEST_F(KafkaBusTest, AFencedOwnerTakesItsShardBackAndTheOtherSideLeavesNoTrace) {
  const std::unique_ptr<Node> node = Start("node");
  SendNumbered(10);
  ExpectEachOnceAndInOrder();
  const auto keep_waiting = [] { return true; };
  const std::unique_ptr<Producer> rival = Producer::Open(options_, connection_->error_reporter(),
                                                         options_.topic_prefix + "coordinator-0")
                                              .value();
  ASSERT_TRUE(rival->Fence(keep_waiting).ok());
  ASSERT_TRUE(rival->Begin().ok());
  bool written = false;
  Producer::DeliveryCallback on_delivery = [&](const auto& offset) { written = offset.ok(); };
  ASSERT_TRUE(rival->Put({"coordinator-changelog", 0}, "count", "999", &on_delivery).ok());
  ASSERT_TRUE(Eventually([&] { return rival->Poll(absl::ZeroDuration()), written; }));

  SendNumbered(10);
  ExpectEachOnceAndInOrder();
  EXPECT_FALSE(rival->Commit(keep_waiting).ok());
  EXPECT_EQ(node->starts, kShards + 1);

  // With no input, only the claim of another process can show it that it was fenced.
  ASSERT_TRUE(producer_->Put({kOwnersTopic, 1}, "coordinator", "rival").ok());
  EXPECT_TRUE(Eventually([&] { return node->starts == kShards + 2; }));
  EXPECT_TRUE(Eventually([&] { return node->bus->Owner(kRole, 1).value_or("") == "node"; }));
}

TEST_F(KafkaBusTest, AnOwnerThatWakesAfterItsShardsMovedDoesNotFenceTheNewOne) {
  const ChildNode child(options_, folder_ + "/child");
  SendNumbered(100);
  ExpectEachOnceAndInOrder();
  for (int i = 0; i < 20; ++i, absl::SleepFor(absl::Milliseconds(5))) SendNumbered(10);
  child.Signal(SIGSTOP);
  const std::unique_ptr<Node> node = Start("node");
  SendNumbered(100);
  ExpectEachOnceAndInOrder();

  // It joins again, and gets one of the shards.
  child.Signal(SIGCONT);
  ASSERT_TRUE(Eventually([&] {
    SendNumbered(2);
    return node->Running() == 1 && node->bus->readiness().ok();
  }));
  SendNumbered(100);
  ExpectEachOnceAndInOrder();
  const int kept = node->shards.Reader(0)->status().ok() ? 0 : 1;
  EXPECT_EQ(node->bus->Owner(kRole, kept).value(), "node");
  EXPECT_EQ(node->starts, kShards);
}

TEST_F(KafkaBusTest, JunkIsSetAsideAndANewerFormatIsRefused) {
  RelayWorker worker;
  const std::unique_ptr<Node> node = Start("node");
  node->bus->RunWorker(Topic::kFetchRequests, worker);
  const std::string large(5 << 20, 'x');
  Send(Topic::kFrontier, "junk");
  Send(Topic::kFetchRequests, "junk");
  Send(Topic::kFetchRequests, large);
  {
    const std::vector<Message> findings = Read("findings", 1);
    ASSERT_EQ(findings.size(), 1);
    EXPECT_TRUE(findings[0].value() == large);
    EXPECT_EQ(findings[0].header("project-id"), "shop");
    EXPECT_EQ(findings[0].header("schema"), "parallax.v1.Finding");
    EXPECT_EQ(findings[0].header("format"), "1");
  }
  std::vector<std::string> aside;
  for (const Message& message : Read(kSetAsideTopic, 2)) {
    aside.push_back(absl::StrCat(message.header("topic"), ": ", message.header("cause")));
  }
  EXPECT_THAT(aside, UnorderedElementsAre("frontier: it is junk", "fetch-requests: it is junk"));

  const std::unique_ptr<KafkaClient> future =
      KafkaClient::Open(options_, {.type = RD_KAFKA_PRODUCER}, connection_->error_reporter())
          .value();
  ASSERT_EQ(rd_kafka_producev(future->handle(), RD_KAFKA_V_RKT(future->topic("frontier")),
                              RD_KAFKA_V_HEADER(kFormatHeader, "3", 1), RD_KAFKA_V_END),
            RD_KAFKA_RESP_ERR_NO_ERROR);
  ASSERT_TRUE(Eventually([&] { return !node->bus->fatal_error().ok(); }));
  EXPECT_THAT(Text(node->bus->fatal_error()), HasSubstr("newer Parallax (format 3"));
}

TEST_F(KafkaBusTest, ASlowRecordBlocksNoOtherAndIsDoneAgainIfItsWorkerGoes) {
  RelayWorker first, second;
  std::unique_ptr<KafkaBus> bus = KafkaBus::Connect(options_).value();
  bus->RunWorker(Topic::kFetchRequests, first, {.max_records = 2});
  for (const char* value : {"a", "slow 1", "b", "slow 2", "c"}) Send(Topic::kFetchRequests, value);
  EXPECT_EQ(Read("frontier", 2).size(), 2);
  ASSERT_TRUE(Eventually([&] { return first.seen().size() >= 4; }));
  bus.reset();
  first.Finish();
  EXPECT_THAT(first.seen(), ElementsAre("a", "slow 1", "b", "slow 2"));

  bus = KafkaBus::Connect(options_).value();
  bus->RunWorker(Topic::kFetchRequests, second);
  ASSERT_TRUE(Eventually([&] { return second.seen().size() >= 4; }));
  EXPECT_THAT(second.seen(), ElementsAre("slow 1", "b", "slow 2", "c"));
}

TEST_F(KafkaBusTest, APartitionMovesOnlyWhenItsWorkInHandIsDone) {
  RelayWorker first, second;
  const std::unique_ptr<KafkaBus> one = KafkaBus::Connect(options_).value();
  one->RunWorker(Topic::kFetchRequests, first);
  for (int shard = 0; shard < kShards; ++shard) Send(Topic::kFetchRequests, "slow", shard);
  ASSERT_TRUE(Eventually([&] { return first.seen().size() == kShards; }));

  const std::unique_ptr<KafkaBus> other = KafkaBus::Connect(options_).value();
  other->RunWorker(Topic::kFetchRequests, second);
  // Time enough to hear of the newcomer.
  absl::SleepFor(absl::Seconds(2));
  EXPECT_FALSE(other->readiness().ok());
  first.Finish();
  ASSERT_TRUE(Eventually([&] { return other->readiness().ok() && one->readiness().ok(); }));
  for (int shard = 0; shard < kShards; ++shard) Send(Topic::kFetchRequests, "next", shard);
  EXPECT_EQ(Read("frontier", 4).size(), 4);
  EXPECT_THAT(second.seen(), ElementsAre("next"));
}

TEST_F(KafkaBusTest, ItWaitsForABrokerThatIsAwayAndThenCarriesOn) {
  const std::unique_ptr<Node> node = Start("node");
  SendNumbered(100);
  ExpectEachOnceAndInOrder();
  SendNumbered(100);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
  ASSERT_EQ(std::system("\"$PARALLAX_BROKER_CONTROL\" kill"), 0);
  RelayWorker worker;
  const std::unique_ptr<KafkaBus> latecomer = KafkaBus::Connect(options_).value();
  latecomer->RunWorker(Topic::kFetchRequests, worker);
  EXPECT_TRUE(Eventually([&] { return !node->bus->readiness().ok(); }));
  EXPECT_FALSE(latecomer->readiness().ok());

  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
  ASSERT_EQ(std::system("\"$PARALLAX_BROKER_CONTROL\" start"), 0);
  SendNumbered(100);
  ExpectEachOnceAndInOrder();
  EXPECT_TRUE(Eventually([&] { return node->bus->readiness().ok(); }));
  EXPECT_TRUE(Eventually([&] { return latecomer->readiness().ok(); }));
}

}  // namespace
}  // namespace parallax::runtime
