#include <openssl/crypto.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "base/interrupt.h"
#include "base/status_macros.h"
#include "base/version.h"
#include "cli/args/command_line.h"
#include "cli/args/help.h"
#include "cli/commands/commands.h"
#include "cli/exit_code.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "extractor/extractor.h"

namespace parallax::cli {
namespace {

std::string Variable(const std::string& name) {
  return std::string(absl::NullSafeStringView(std::getenv(name.c_str())));
}

absl::StatusOr<ExitCode> Run(const std::vector<std::string>& words) {
  const std::vector<Command> commands = AllCommands();
  ASSIGN_OR_RETURN(const Invocation invocation, ParseCommandLine(commands, words, Variable));
  const std::string& program = invocation.arguments.program;
  if (words.empty()) {
    std::fputs(ProgramHelp(program, commands).c_str(), stderr);
    return ExitCode::kWrongInput;
  }
  switch (invocation.action) {
    case Invocation::Action::kRun:
      return invocation.command->run(invocation.arguments);
    case Invocation::Action::kVersion:
      RETURN_IF_ERROR(Print(absl::StrCat("parallax ", base::kVersion, "\n")));
      break;
    case Invocation::Action::kMarkdownHelp:
      RETURN_IF_ERROR(Print(FlagsMarkdown(*invocation.command)));
      break;
    case Invocation::Action::kHelp:
      RETURN_IF_ERROR(Print(invocation.command == nullptr
                                ? ProgramHelp(program, commands)
                                : CommandHelp(program, *invocation.command)));
      break;
  }
  return ExitCode::kDone;
}

ExitCode Report(const absl::StatusOr<ExitCode>& result) {
  if (result.ok()) return *result;
  if (IsClosedPipe(result.status())) return ExitCode::kDone;
  PrintProblem(result.status().message());
  return base::Interrupted() ? ExitCode::kInterrupted : ExitCodeFor(result.status());
}

// Shells, systemd and container runtimes start a program with 1,024, which a wide crawl uses up.
void AllowMoreOpenFiles() {
  constexpr rlim_t kWanted = 65536;
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::clamp(kWanted, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace
}  // namespace parallax::cli

int main(int argc, char** argv) {
  parallax::extractor::RunParserIfChild(argc, argv);
  // Debian's Abseil tracks the order of all locks in one graph, and aborts on a cycle in it.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // gRPC's threads may still be ending at exit, and must not find OpenSSL's locks freed.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  // A closed pipe and a file size limit are then errors of the write that meets them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  parallax::cli::AllowMoreOpenFiles();
  return static_cast<int>(parallax::cli::Report(parallax::cli::Run({argv + 1, argv + argc})));
}
