#include "cli/reference/man_page.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/version.h"
#include "cli/args/help.h"
#include "cli/exit_code.h"

namespace parallax::cli {
namespace {

// Roff would make typographer's marks of these, which cannot be pasted into a shell.
std::string Escaped(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"\\", "\\e"},
                                    {"-", "\\-"},
                                    {"'", "\\(aq"},
                                    {"`", "\\(ga"},
                                    {"^", "\\(ha"},
                                    {"~", "\\(ti"}});
}

// A line that starts with a dot would be a request.
std::string Line(absl::string_view text) {
  return absl::StrCat(text[0] == '.' ? "\\&" : "", Escaped(text), "\n");
}

std::string Bold(absl::string_view text) { return absl::StrCat("\\fB", Escaped(text), "\\fR"); }

std::string Entry(absl::string_view term, absl::string_view text) {
  return absl::StrCat(".TP\n", Bold(term), "\n", Line(text));
}

std::string Heading(absl::string_view name, absl::string_view summary) {
  // Hyphenation and justification would break up flags and examples.
  return absl::StrCat(".TH ", Escaped(absl::AsciiStrToUpper(name)), " 1 \"\" \"Parallax ",
                      base::kVersion, "\" \"Parallax Manual\"\n.nh\n.ad l\n.SH NAME\n",
                      Escaped(name), " \\- ", Line(summary));
}

std::string ExitStatuses() {
  const auto entry = [](ExitCode code, absl::string_view text) {
    return Entry(absl::StrCat(static_cast<int>(code)), text);
  };
  return absl::StrCat(
      entry(ExitCode::kDone, "Done, or paused"),
      entry(ExitCode::kFindings, "There are findings at or above --fail-on"),
      entry(ExitCode::kWrongInput, "Wrong usage or input"),
      entry(ExitCode::kFailed, "Nothing could be audited, or storage or the server failed"),
      entry(ExitCode::kInterrupted, "Interrupted"));
}

}  // namespace

std::string ProgramManPage(const std::vector<Command>& commands) {
  std::string page = Heading("parallax", "crawl, render and audit web sites");
  absl::StrAppend(&page, ".SH SYNOPSIS\n", Bold("parallax"), " COMMAND [FLAGS]\n.br\n",
                  Bold("parallax"), " [COMMAND] ", Bold("--help"), "\n.br\n",
                  Bold("parallax --version"), "\n.SH DESCRIPTION\n", Line(kProgramDescription),
                  ".PP\nResults go to standard output, progress and logs to standard error.\n",
                  ".SH COMMANDS\nEach has its own page, such as ", Bold("parallax-crawl"),
                  "(1).\n");
  for (const Command& command : commands) page += Entry(command.name, command.summary);
  absl::StrAppend(&page, ".SH ENVIRONMENT\n", Line(kSettingsNote),
                  "A flag overrides its variable, which overrides the file.\n",
                  ".SH \"EXIT STATUS\"\n", ExitStatuses(), ".SH EXAMPLES\n.nf\n",
                  Line("parallax crawl /usr/share/parallax/shop"), Line("parallax report"),
                  ".fi\n.SH FILES\n", Entry("./parallax-data", "Where crawls are kept by default"),
                  Entry("/usr/share/parallax/shop", "A small site with faults, to try things on"),
                  Entry("/usr/share/doc/parallax/docs", "The full manual"));
  return page;
}

std::string CommandManPage(const Command& command) {
  const std::string call = absl::StrCat("parallax ", command.name);
  std::string page = Heading(absl::StrCat("parallax-", command.name), command.summary);
  absl::StrAppend(&page, ".SH SYNOPSIS\n", Bold(call), " ", Escaped(command.operands),
                  command.operands.empty() ? "" : " ", "[FLAGS]\n.SH DESCRIPTION\n",
                  Line(absl::StrCat(command.summary, ".")));
  for (const absl::string_view part :
       absl::StrSplit(command.description, '\n', absl::SkipEmpty())) {
    absl::StrAppend(&page, ".PP\n", Line(part));
  }
  absl::StrAppend(&page, ".SH OPTIONS\n", Line(kSettingsNote));
  for (const FlagGroup& group : command.groups) {
    absl::StrAppend(&page, ".SS ", Line(group.title));
    for (const Flag& flag : group.flags) page += Entry(Synopsis(flag), Explanation(flag));
  }
  if (!command.examples.empty()) {
    page += ".SH EXAMPLES\n.nf\n";
    for (const absl::string_view example : command.examples) {
      page += Line(absl::StrCat(call, " ", example));
    }
    page += ".fi\n";
  }
  return absl::StrCat(page, ".SH \"SEE ALSO\"\n", Bold("parallax"), "(1)\n");
}

}  // namespace parallax::cli
