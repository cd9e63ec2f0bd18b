#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "cli/reference/candidates.h"
#include "cli/reference/completion.h"

namespace parallax::cli {
namespace {

constexpr absl::string_view kScript = R"sh(# Completion of parallax for Bash.

# Sets `kind` and `words` for "COMMAND FLAG", "COMMAND flags" or "COMMAND operand".
_parallax_look_up() {
  kind=nothing words=
  case $1 in
@CASES@    *) return 1 ;;
  esac
}

_parallax() {
  local command=${COMP_WORDS[1]} typed=$2 flag=$3 kind words at head=
  # Bash makes three words of --flag=value.
  [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD == 1)); then
    kind=words words='@COMMANDS@ help'
    [[ $typed != -* ]] || words='--help --version'
  elif [[ $command == help ]]; then
    ((COMP_CWORD > 2)) || kind=words words='@COMMANDS@'
  elif [[ $flag == -* ]] && _parallax_look_up "$command $flag"; then
    :
  elif [[ $typed == -* ]]; then
    _parallax_look_up "$command flags"
  elif _parallax_look_up "$command operand" && [[ $kind == once ]]; then
    for ((at = 2; at < COMP_CWORD; at++)); do
      [[ " $words " != *" ${COMP_WORDS[at]} "* ]] || kind=nothing
    done
  fi
  COMPREPLY=()
  case ${kind-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    words | once | list)
      [[ $kind != list || $typed != *,* ]] || head=${typed%,*},
      mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${typed#"$head"}")
      ;;
  esac
}

complete -F _parallax parallax
)sh";

absl::string_view KindName(Candidates::Kind kind) {
  switch (kind) {
    case Candidates::Kind::kNothing:
      return "nothing";
    case Candidates::Kind::kFiles:
      return "files";
    case Candidates::Kind::kFolders:
      return "folders";
    case Candidates::Kind::kWords:
      return "words";
    case Candidates::Kind::kCommaList:
      return "list";
  }
}

std::string Cases(const Command& command) {
  std::string cases;
  const auto add = [&](absl::string_view key, absl::string_view kind, absl::string_view words) {
    absl::StrAppend(&cases, "    '", command.name, " ", key, "') kind=", kind, " words='", words,
                    "' ;;\n");
  };
  std::string flags = "--help";
  for (const Flag* flag : command.AllFlags()) {
    absl::StrAppend(&flags, " --", flag->name);
    if (flag->type == FlagType::kSwitch) continue;
    const Candidates value = ValueCandidates(*flag);
    add(absl::StrCat("--", flag->name), KindName(value.kind), value.words);
    if (flag->letter != 0) add(std::string{'-', flag->letter}, KindName(value.kind), value.words);
  }
  add("flags", "words", flags);
  const Candidates operand = OperandCandidates(command);
  add("operand", command.operand_choices.empty() ? KindName(operand.kind) : "once", operand.words);
  return cases;
}

}  // namespace

std::string BashCompletion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    absl::StrAppend(&names, names.empty() ? "" : " ", command.name);
    cases += Cases(command);
  }
  return absl::StrReplaceAll(kScript, {{"@COMMANDS@", names}, {"@CASES@", cases}});
}

}  // namespace parallax::cli
