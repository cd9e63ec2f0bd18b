// `write_reference DIR` writes the man pages and completion scripts below DIR, laid out as in
// /usr/share. They come from the tables that parse the command line.

#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/print/output.h"
#include "cli/reference/completion.h"
#include "cli/reference/man_page.h"

namespace parallax::cli {
namespace {

absl::Status Write(const std::filesystem::path& path, absl::string_view text) {
  // A failure shows when the file is opened.
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  Output output(path.string());
  absl::StrAppend(&output.buffer(), text);
  return output.Close();
}

absl::Status WriteReference(const std::filesystem::path& share) {
  const std::vector<Command> commands = AllCommands();
  RETURN_IF_ERROR(Write(share / "man/man1/parallax.1", ProgramManPage(commands)));
  for (const Command& command : commands) {
    RETURN_IF_ERROR(Write(share / absl::StrCat("man/man1/parallax-", command.name, ".1"),
                          CommandManPage(command)));
  }
  RETURN_IF_ERROR(Write(share / "bash-completion/completions/parallax", BashCompletion(commands)));
  RETURN_IF_ERROR(Write(share / "zsh/vendor-completions/_parallax", ZshCompletion(commands)));
  return Write(share / "fish/vendor_completions.d/parallax.fish", FishCompletion(commands));
}

}  // namespace
}  // namespace parallax::cli

int main(int argc, char** argv) {
  const absl::Status status = argc == 2 ? parallax::cli::WriteReference(argv[1])
                                        : absl::InvalidArgumentError("usage: write_reference DIR");
  if (!status.ok()) std::fprintf(stderr, "%s\n", std::string(status.message()).c_str());
  return status.ok() ? 0 : 1;
}
