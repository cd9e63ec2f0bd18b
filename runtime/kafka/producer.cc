#include "runtime/kafka/producer.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "runtime/kafka/topics.h"

namespace parallax::runtime {
namespace {

// Until it ends, the open transaction of a dead owner holds up the readers of its partitions.
constexpr int kTransactionSeconds = 20;

using KafkaError = KafkaPtr<rd_kafka_error_t, rd_kafka_error_destroy>;

absl::Status SendStatus(rd_kafka_resp_err_t code, const rd_kafka_topic_t* topic, size_t bytes) {
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR) return absl::OkStatus();
  return {code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE ? absl::StatusCode::kOutOfRange
                                                       : absl::StatusCode::kUnavailable,
          absl::StrCat("cannot write a record of ", bytes, " bytes to ", rd_kafka_topic_name(topic),
                       ": ", rd_kafka_err2str(code))};
}

void Delivered(const rd_kafka_message_t& sent) {
  if (sent._private == nullptr) return;
  // A copy, so that a delivery callback may free itself.
  const Producer::DeliveryCallback on_delivery =
      *static_cast<const Producer::DeliveryCallback*>(sent._private);
  if (sent.err == RD_KAFKA_RESP_ERR_NO_ERROR) return on_delivery(sent.offset);
  on_delivery(SendStatus(sent.err, sent.rkt, sent.len));
}

absl::Status FromError(const KafkaError& error, absl::string_view action) {
  if (error == nullptr) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("cannot ", action, ": ", rd_kafka_error_string(error.get())));
}

