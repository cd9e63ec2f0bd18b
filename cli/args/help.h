#ifndef PARALLAX_CLI_ARGS_HELP_H_
#define PARALLAX_CLI_ARGS_HELP_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "cli/args/command.h"

namespace parallax::cli {

inline constexpr absl::string_view kProgramDescription =
    "Parallax crawls sites, records each page before and after its JavaScript runs, and reports "
    "what search engines and AI crawlers will get wrong.";

inline constexpr absl::string_view kSettingsNote =
    "Each flag can also be set as PARALLAX_<FLAG>, such as PARALLAX_DATA_DIR, or in the --config "
    "file. Durations read 500ms, 30s, 24h, 7d.";

// The text of --help, 80 columns wide.
std::string ProgramHelp(absl::string_view program, const std::vector<Command>& commands);
std::string CommandHelp(absl::string_view program, const Command& command);

// The command's flags as a page of the manual.
std::string FlagsMarkdown(const Command& command);

// "FILE", or "jsonl|csv". Empty for a switch.
std::string Placeholder(const Flag& flag);

// What the flag does, with its default.
std::string Explanation(const Flag& flag);

// "-o, --output FILE".
std::string Synopsis(const Flag& flag);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_ARGS_HELP_H_
