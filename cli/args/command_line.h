#ifndef PARALLAX_CLI_ARGS_COMMAND_LINE_H_
#define PARALLAX_CLI_ARGS_COMMAND_LINE_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/args/command.h"

namespace parallax::cli {

// Gives a variable's value, or "" if it is unset.
using Environment = std::function<std::string(const std::string& name)>;

struct Invocation {
  enum class Action { kRun, kHelp, kMarkdownHelp, kVersion };

  Action action = Action::kRun;
  // Null for the version, and for help on the whole program.
  const Command* command = nullptr;
  Arguments arguments;
};

// Reads the words that follow the program's name, and fills in the flags that they leave out from
// the environment, then the config file, then the defaults. The result points into `commands`. An
// error never quotes the value of a text flag, which may be a secret.
absl::StatusOr<Invocation> ParseCommandLine(const std::vector<Command>& commands,
                                            const std::vector<std::string>& words,
                                            const Environment& environment);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_ARGS_COMMAND_LINE_H_