// A transactional call that has timed out goes on where it was when it is made again.
absl::Status Persist(rd_kafka_error_t* (*call)(rd_kafka_t*, int), rd_kafka_t* handle,
                     absl::string_view action, const Producer::KeepWaiting& keep_waiting) {
  const absl::Time deadline = absl::Now() + absl::Seconds(kTransactionSeconds);
  while (true) {
    const KafkaError error(call(handle, 1000));
    if (error == nullptr || rd_kafka_error_is_retriable(error.get()) == 0 ||
        absl::Now() > deadline || !keep_waiting()) {
      return FromError(error, action);
    }
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Producer>> Producer::Open(const KafkaOptions& options,
                                                         ErrorReporter& error_reporter,
                                                         const std::string& transactional_id) {
  KafkaClient::Setup setup = {
      .type = RD_KAFKA_PRODUCER,
      .defaults = {{"compression.type", "lz4"},
                   {"message.max.bytes", absl::StrCat(kMaxRecordBytes)},
                   // A broker takes a producer's second batch for a partition though it has just
                   // refused the first, which librdkafka then counts as written (KAFKA-15591).
                   {"max.in.flight.requests.per.connection", "1"},
                   // Steps and the limits on work in hand bound the queue, so sending never waits.
                   {"queue.buffering.max.messages", "10000000"},
                   // A transaction that closely follows another is told to try again.
                   {"retry.backoff.ms", "10"}},
      .fixed = {{"enable.idempotence", "true"}},
      .on_delivery = Delivered};
  if (transactional_id.empty()) {
    setup.defaults.insert(setup.defaults.end(), {{"linger.ms", "2"}, {"message.timeout.ms", "0"}});
  } else {
    setup.defaults.emplace_back("transaction.timeout.ms", absl::StrCat(kTransactionSeconds * 1000));
    setup.fixed.emplace_back("transactional.id", transactional_id);
  }
  ASSIGN_OR_RETURN(std::unique_ptr<KafkaClient> client,
                   KafkaClient::Open(options, std::move(setup), error_reporter));
  return std::unique_ptr<Producer>(new Producer(std::move(client), options.shards));
}

Producer::Producer(std::unique_ptr<KafkaClient> client, int partitions)
    : client_(std::move(client)), partitions_(partitions) {}

Producer::~Producer() = default;

absl::Status Producer::Send(const Record& record, DeliveryCallback* on_delivery) {
  // Its partitions are no shards, and may be any number: the client spreads keys over them.
  if (record.topic == Topic::kRawResponses) {
    return Produce({TopicName(record.topic), RD_KAFKA_PARTITION_UA}, absl::StrCat(record.route),
                   record.value, {}, on_delivery);
  }
  const auto partition = static_cast<int>(record.route % static_cast<uint64_t>(partitions_));
  return Produce({TopicName(record.topic), partition}, record.key,
                 record.is_deletion ? std::nullopt : std::optional<absl::string_view>(record.value),
                 {{"project-id", record.project}, {"schema", PublicSchema(record.topic)}},
                 on_delivery);
}

absl::Status Producer::SetAside(const Record& record, int partition, const absl::Status& why,
                                DeliveryCallback* on_delivery) {
  // Whatever came in, this must fit.
  return Produce(
      {kSetAsideTopic, partition % partitions_}, absl::string_view(record.key).substr(0, 1024),
      absl::string_view(record.value).substr(0, kMaxRecordBytes * 3 / 4),
      {{"topic", TopicName(record.topic)}, {"cause", why.message().substr(0, 1024)}}, on_delivery);
}

absl::Status Producer::Put(Destination to, absl::string_view key,
                           const std::optional<std::string>& value, DeliveryCallback* on_delivery) {
  return Produce(to, key, value, {}, on_delivery);
}

absl::Status Producer::Produce(Destination to, absl::string_view key,
                               std::optional<absl::string_view> value, Headers headers,
                               DeliveryCallback* on_delivery) {
  static const base::Counter written("kafka_records_out_total", "Records written to Kafka.",
                                     "topic");
  const bool is_public = std::ranges::any_of(headers, [](const auto& header) {
    return absl::string_view(header.first) == "schema" && !header.second.empty();
  });
  const std::string format =
      absl::StrCat(is_public || to.topic == kOwnersTopic ? 1 : kRecordFormat);
  rd_kafka_headers_t* const list = rd_kafka_headers_new(headers.size() + 1);
  rd_kafka_header_add(list, kFormatHeader, -1, format.c_str(), -1);
  for (const auto& [name, text] : headers) {
    if (text.empty()) continue;
    rd_kafka_header_add(list, name, -1, text.data(), static_cast<ssize_t>(text.size()));
  }
  rd_kafka_topic_t* const topic = client_->topic(to.topic);
  const absl::string_view bytes = value.value_or(absl::string_view());
  const rd_kafka_resp_err_t code = rd_kafka_producev(
      client_->handle(), RD_KAFKA_V_RKT(topic), RD_KAFKA_V_PARTITION(to.partition),
      RD_KAFKA_V_KEY(key.empty() ? nullptr : key.data(), key.size()),
      RD_KAFKA_V_VALUE(const_cast<char*>(bytes.data()), bytes.size()),
      RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY), RD_KAFKA_V_HEADERS(list),
      RD_KAFKA_V_OPAQUE(on_delivery), RD_KAFKA_V_END);
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
    written.Add(to.topic);
  } else {
    rd_kafka_headers_destroy(list);
  }
  return SendStatus(code, topic, bytes.size());
}

void Producer::Poll(absl::Duration wait) { rd_kafka_poll(client_->handle(), KafkaTimeout(wait)); }

bool Producer::broken() const {
  std::array<char, 1> unused{};
  return rd_kafka_fatal_error(client_->handle(), unused.data(), unused.size()) !=
         RD_KAFKA_RESP_ERR_NO_ERROR;
}

absl::Status Producer::Fence(const KeepWaiting& keep_waiting) {
  return Persist(rd_kafka_init_transactions, client_->handle(), "fence the last owner",
                 keep_waiting);
}

absl::Status Producer::Begin() {
  return FromError(KafkaError(rd_kafka_begin_transaction(client_->handle())),
                   "begin a transaction");
}

absl::Status Producer::Commit(const KeepWaiting& keep_waiting) {
  return Persist(rd_kafka_commit_transaction, client_->handle(), "commit a transaction",
                 keep_waiting);
}

}  // namespace parallax::runtime
