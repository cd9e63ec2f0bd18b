#ifndef PARALLAX_CLI_COMMANDS_SERVE_H_
#define PARALLAX_CLI_COMMANDS_SERVE_H_

#include "cli/args/command.h"

namespace parallax::cli {

Command ServeCommand();

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_COMMANDS_SERVE_H_
