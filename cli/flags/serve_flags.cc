#include "cli/flags/serve_flags.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "base/text/text_file.h"
#include "cli/flags/extractor_flags.h"
#include "web/url/address.h"

namespace parallax::cli {
namespace {

using enum FlagType;

constexpr absl::string_view kSystemAuthorities = "/etc/ssl/certs/ca-certificates.crt";

Flag TextFlag(absl::string_view name, absl::string_view placeholder, absl::string_view help) {
  return {.name = name, .type = kText, .placeholder = placeholder, .help = help};
}

Flag FileFlag(absl::string_view name, absl::string_view help) {
  return {.name = name, .type = kPath, .placeholder = "FILE", .help = help};
}

FlagGroup AddressFlags() {
  return {"Addresses",
          {TextFlag("listen", "HOST:PORT",
                    "For gRPC; by default 127.0.0.1:7070, or for a fetcher or auditor a free port"),
           TextFlag("advertise", "HOST[:PORT]", "Where other roles reach this one"),
           TextFlag("metrics-listen", "HOST:PORT", "For /metrics, /healthz and /readyz")}};
}

FlagGroup StorageFlags() {
  return {
      "Storage",
      {{.name = "data-dir",
        .type = kPath,
        .placeholder = "DIR",
        .default_value = "./parallax-data",
        .help = "Where coordinators and auditors keep their stores"},
       {.name = "body-store",
        .type = kPath,
        .placeholder = "DIR",
        .help = "Where bodies are kept, or s3://BUCKET/PREFIX; on Kafka, all roles must share it"},
       {.name = "keep",
        .type = kCount,
        .min = 1,
        .max = INT_MAX,
        .default_value = "10",
        .help = "Crawls to keep for each site"}}};
}

FlagGroup KafkaFlags() {
  return {"Kafka",
          {TextFlag("brokers", "HOST:PORT,...", "The Kafka cluster to run on"),
           {.name = "kafka-option",
            .type = kText,
            .placeholder = "K=V",
            .repeat = Repeat::kYes,
            .help = "A librdkafka property, as for SASL or TLS"},
           {.name = "topic-prefix",
            .type = kText,
            .placeholder = "TEXT",
            .default_value = "parallax.",
            .help = "Starts the name of every topic and group"},
           {.name = "shards",
            .type = kCount,
            .min = 1,
            .max = 1024,
            .default_value = "16",
            .help = "Partitions of each topic, fixed once they exist"}}};
}

FlagGroup SecurityFlags() {
  return {"Security",
          {FileFlag("secret-file", "Holds the secret that all roles share"),
           FileFlag("tokens-file", "Holds a line \"PROJECT TOKEN\" for each client token"),
           FileFlag("tls-cert", "Serve gRPC over TLS, with this PEM certificate chain"),
           FileFlag("tls-key", "The certificate's private key"),
           FileFlag("tls-ca", "Reach other roles over TLS, trusting these PEM certificates"),
           TextFlag("tls-name", "NAME", "The name in their certificates, if not their address"),
           {.name = "insecure", .help = "Serve without tokens beyond loopback"},
           {.name = "allow-network",
            .type = kText,
            .placeholder = "CIDR",
            .repeat = Repeat::kWithCommas,
            .help = "Non-public addresses that crawls may reach"}}};
}

FlagGroup ProcessFlags() {
  return {"Process",
          {{.name = "log-format",
            .type = kChoice,
            .choices = {"json", "text"},
            .default_value = "json",
            .help = "Of the lines on stderr"},
           FileFlag("config", "A TOML file whose keys are flag names")}};
}

absl::StatusOr<std::optional<server::Endpoint>> EndpointOf(absl::string_view flag,
                                                           absl::string_view text) {
  if (text.empty()) return std::nullopt;
  absl::StatusOr<server::Endpoint> endpoint = server::Endpoint::Parse(text);
  if (!endpoint.ok()) return UsageError("--", flag, ": ", endpoint.status().message());
  return *std::move(endpoint);
}

absl::Status PlanAddresses(const Arguments& arguments, server::ServePlan& plan) {
  std::string listen = arguments.Text("listen");
  if (listen.empty() && plan.role != "extractor") {
    listen = plan.Runs("coordinator") ? "127.0.0.1:7070" : "127.0.0.1:0";
  }
  std::string advertise = arguments.Text("advertise");
  if (const std::optional<web::IpAddress> bare = web::IpAddress::Parse(advertise)) {
    advertise = server::Endpoint{bare->ToString(), 0}.ToString();
  } else if (!advertise.empty() && !absl::StrContains(advertise, ':')) {
    advertise += ":0";
  }
  ASSIGN_OR_RETURN(plan.listen, EndpointOf("listen", listen));
  ASSIGN_OR_RETURN(plan.advertise, EndpointOf("advertise", advertise));
  ASSIGN_OR_RETURN(plan.metrics, EndpointOf("metrics-listen", arguments.Text("metrics-listen")));
  if (plan.advertise.has_value() && plan.advertise->IsWildcard()) {
    return UsageError("--advertise needs an address that others can dial, not ", advertise);
  }
  return absl::OkStatus();
}

absl::Status PlanKafka(const Arguments& arguments, server::ServePlan& plan) {
  if (!arguments.Given("brokers")) {
    if (plan.role == "all") return absl::OkStatus();
    return UsageError("serve ", plan.role, " needs --brokers; without Kafka, run `",
                      arguments.program, " serve all`");
  }
  if (plan.body_store.empty()) {
    return UsageError("--brokers needs --body-store: a place for bodies that all roles share");
  }
  plan.kafka = {.brokers = arguments.Text("brokers"),
                .properties = arguments.List("kafka-option"),
                .topic_prefix = arguments.Text("topic-prefix"),
                .shards = static_cast<int>(arguments.Count("shards").value_or(1))};
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadPem(const Arguments& arguments, absl::string_view flag,
                                    absl::string_view kind) {
  const std::string path = arguments.Text(flag);
  if (path.empty()) return "";
  ASSIGN_OR_RETURN(std::string pem, base::ReadUserFile(path));
  if (!absl::StrContains(pem, absl::StrCat(kind, "-----"))) {
    return UsageError("--", flag, ": ", path, " holds no PEM ", absl::AsciiStrToLower(kind));
  }
  return pem;
}

absl::Status PlanTls(const Arguments& arguments, server::ServePlan& plan) {
  server::TlsSettings& tls = plan.tls;
  ASSIGN_OR_RETURN(tls.certificate, ReadPem(arguments, "tls-cert", "CERTIFICATE"));
  ASSIGN_OR_RETURN(tls.key, ReadPem(arguments, "tls-key", "PRIVATE KEY"));
  ASSIGN_OR_RETURN(tls.authorities, ReadPem(arguments, "tls-ca", "CERTIFICATE"));
  tls.peer_name = arguments.Text("tls-name");
  if (tls.certificate.empty() != tls.key.empty()) {
    return UsageError("--tls-cert and --tls-key go together");
  }
  if (tls.certificate.empty() && !tls.authorities.empty() && plan.role != "extractor") {
    return UsageError("with --tls-ca, this role needs --tls-cert and --tls-key too");
  }
  if (!tls.certificate.empty() && tls.authorities.empty()) {
    tls.authorities = absl::StrCat(
        tls.certificate, "\n", base::ReadWholeFile(std::string(kSystemAuthorities)).value_or(""));
  }
  return absl::OkStatus();
}

absl::Status PlanAccess(const Arguments& arguments, server::ServePlan& plan) {
  if (const std::string path = arguments.Text("secret-file"); !path.empty()) {
    const absl::StatusOr<std::string> bytes = base::ReadWholeFile(path);
    if (!bytes.ok()) return UsageError("--secret-file: ", bytes.status().message());
    const absl::string_view secret = absl::StripAsciiWhitespace(*bytes);
    if (secret.empty())
      return UsageError(path, " is empty; make a secret with `openssl rand -hex 32`");
    plan.secret.emplace(secret);
  }
  if (!plan.Runs("coordinator")) return absl::OkStatus();
  if (const std::string path = arguments.Text("tokens-file"); !path.empty()) {
    ASSIGN_OR_RETURN(const std::string text, base::ReadTextFile(path));
    ASSIGN_OR_RETURN(plan.tokens, server::ProjectTokens::Parse(text, path));
  } else if (plan.listen && !plan.listen->IsLoopback() && !arguments.Switch("insecure")) {
    return UsageError("anyone who reaches ", plan.listen->ToString(),
                      " could use every project: give --tokens-file, or --insecure to allow that");
  }
  return absl::OkStatus();
}

absl::Status PlanWorkers(const Arguments& arguments, server::WorkerOptions& workers) {
  for (const std::string& text : arguments.List("allow-network")) {
    const absl::StatusOr<web::Network> network = web::Network::Parse(text);
    if (!network.ok()) return UsageError("--allow-network: ", network.status().message());
    workers.fetcher.allowed_networks.push_back(*network);
  }
  workers.extractor = ExtractorOptionsOf(arguments);
  return absl::OkStatus();
}

}  // namespace

std::vector<FlagGroup> ServeFlags() {
  return {AddressFlags(), StorageFlags(), KafkaFlags(), SecurityFlags(),
          WithExtractorFlags(ProcessFlags())};
}

absl::StatusOr<server::ServePlan> PlanServer(const Arguments& arguments) {
  server::ServePlan plan = {
      .role = arguments.operands.front(),
      .data_dir = arguments.Text("data-dir"),
      .body_store = arguments.Text("body-store"),
      .coordinator = {.keep_crawls = static_cast<int>(arguments.Count("keep").value_or(1))}};
  RETURN_IF_ERROR(PlanAddresses(arguments, plan));
  RETURN_IF_ERROR(PlanKafka(arguments, plan));
  RETURN_IF_ERROR(PlanTls(arguments, plan));
  RETURN_IF_ERROR(PlanAccess(arguments, plan));
  RETURN_IF_ERROR(PlanWorkers(arguments, plan.workers));
  return plan;
}

}  // namespace parallax::cli
