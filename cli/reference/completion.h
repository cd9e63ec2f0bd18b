#ifndef PARALLAX_CLI_REFERENCE_COMPLETION_H_
#define PARALLAX_CLI_REFERENCE_COMPLETION_H_

#include <string>
#include <vector>

#include "cli/args/command.h"

namespace parallax::cli {

// Scripts that complete commands, flags and their values. None of them runs the program.
std::string BashCompletion(const std::vector<Command>& commands);
std::string ZshCompletion(const std::vector<Command>& commands);
std::string FishCompletion(const std::vector<Command>& commands);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_REFERENCE_COMPLETION_H_
