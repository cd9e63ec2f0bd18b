#include "runtime/kafka/topics.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace parallax::runtime {
namespace {

constexpr int kMetadataTimeoutMs = 2000;
constexpr int kCreationTimeoutMs = 10000;
constexpr int kExtractorsPerShard = 4;

using Metadata = KafkaPtr<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;

struct TopicPlan {
  std::string name;
  KafkaClient::Properties config;
  // Its partitions only spread work, so any number will do.
  bool is_unsharded = false;
};

std::string Hours(int64_t hours) { return absl::StrCat(hours * 3'600'000); }

// Only whole segments expire or are compacted, so they are kept short.
KafkaClient::Properties KeptFor(int hours) {
  return {{"cleanup.policy", "delete"},
          {"retention.ms", Hours(hours)},
          {"segment.ms", Hours(std::min(hours / 2, 24))},
          {"segment.bytes", absl::StrCat(256 << 20)}};
}

KafkaClient::Properties Compacted() {
  return {{"cleanup.policy", "compact"},
          {"delete.retention.ms", Hours(int64_t{kTombstoneDays} * 24)},
          {"max.compaction.lag.ms", Hours(24)},
          {"segment.ms", Hours(24)},
          {"segment.bytes", absl::StrCat(32 << 20)}};
}

std::vector<TopicPlan> Plans(const std::string& prefix) {
  std::vector<TopicPlan> plans;
  const auto add = [&](absl::string_view name, KafkaClient::Properties config) {
    config.emplace_back("max.message.bytes", absl::StrCat(kMaxRecordBytes));
    plans.push_back(
        {absl::StrCat(prefix, name), std::move(config), name == TopicName(Topic::kRawResponses)});
  };
  // These carry leases and their answers, which are given out again if they are lost.
  for (const Topic topic : {Topic::kFetchRequests, Topic::kRawResponses, Topic::kExtracted}) {
    add(TopicName(topic), KeptFor(6));
  }
  for (const Topic topic : {Topic::kFrontier, Topic::kObservations, Topic::kSiteEvents,
                            Topic::kPageChanges, Topic::kCrawlEvents, Topic::kFindings}) {
    add(TopicName(topic), KeptFor(7 * 24));
  }
  add(kSetAsideTopic, KeptFor(7 * 24));
  add(ChangelogTopic(Role::kCoordinator), Compacted());
  add(ChangelogTopic(Role::kAuditor), Compacted());
  add(kOwnersTopic, Compacted());
  return plans;
}

// Of all topics if `only` is null.
absl::StatusOr<Metadata> FetchMetadata(KafkaClient& client, rd_kafka_topic_t* only) {
  const rd_kafka_metadata_t* metadata = nullptr;
  RETURN_IF_ERROR(KafkaStatus(rd_kafka_metadata(client.handle(), only == nullptr ? 1 : 0, only,
                                                &metadata, kMetadataTimeoutMs),
                              "reach a Kafka broker"));
  return Metadata(metadata);
}

absl::StatusOr<std::vector<TopicPlan>> MissingTopics(const rd_kafka_metadata_t& metadata,
                                                     const KafkaOptions& options) {
  const std::span existing(metadata.topics, metadata.topic_cnt);
  std::vector<TopicPlan> missing;
  for (TopicPlan& plan : Plans(options.topic_prefix)) {
    const auto found =
        std::ranges::find_if(existing, [&](const auto& topic) { return plan.name == topic.topic; });
    if (found == existing.end()) {
      missing.push_back(std::move(plan));
      continue;
    }
    RETURN_IF_ERROR(KafkaStatus(found->err, absl::StrCat("use the topic ", plan.name)));
    if (plan.is_unsharded || found->partition_cnt == options.shards) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("the topic ", plan.name, " has ", found->partition_cnt,
                     " partitions, but the shard count ", "is ", options.shards, ": use --shards ",
                     found->partition_cnt, ", or another --topic-prefix"));
  }
  return missing;
}

