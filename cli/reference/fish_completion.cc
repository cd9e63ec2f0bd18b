#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "cli/reference/candidates.h"
#include "cli/reference/completion.h"

namespace parallax::cli {
namespace {

constexpr absl::string_view kPreamble = R"sh(# Completion of parallax for fish.

# Whether the words before the cursor start with this command.
function __parallax_in
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end

# Whether a command's name belongs at the cursor.
function __parallax_wants_command
    set -l words (commandline -opc)
    contains -- "$words[2..]" '' help
end

# Offers each word as the next one of a list with commas.
function __parallax_list
    set -l head (commandline -ct | string replace -r -- '^--[^=]*=' '' | string replace -r -- '[^,]*$' '')
    printf '%s\n' "$head"$argv
end

complete -c parallax -f
complete -c parallax -l help -d 'Show help'
complete -c parallax -n '__parallax_in ""' -l version -d 'Show the version'
complete -c parallax -n '__parallax_in ""' -a help -d 'Describe a command'
)sh";

std::string Quoted(absl::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
}

std::string CompletionOptions(const Candidates& candidates) {
  switch (candidates.kind) {
    case Candidates::Kind::kNothing:
      return " -f";
    case Candidates::Kind::kFiles:
      return " -F";
    case Candidates::Kind::kFolders:
      return " -f -a '(__fish_complete_directories)'";
    case Candidates::Kind::kWords:
      return absl::StrCat(" -f -a '", candidates.words, "'");
    case Candidates::Kind::kCommaList:
      return absl::StrCat(" -f -a '(__parallax_list ", candidates.words, ")'");
  }
}

std::string Rules(const Command& command) {
  std::string text = absl::StrCat("\ncomplete -c parallax -n __parallax_wants_command -a ",
                                  command.name, " -d ", Quoted(command.summary), "\n");
  const std::string start = absl::StrCat("complete -c parallax -n '__parallax_in ", command.name);
  const Candidates operand = OperandCandidates(command);
  if (operand.kind != Candidates::Kind::kNothing) {
    text += start;
    if (!command.operand_choices.empty()) {
      absl::StrAppend(&text, "; and not __fish_seen_subcommand_from ", operand.words);
    }
    absl::StrAppend(&text, "'", CompletionOptions(operand), "\n");
  }
  for (const Flag* flag : command.AllFlags()) {
    absl::StrAppend(&text, start, "' -l ", flag->name);
    if (flag->letter != 0) absl::StrAppend(&text, " -s ", std::string{flag->letter});
    if (flag->type != FlagType::kSwitch) {
      absl::StrAppend(&text, " -r", CompletionOptions(ValueCandidates(*flag)));
    }
    absl::StrAppend(&text, " -d ", Quoted(flag->help), "\n");
  }
  return text;
}

}  // namespace

std::string FishCompletion(const std::vector<Command>& commands) {
  std::string text(kPreamble);
  for (const Command& command : commands) text += Rules(command);
  return text;
}

}  // namespace parallax::cli
