#include "cli/commands/serve.h"

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "base/version.h"
#include "cli/flags/serve_flags.h"
#include "extractor/render/renderer.h"
#include "server/cluster/cluster_roles.h"
#include "server/endpoint.h"
#include "server/local/standalone_roles.h"
#include "server/rpc/rpc_server.h"
#include "server/serve_plan.h"
#include "server/server_roles.h"
#include "server/status_server.h"

namespace parallax::cli {
namespace {

constexpr absl::Duration kTick = absl::Milliseconds(50);
constexpr absl::Duration kLongestDrain = absl::Seconds(28);

// A library or a disk may hang, and a kill loses nothing.
void ExitIfDrainOverruns() {
  std::thread([] {
    absl::SleepFor(kLongestDrain);
    base::Log(base::LogLevel::kError, "the drain did not end in time; exiting without it");
    std::_Exit(static_cast<int>(ExitCode::kFailed));
  }).detach();
}

absl::Status WithFlag(const absl::Status& status, absl::string_view flag) {
  return {status.code(),
          absl::StrCat(status.message(), "; choose another ", flag, " (port 0 takes a free one)")};
}

// A server can do without a browser, unless it was told which to run.
absl::Status CheckBrowser(const extractor::RendererOptions& options) {
  absl::Status found = extractor::FindChromium(options).status();
  if (found.ok() || !options.chromium.empty()) return found;
  base::Log(base::LogLevel::kWarning, "no browser: every render will fail",
            {{"cause", found.message()}});
  return absl::OkStatus();
}

// One server process: its roles and its two ports.
class Server {
 public:
  absl::Status Start(const server::ServePlan& plan) {
    if (plan.Runs("extractor")) RETURN_IF_ERROR(CheckBrowser(plan.workers.extractor.renderer));
    std::optional<server::ReservedPort> port;
    if (plan.listen.has_value()) {
      absl::StatusOr<server::ReservedPort> bound = server::ReservedPort::Bind(*plan.listen);
      if (!bound.ok()) return WithFlag(bound.status(), "--listen");
      port = *std::move(bound);
    }
    if (plan.metrics.has_value()) {
      auto started = server::StatusServer::Start(*plan.metrics);
      if (!started.ok()) return WithFlag(started.status(), "--metrics-listen");
      status_ = *std::move(started);
    }
    const std::string advertised = port ? plan.AdvertisedAddress(port->endpoint()) : "";
    ASSIGN_OR_RETURN(roles_, plan.kafka ? server::StartClusterRoles(plan, *plan.kafka, advertised)
                                        : server::StartStandaloneRoles(plan));
    if (port.has_value()) {
      ASSIGN_OR_RETURN(rpc_, server::RpcServer::Start(*port, plan, roles_->Services()));
    }
    base::Log(base::LogLevel::kInfo, "started",
              {{"role", plan.role},
               {"version", base::kVersion},
               {"address", port ? port->endpoint().ToString() : ""},
               {"advertised", advertised},
               {"metrics", status_ ? status_->address() : ""}});
    return absl::OkStatus();
  }

  // Until a signal or a fatal error.
  ExitCode Run() {
    absl::Status fatal;
    for (; !base::Interrupted(); absl::SleepFor(kTick)) {
      fatal = roles_->RunPeriodicTasks();
      if (!fatal.ok()) break;
      Report(roles_->readiness());
    }
    if (!fatal.ok())
      base::Log(base::LogLevel::kError, "cannot go on", {{"cause", fatal.message()}});
    Report(absl::UnavailableError("draining"));
    ExitIfDrainOverruns();
    roles_->Drain();
    rpc_.reset();
    roles_.reset();
    base::Log(base::LogLevel::kInfo, "stopped");
    return fatal.ok() ? ExitCode::kDone : ExitCode::kFailed;
  }

 private:
  void Report(const absl::Status& readiness) {
    static const base::Gauge gauge("ready", "1 while /readyz says so, else 0.");
    gauge.Set("", readiness.ok() ? 1 : 0);
    if (status_ != nullptr) status_->SetReadiness(readiness);
    if (std::exchange(ready_, readiness.ok()) == readiness.ok()) return;
    if (rpc_ != nullptr) rpc_->SetServing(readiness.ok());
    if (readiness.ok()) {
      base::Log(base::LogLevel::kInfo, "ready");
    } else {
      base::Log(base::LogLevel::kInfo, "not ready", {{"cause", readiness.message()}});
    }
  }

  std::optional<bool> ready_;
  std::unique_ptr<server::StatusServer> status_;
  std::unique_ptr<server::ServerRoles> roles_;
  std::unique_ptr<server::RpcServer> rpc_;
};

absl::StatusOr<ExitCode> RunServe(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const server::ServePlan plan, PlanServer(arguments));
  base::ConfigureLog(
      arguments.Text("log-format") == "json" ? base::LogFormat::kJson : base::LogFormat::kText,
      base::LogLevel::kInfo);
  server::RedirectGrpcLog();
  base::CatchInterrupts();
  Server server;
  RETURN_IF_ERROR(server.Start(plan));
  return server.Run();
}

}  // namespace

Command ServeCommand() {
  return {.name = "serve",
          .operands = "ROLE",
          .operand_choices = {"coordinator", "fetcher", "extractor", "auditor", "all"},
          .summary = "Run a server: one role of a cluster on Kafka, or all of them",
          .description =
              "ROLE is coordinator, fetcher, extractor, auditor or all. Without --brokers, all is "
              "a whole server in one process.\n"
              "Every role accepts every flag, so one config file serves a deployment. SIGTERM "
              "hands the work over to other processes, and exits.",
          .groups = ServeFlags(),
          .examples = {"all", "fetcher --brokers kafka:9092 --body-store /mnt/bodies"},
          .run = RunServe};
}

}  // namespace parallax::cli
