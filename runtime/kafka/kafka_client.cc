#include "runtime/kafka/kafka_client.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"

namespace parallax::runtime {
namespace {

// What exactly-once delivery rests on, and what has an option of its own.
constexpr std::array<absl::string_view, 17> kReserved = {"acks",
                                                         "allow.auto.create.topics",
                                                         "auto.commit.enable",
                                                         "auto.offset.reset",
                                                         "bootstrap.servers",
                                                         "delivery.report.only.error",
                                                         "enable.auto.commit",
                                                         "enable.auto.offset.store",
                                                         "enable.idempotence",
                                                         "enable.partition.eof",
                                                         "group.id",
                                                         "group.instance.id",
                                                         "isolation.level",
                                                         "metadata.broker.list",
                                                         "partition.assignment.strategy",
                                                         "request.required.acks",
                                                         "transactional.id"};

// Errors never repeat a whole property, as its value may be a password.
absl::StatusOr<std::pair<std::string, std::string>> ParseProperty(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) {
    return absl::InvalidArgumentError("a Kafka option must have the form NAME=VALUE");
  }
  const std::string name = text.substr(0, equals);
  if (std::ranges::count(kReserved, absl::StripPrefix(name, "topic.")) > 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("the Kafka option \"", name, "\" is set by Parallax and cannot be changed"));
  }
  return std::pair(name, text.substr(equals + 1));
}

absl::StatusOr<KafkaClient::Properties> AllProperties(const KafkaOptions& options,
                                                      const KafkaClient::Setup& setup) {
  KafkaClient::Properties all = {{"bootstrap.servers", options.brokers},
                                 {"client.id", "parallax"},
                                 {"log_level", "3"},
                                 {"socket.nagle.disable", "true"},
                                 {"socket.keepalive.enable", "true"},
                                 {"reconnect.backoff.max.ms", "1000"},
                                 {"topic.metadata.refresh.fast.interval.ms", "100"}};
  all.insert(all.end(), setup.defaults.begin(), setup.defaults.end());
  for (const std::string& text : options.properties) {
    ASSIGN_OR_RETURN(auto property, ParseProperty(text));
    all.push_back(std::move(property));
  }
  all.insert(all.end(), setup.fixed.begin(), setup.fixed.end());
  return all;
}

bool IsFenced(rd_kafka_t* client) {
  std::array<char, 1> unused{};
  return rd_kafka_fatal_error(client, unused.data(), unused.size()) == RD_KAFKA_RESP_ERR__FENCED;
}

std::string KindOf(int code) {
  return absl::AsciiStrToLower(
      absl::StripPrefix(rd_kafka_err2name(static_cast<rd_kafka_resp_err_t>(code)), "_"));
}

}  // namespace

absl::Status KafkaStatus(rd_kafka_resp_err_t code, absl::string_view action) {
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat("cannot ", action, ": ", rd_kafka_err2str(code)));
}

int KafkaTimeout(absl::Duration wait) {
  wait = std::clamp(wait, absl::ZeroDuration(), absl::Minutes(1));
  return static_cast<int>(absl::ToInt64Milliseconds(absl::Ceil(wait, absl::Milliseconds(1))));
}

absl::StatusOr<std::unique_ptr<KafkaClient>> KafkaClient::Open(const KafkaOptions& options,
                                                               Setup setup,
                                                               ErrorReporter& error_reporter) {
  ASSIGN_OR_RETURN(const Properties properties, AllProperties(options, setup));
  KafkaPtr<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
  std::array<char, 512> why{};
  for (const auto& [name, value] : properties) {
    if (rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), why.data(), why.size()) !=
        RD_KAFKA_CONF_OK) {
      return absl::InvalidArgumentError(
          absl::StrCat("librdkafka refuses the Kafka option \"", name, "\": ", why.data()));
    }
  }
  std::unique_ptr<KafkaClient> client(
      new KafkaClient(options.topic_prefix, std::move(setup), error_reporter));
  client->SetCallbacks(conf.get());
  rd_kafka_conf_t* const given = conf.release();
  client->handle_ = rd_kafka_new(client->setup_.type, given, why.data(), why.size());
  if (client->handle_ != nullptr) return client;
  conf.reset(given);
  return absl::InvalidArgumentError(
      absl::StrCat("librdkafka refuses the Kafka options: ", why.data()));
}

KafkaClient::KafkaClient(std::string prefix, Setup setup, ErrorReporter& error_reporter)
    : prefix_(std::move(prefix)), setup_(std::move(setup)), error_reporter_(error_reporter) {}

KafkaClient::~KafkaClient() {
  for (const auto& [name, topic] : topics_) rd_kafka_topic_destroy(topic);
  if (handle_ != nullptr) rd_kafka_destroy(handle_);
}

void KafkaClient::SetCallbacks(rd_kafka_conf_t* conf) {
  rd_kafka_conf_set_opaque(conf, this);
  // Whatever it logs that matters also arrives as an error.
  rd_kafka_conf_set_log_cb(conf, nullptr);
  rd_kafka_conf_set_error_cb(conf, [](rd_kafka_t* from, int code, const char* cause, void* self) {
    // This one only sums up the others, and would hide their causes.
    if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) return;
    // Fencing is how a shard changes owner. Its log knows whether that was expected.
    if (code == RD_KAFKA_RESP_ERR__FATAL && IsFenced(from)) return;
    static_cast<KafkaClient*>(self)->error_reporter_.Report(KindOf(code), cause);
  });
  if (setup_.on_delivery) {
    rd_kafka_conf_set_dr_msg_cb(conf, [](rd_kafka_t*, const rd_kafka_message_t* sent, void* self) {
      static_cast<KafkaClient*>(self)->setup_.on_delivery(*sent);
    });
  }
  if (setup_.on_rebalance) {
    rd_kafka_conf_set_rebalance_cb(conf, [](rd_kafka_t*, rd_kafka_resp_err_t change,
                                            rd_kafka_topic_partition_list_t* list, void* self) {
      static_cast<KafkaClient*>(self)->setup_.on_rebalance(change, *list);
    });
  }
}

rd_kafka_topic_t* KafkaClient::topic(absl::string_view name) {
  const absl::MutexLock lock(&mutex_);
  auto found = topics_.find(name);
  if (found == topics_.end()) {
    rd_kafka_topic_t* const made =
        rd_kafka_topic_new(handle_, absl::StrCat(prefix_, name).c_str(), nullptr);
    found = topics_.emplace(name, made).first;
  }
  return found->second;
}

}  // namespace parallax::runtime
