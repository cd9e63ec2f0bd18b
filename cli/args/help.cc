#include "cli/args/help.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"

namespace parallax::cli {
namespace {

constexpr size_t kWidth = 80;

// `term`, then `text` wrapped into a column that starts at `indent`.
std::string Entry(absl::string_view term, absl::string_view text, size_t indent) {
  std::string lines;
  std::string line(term);
  if (!term.empty() && term.size() + 2 > indent) {
    lines = line + "\n";
    line.clear();
  }
  line.resize(indent, ' ');
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (line.size() > indent && line.size() + 1 + word.size() > kWidth) {
      absl::StrAppend(&lines, line, "\n");
      line.assign(indent, ' ');
    }
    absl::StrAppend(&line, line.size() > indent ? " " : "", word);
  }
  return absl::StrCat(lines, line, "\n");
}

}  // namespace

std::string Placeholder(const Flag& flag) {
  if (flag.type == FlagType::kChoice) return absl::StrJoin(flag.choices, "|");
  if (flag.type == FlagType::kCount) return "N";
  if (flag.type == FlagType::kDuration) return "DUR";
  return std::string(flag.placeholder);
}

std::string Explanation(const Flag& flag) {
  std::string text(flag.help);
  if (!flag.default_value.empty()) absl::StrAppend(&text, " (default ", flag.default_value, ")");
  if (flag.repeat != Repeat::kNo) absl::StrAppend(&text, " (repeatable)");
  return text;
}

std::string Synopsis(const Flag& flag) {
  const std::string letter = flag.letter == 0 ? "" : std::string{'-', flag.letter, ',', ' '};
  const std::string value = Placeholder(flag);
  return absl::StrCat(letter, "--", flag.name, value.empty() ? "" : " ", value);
}

std::string ProgramHelp(absl::string_view program, const std::vector<Command>& commands) {
  std::string text = Entry("", kProgramDescription, 0);
  absl::StrAppend(&text, "\nUsage: ", program, " COMMAND [FLAGS]\n\nCommands:\n");
  for (const Command& command : commands) {
    text += Entry(absl::StrCat("  ", command.name), command.summary, 14);
  }
  absl::StrAppend(&text, "\nStart with:\n  ", program, " crawl https://shop.example\n  ", program,
                  " COMMAND --help\n  ", program, " --version\n");
  return text;
}

std::string CommandHelp(absl::string_view program, const Command& command) {
  std::string text = absl::StrCat("Usage: ", program, " ", command.name, " ", command.operands,
                                  command.operands.empty() ? "" : " ", "[FLAGS]\n\n");
  text += Entry("", absl::StrCat(command.summary, "."), 0);
  for (const absl::string_view part :
       absl::StrSplit(command.description, '\n', absl::SkipEmpty())) {
    absl::StrAppend(&text, "\n", Entry("", part, 0));
  }
  for (const FlagGroup& group : command.groups) {
    absl::StrAppend(&text, "\n", group.title, ":\n");
    for (const Flag& flag : group.flags)
      text += Entry("  " + Synopsis(flag), Explanation(flag), 26);
  }
  if (!command.examples.empty()) text += "\nExamples:\n";
  for (const absl::string_view example : command.examples) {
    absl::StrAppend(&text, "  ", program, " ", command.name, " ", example, "\n");
  }
  absl::StrAppend(&text, "\n", Entry("", kSettingsNote, 0));
  return text;
}

std::string FlagsMarkdown(const Command& command) {
  std::string text = absl::Substitute(
      "# Flags of `$0`\n\n<!-- Made by: tools/run help $0 --markdown > docs/$0-flags.md "
      "-->\n\n$1\n",
      command.name, absl::StrReplaceAll(kSettingsNote, {{"<", "&lt;"}}));
  for (const FlagGroup& group : command.groups) {
    absl::StrAppend(&text, "\n## ", group.title, "\n\n| Flag | Meaning |\n| --- | --- |\n");
    for (const Flag& flag : group.flags) {
      absl::StrAppend(
          &text, "| `", absl::StrReplaceAll(Synopsis(flag), {{"|", "\\|"}}), "` | ",
          absl::StrReplaceAll(Explanation(flag), {{"|", "\\|"}, {"*", "\\*"}, {"<", "&lt;"}}),
          " |\n");
    }
  }
  return text;
}

}  // namespace parallax::cli
