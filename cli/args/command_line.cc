#include "cli/args/command_line.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/text/suggest.h"
#include "base/text/text_file.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "cli/args/config_file.h"

namespace parallax::cli {
namespace {

using Words = std::span<const std::string>;

// `value` in the form that `Arguments` holds. `label` names the flag as the user gave it.
absl::StatusOr<std::string> CheckValue(const Flag& flag, absl::string_view value,
                                       absl::string_view label) {
  const auto takes = [&](absl::string_view what) {
    return UsageError(label, " takes ", what, ", not \"", value, "\"");
  };
  if (value.empty()) return UsageError(label, " needs a value");
  std::string lower = absl::AsciiStrToLower(value);
  switch (flag.type) {
    case FlagType::kSwitch:
      if (lower == "on" || lower == "off") return lower == "on" ? "true" : "false";
      if (bool on = false; absl::SimpleAtob(value, &on)) return on ? "true" : "false";
      return takes("true or false");
    case FlagType::kChoice:
      if (std::ranges::find(flag.choices, lower) != flag.choices.end()) return lower;
      return takes(base::OneOf(flag.choices));
    case FlagType::kCount:
      if (uint64_t count = 0; !absl::SimpleAtoi(value, &count) || count < flag.min) {
        return takes(absl::StrCat("a whole number from ", flag.min, " up"));
      } else if (count > flag.max) {
        return takes(absl::StrCat("a number up to ", flag.max));
      }
      break;
    case FlagType::kDuration:
      if (!base::ReadDuration(value)) return takes("a duration such as 500ms, 30s, 24h or 7d");
      break;
    case FlagType::kText:
      if (!base::IsValidUtf8(value)) return UsageError(label, " is not valid UTF-8");
      break;
    case FlagType::kPath:
      break;
  }
  return std::string(value);
}

// Adds `values` to the flag's, unless a stronger source has set it. Those must come first.
absl::Status Set(const Flag& flag, const std::vector<std::string>& values, Source source,
                 absl::string_view label, Arguments& arguments) {
  if (arguments.SourceOf(flag.name) > source) return absl::OkStatus();
  if (flag.repeat == Repeat::kNo && values.size() != 1)
    return UsageError(label, " takes one value");
  Arguments::Setting& setting = arguments.settings[flag.name];
  setting.source = source;
  if (flag.repeat == Repeat::kNo) setting.values.clear();
  for (const std::string& value : values) {
    std::vector<absl::string_view> parts = {value};
    if (flag.repeat == Repeat::kWithCommas && !value.empty()) {
      parts = absl::StrSplit(value, absl::ByAnyChar(", "), absl::SkipEmpty());
    }
    for (const absl::string_view part : parts) {
      ASSIGN_OR_RETURN(setting.values.emplace_back(), CheckValue(flag, part, label));
    }
  }
  return absl::OkStatus();
}

std::vector<absl::string_view> FlagNames(std::span<const Command> commands) {
  std::vector<absl::string_view> names;
  for (const Command& command : commands) {
    for (const Flag* flag : command.AllFlags()) names.push_back(flag->name);
  }
  return names;
}

// `written` is "--name" or "-x". `word` is all of the argument that starts with it.
absl::StatusOr<const Flag*> FlagWritten(const Command& command, absl::string_view written,
                                        absl::string_view word) {
  const bool is_long = absl::StartsWith(written, "--");
  const absl::string_view name = is_long ? written.substr(2) : word.substr(1, word.find('=') - 1);
  if (!is_long && command.FindFlag(name) != nullptr) {
    return UsageError("unknown flag -", name, "; did you mean --", name, "?");
  }
  for (const Flag* flag : command.AllFlags()) {
    if (is_long ? flag->name == name : flag->letter == written[1]) return flag;
  }
  const std::string hint = base::DidYouMean(name, FlagNames({&command, 1}), "--");
  return UsageError(command.name, " has no flag ", written,
                    hint.empty() ? "; --help lists its flags" : hint);
}

// Reads the flag at the front of `words`, and takes it off with its value.
absl::Status ReadFlag(const Command& command, Words& words, Arguments& arguments) {
  const absl::string_view word = words.front();
  words = words.subspan(1);
  const absl::string_view written = word.substr(0, word[1] == '-' ? word.find_first_of("= ") : 2);
  ASSIGN_OR_RETURN(const Flag* flag, FlagWritten(command, written, word));
  std::string value;
  if (word.size() > written.size()) {
    const absl::string_view rest = word.substr(written.size());
    value = std::string(rest.substr(rest[0] == '=' || rest[0] == ' ' ? 1 : 0));
  } else if (flag->type == FlagType::kSwitch) {
    value = "true";
  } else if (!words.empty() && !absl::StartsWith(words.front(), "--")) {
    value = words.front();
    words = words.subspan(1);
  }
  return Set(*flag, {value}, Source::kCommandLine, written, arguments);
}

absl::Status ReadWords(const Command& command, Words words, Arguments& arguments) {
  while (!words.empty() && words.front() != "--") {
    if (words.front().size() > 1 && words.front()[0] == '-') {
      RETURN_IF_ERROR(ReadFlag(command, words, arguments));
    } else {
      arguments.operands.push_back(words.front());
      words = words.subspan(1);
    }
  }
  if (!words.empty()) {
    arguments.operands.insert(arguments.operands.end(), words.begin() + 1, words.end());
  }
  return absl::OkStatus();
}

absl::Status CheckOperands(const Command& command, const std::vector<std::string>& operands) {
  if (command.operands.empty() && !operands.empty()) {
    return UsageError(command.name, " takes only flags, not \"", operands[0], "\"");
  }
  const std::vector<absl::string_view>& choices = command.operand_choices;
  if (choices.empty()) return absl::OkStatus();
  if (operands.size() != 1) return UsageError(command.name, " takes one of ", base::OneOf(choices));
  if (std::ranges::find(choices, operands[0]) != choices.end()) return absl::OkStatus();
  return UsageError(command.name, " takes ", base::OneOf(choices), ", not \"", operands[0], "\"",
                    base::DidYouMean(operands[0], choices));
}

absl::Status ReadEnvironment(const Command& command, const Environment& environment,
                             Arguments& arguments) {
  for (const Flag* flag : command.AllFlags()) {
    const std::string variable = VariableOf(*flag);
    const std::vector<std::string> lines =
        absl::StrSplit(environment(variable), absl::ByAnyChar("\r\n"), absl::SkipEmpty());
    if (lines.empty()) continue;
    RETURN_IF_ERROR(Set(*flag, lines, Source::kEnvironment, variable, arguments));
  }
  return absl::OkStatus();
}

absl::Status ReadConfig(const std::vector<Command>& commands, const Command& command,
                        Arguments& arguments) {
  const std::string path = arguments.Text("config");
  if (path.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text, base::ReadUserFile(path));
  ASSIGN_OR_RETURN(const auto entries, ParseConfig(text, path, FlagNames(commands)));
  for (const ConfigEntry& entry : entries) {
    if (entry.is_table) {
      arguments.config_sections.push_back(entry);
    } else if (const Flag* flag = command.FindFlag(entry.key)) {
      const std::string label = absl::StrCat(entry.place, ": ", entry.key);
      RETURN_IF_ERROR(Set(*flag, entry.values, Source::kFile, label, arguments));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<const Command*> CommandNamed(const std::vector<Command>& commands,
                                            absl::string_view name) {
  std::vector<absl::string_view> names;
  for (const Command& command : commands) {
    if (command.name == name) return &command;
    names.push_back(command.name);
  }
  if (absl::StartsWith(name, "-")) {
    return UsageError("flags follow the command, which is one of ", base::OneOf(names));
  }
  const std::string hint = absl::StrContains(name, '.') ? base::DidYouMean(name, {name}, "crawl ")
                                                        : base::DidYouMean(name, names);
  return UsageError("unknown command \"", name, "\"", hint.empty() ? "; --help lists them" : hint);
}

bool AsksForHelp(const std::string& word) { return word == "--help" || word == "-h"; }

}  // namespace

absl::StatusOr<Invocation> ParseCommandLine(const std::vector<Command>& commands,
                                            const std::vector<std::string>& words,
                                            const Environment& environment) {
  Invocation invocation = {.action = Invocation::Action::kHelp};
  Arguments& arguments = invocation.arguments;
  if (std::string program = environment("PARALLAX_COMMAND"); !program.empty()) {
    arguments.program = std::move(program);
  }
  if (words.empty()) return invocation;
  if (words[0] == "--version" || words[0] == "version") {
    invocation.action = Invocation::Action::kVersion;
    return invocation;
  }
  if (words[0] == "help" || AsksForHelp(words[0])) {
    if (words.size() == 1) return invocation;
    ASSIGN_OR_RETURN(invocation.command, CommandNamed(commands, words[1]));
    if (words.back() == "--markdown") invocation.action = Invocation::Action::kMarkdownHelp;
    return invocation;
  }
  ASSIGN_OR_RETURN(invocation.command, CommandNamed(commands, words[0]));
  if (std::any_of(words.begin(), std::ranges::find(words, "--"), AsksForHelp)) return invocation;

  const Command& command = *invocation.command;
  RETURN_IF_ERROR(ReadWords(command, Words(words).subspan(1), arguments));
  RETURN_IF_ERROR(CheckOperands(command, arguments.operands));
  RETURN_IF_ERROR(ReadEnvironment(command, environment, arguments));
  RETURN_IF_ERROR(ReadConfig(commands, command, arguments));
  for (const Flag* flag : command.AllFlags()) {
    if (flag->default_value.empty()) continue;
    arguments.settings.try_emplace(
        flag->name, Arguments::Setting{.values = {std::string(flag->default_value)}});
  }
  invocation.action = Invocation::Action::kRun;
  return invocation;
}

}  // namespace parallax::cli
