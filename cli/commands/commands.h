#ifndef PARALLAX_CLI_COMMANDS_COMMANDS_H_
#define PARALLAX_CLI_COMMANDS_COMMANDS_H_

#include <vector>

#include "cli/args/command.h"
#include "cli/commands/serve.h"

namespace parallax::cli {

Command CrawlCommand();
Command ReportCommand();
Command ExportCommand();
Command ExtractCommand();
Command PageCommand();
Command AuditCommand();
Command ChecksCommand();
Command StatusCommand();
Command CrawlsCommand();
Command PauseCommand();
Command ResumeCommand();
Command CancelCommand();
Command PruneCommand();
Command DeleteCommand();
Command RepairCommand();

// In the order that help lists them.
inline std::vector<Command> AllCommands() {
  return {
      CrawlCommand(),  ReportCommand(), ExportCommand(), ExtractCommand(),
      PageCommand(),   AuditCommand(),  ChecksCommand(), StatusCommand(),
      CrawlsCommand(), PauseCommand(),  ResumeCommand(), CancelCommand(),
      PruneCommand(),  DeleteCommand(), RepairCommand(), ServeCommand(),
  };
}

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_COMMANDS_COMMANDS_H_
