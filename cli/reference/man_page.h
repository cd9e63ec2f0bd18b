#ifndef PARALLAX_CLI_REFERENCE_MAN_PAGE_H_
#define PARALLAX_CLI_REFERENCE_MAN_PAGE_H_

#include <string>
#include <vector>

#include "cli/args/command.h"

namespace parallax::cli {

// The roff source of parallax(1), and of parallax-COMMAND(1).
std::string ProgramManPage(const std::vector<Command>& commands);
std::string CommandManPage(const Command& command);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_REFERENCE_MAN_PAGE_H_
