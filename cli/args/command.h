#ifndef PARALLAX_CLI_ARGS_COMMAND_H_
#define PARALLAX_CLI_ARGS_COMMAND_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "cli/args/config_file.h"
#include "cli/exit_code.h"

namespace parallax::cli {

enum class FlagType { kSwitch, kText, kPath, kChoice, kCount, kDuration };

enum class Repeat {
  // The last value counts.
  kNo,
  // All values count. A variable holds one on each line.
  kYes,
  // The same, and commas separate values too.
  kWithCommas,
};

// A setting, which can be given as --NAME, as PARALLAX_NAME or in the config file.
struct Flag {
  absl::string_view name;
  // Its one-letter form, if any.
  char letter = 0;
  FlagType type = FlagType::kSwitch;
  // What help calls the value of a text or a path.
  absl::string_view placeholder;
  std::vector<absl::string_view> choices;
  // The range of a count.
  uint64_t min = 0;
  uint64_t max = UINT32_MAX;
  Repeat repeat = Repeat::kNo;
  absl::string_view default_value;
  absl::string_view help;
};

struct FlagGroup {
  absl::string_view title;
  std::vector<Flag> flags;
};

// Where a value came from. A later source overrides an earlier one.
enum class Source { kDefault, kFile, kEnvironment, kCommandLine };

// What a command was asked to do. Each value has been checked against its flag.
struct Arguments {
  struct Setting {
    Source source = Source::kDefault;
    std::vector<std::string> values;
  };

  Source SourceOf(absl::string_view flag) const;
  bool Given(absl::string_view flag) const { return SourceOf(flag) != Source::kDefault; }

  // For a flag with no value these give false, "" or nothing.
  bool Switch(absl::string_view flag) const;
  std::string Text(absl::string_view flag) const;
  const std::vector<std::string>& List(absl::string_view flag) const;
  std::optional<uint64_t> Count(absl::string_view flag) const;
  std::optional<absl::Duration> Duration(absl::string_view flag) const;

  // How the user starts Parallax, for messages that name a command.
  std::string program = "parallax";
  std::vector<std::string> operands;
  // By `Flag::name`.
  std::map<absl::string_view, Setting> settings;
  // The config file's tables, unchecked.
  std::vector<ConfigEntry> config_sections;
};

// A command and its flags. Parsing, help, man pages and completion are made from it.
struct Command {
  std::vector<const Flag*> AllFlags() const;
  // Null if it has none of that name.
  const Flag* FindFlag(absl::string_view flag) const;

  absl::string_view name;
  // As the usage line shows them. Empty if it takes none.
  absl::string_view operands;
  // If there are any, it takes exactly one operand, which is among them.
  std::vector<absl::string_view> operand_choices;
  absl::string_view summary;
  // Paragraphs, one on each line.
  std::string description;
  std::vector<FlagGroup> groups;
  // Each follows the command's name.
  std::vector<absl::string_view> examples;
  absl::StatusOr<ExitCode> (*run)(const Arguments&) = nullptr;
};

// INVALID_ARGUMENT, which ends a command with `ExitCode::kWrongInput`.
template <typename... Parts>
absl::Status UsageError(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// "PARALLAX_MAX_PAGES".
std::string VariableOf(const Flag& flag);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_ARGS_COMMAND_H_
