#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "cli/args/help.h"
#include "cli/reference/candidates.h"
#include "cli/reference/completion.h"

namespace parallax::cli {
namespace {

constexpr absl::string_view kScript = R"sh(#compdef parallax

local -a names=(
@COMMANDS@)

if ((CURRENT == 2)); then
  if [[ $PREFIX == -* ]]; then
    compadd -- --help --version
  else
    names+=('help:Describe a command')
    _describe command names
  fi
  return
fi

shift words
((CURRENT--))
case $words[1] in
  help) ((CURRENT == 2)) && _describe command names ;;
@CASES@esac
)sh";

std::string Quoted(absl::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

// For a description within a spec of _arguments.
std::string Escaped(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
}

std::string Action(const Candidates& candidates) {
  switch (candidates.kind) {
    case Candidates::Kind::kNothing:
      return " ";
    case Candidates::Kind::kFiles:
      return "_files";
    case Candidates::Kind::kFolders:
      return "_path_files -/";
    case Candidates::Kind::kWords:
      return absl::StrCat("(", candidates.words, ")");
    case Candidates::Kind::kCommaList:
      return absl::StrCat("_sequence compadd - ", candidates.words);
  }
}

std::string Case(const Command& command) {
  std::string text = absl::StrCat("  ", command.name, ") _arguments -S '--help[List the flags]'");
  const auto add = [&](const auto&... parts) {
    absl::StrAppend(&text, " \\\n    ", Quoted(absl::StrCat(parts...)));
  };
  for (const Flag* flag : command.AllFlags()) {
    const bool has_value = flag->type != FlagType::kSwitch;
    const absl::string_view again = flag->repeat == Repeat::kNo ? "" : "*";
    std::string rest = absl::StrCat("[", Escaped(flag->help), "]");
    if (has_value) {
      absl::StrAppend(&rest, ":", Escaped(Placeholder(*flag)), ":", Action(ValueCandidates(*flag)));
    }
    add(again, "--", flag->name, has_value ? "=" : "", rest);
    if (flag->letter != 0) add(again, std::string{'-', flag->letter}, has_value ? "+" : "", rest);
  }
  if (!command.operands.empty()) {
    add(command.operand_choices.empty() ? "*:" : "1:", Escaped(command.operands), ":",
        Action(OperandCandidates(command)));
  }
  return text + " ;;\n";
}

}  // namespace

std::string ZshCompletion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    absl::StrAppend(&names, "  ", Quoted(absl::StrCat(command.name, ":", command.summary)), "\n");
    cases += Case(command);
  }
  return absl::StrReplaceAll(kScript, {{"@COMMANDS@", names}, {"@CASES@", cases}});
}

}  // namespace parallax::cli