absl::Status CreationStatus(const rd_kafka_topic_result_t* result) {
  const rd_kafka_resp_err_t code = rd_kafka_topic_result_error(result);
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR || code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) {
    return absl::OkStatus();
  }
  const bool lasting = code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
                       code == RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED ||
                       code == RD_KAFKA_RESP_ERR_POLICY_VIOLATION ||
                       code == RD_KAFKA_RESP_ERR_INVALID_CONFIG ||
                       code == RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION;
  const char* const cause = rd_kafka_topic_result_error_string(result);
  return {lasting ? absl::StatusCode::kFailedPrecondition : absl::StatusCode::kUnavailable,
          absl::StrCat("cannot create the topic ", rd_kafka_topic_result_name(result), ": ",
                       cause != nullptr ? cause : rd_kafka_err2str(code))};
}

absl::Status Create(KafkaClient& client, const std::vector<TopicPlan>& plans, int shards,
                    int replicas) {
  std::array<char, 256> why{};
  std::vector<KafkaPtr<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy>> owned;
  std::vector<rd_kafka_NewTopic_t*> topics;
  for (const TopicPlan& plan : plans) {
    const int partitions = plan.is_unsharded ? shards * kExtractorsPerShard : shards;
    owned.emplace_back(
        rd_kafka_NewTopic_new(plan.name.c_str(), partitions, replicas, why.data(), why.size()));
    if (owned.back() == nullptr) return absl::FailedPreconditionError(why.data());
    topics.push_back(owned.back().get());
    for (const auto& [name, value] : plan.config) {
      rd_kafka_NewTopic_set_config(topics.back(), name.c_str(), value.c_str());
    }
  }
  const KafkaPtr<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy> admin(
      rd_kafka_AdminOptions_new(client.handle(), RD_KAFKA_ADMIN_OP_CREATETOPICS));
  rd_kafka_AdminOptions_set_request_timeout(admin.get(), kCreationTimeoutMs, why.data(),
                                            why.size());
  const KafkaQueue replies(rd_kafka_queue_new(client.handle()));
  rd_kafka_CreateTopics(client.handle(), topics.data(), topics.size(), admin.get(), replies.get());

  const KafkaEvent reply(rd_kafka_queue_poll(replies.get(), 2 * kCreationTimeoutMs));
  RETURN_IF_ERROR(KafkaStatus(
      reply == nullptr ? RD_KAFKA_RESP_ERR__TIMED_OUT : rd_kafka_event_error(reply.get()),
      "create the topics"));
  size_t count = 0;
  const rd_kafka_topic_result_t** const results =
      rd_kafka_CreateTopics_result_topics(rd_kafka_event_CreateTopics_result(reply.get()), &count);
  for (const auto* result : std::span(results, count)) RETURN_IF_ERROR(CreationStatus(result));
  return absl::OkStatus();
}

}  // namespace

std::string ChangelogTopic(Role role) { return absl::StrCat(RoleName(role), "-changelog"); }

absl::string_view PublicSchema(Topic topic) {
  switch (topic) {
    case Topic::kObservations:
      return "parallax.v1.PageObservation";
    case Topic::kPageChanges:
      return "parallax.v1.PageChange";
    case Topic::kCrawlEvents:
      return "parallax.v1.CrawlEvent";
    case Topic::kFindings:
      return "parallax.v1.Finding";
    default:
      return "";
  }
}

absl::Status EnsureTopics(KafkaClient& client, const KafkaOptions& options) {
  ASSIGN_OR_RETURN(const Metadata metadata, FetchMetadata(client, nullptr));
  ASSIGN_OR_RETURN(const std::vector<TopicPlan> missing, MissingTopics(*metadata, options));
  if (missing.empty()) return absl::OkStatus();
  constexpr int kBrokerDefault = -1;
  RETURN_IF_ERROR(
      Create(client, missing, options.shards, metadata->broker_cnt >= 3 ? 3 : kBrokerDefault));
  // Another process may have made some of them, with another count: the next try checks.
  return absl::UnavailableError("the topics are being created");
}

absl::Status ProbeTopics(KafkaClient& client) {
  ASSIGN_OR_RETURN(const Metadata metadata, FetchMetadata(client, client.topic(kOwnersTopic)));
  return KafkaStatus(
      metadata->topic_cnt == 1 ? metadata->topics->err : RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC,
      "find the topics");
}

}  // namespace parallax::runtime
