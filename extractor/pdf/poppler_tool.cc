#include "extractor/pdf/poppler_tool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace parallax::extractor {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

constexpr int kNotInstalledExit = 127;
constexpr int kCannotStartExit = 126;

File Open(int descriptor, const char* mode) { return {fdopen(descriptor, mode), fclose}; }

File InMemory(absl::string_view bytes) {
  File file = Open(memfd_create("parallax-pdf", MFD_CLOEXEC), "w+");
  const bool is_written = file != nullptr &&
                          fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                          fflush(file.get()) == 0 && lseek(fileno(file.get()), 0, SEEK_SET) == 0;
  if (!is_written) file.reset();
  return file;
}

// posix_spawn cannot tie the child's life to ours. The child gets no environment, which may hold
// secrets.
pid_t Start(std::vector<std::string>& command, int input, int output, int errors) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  const pid_t parent = getpid();
  if (const pid_t child = fork(); child != 0) return child;
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent ||
      dup2(input, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 ||
      dup2(errors, STDERR_FILENO) < 0) {
    _exit(kCannotStartExit);
  }
  execvpe(arguments[0], arguments.data(), &arguments.back());
  _exit(errno == ENOENT ? kNotInstalledExit : kCannotStartExit);
}

absl::Status ReadLines(FILE* file, absl::FunctionRef<absl::Status(absl::string_view)> take_line) {
  absl::Status taken;
  char* line = nullptr;
  size_t capacity = 0;
  for (ssize_t size = 0; taken.ok() && (size = getline(&line, &capacity, file)) > 0;) {
    taken = take_line(absl::StripSuffix({line, static_cast<size_t>(size)}, "\n"));
  }
  free(line);
  return taken;
}

// Room for a program's first complaints. A broken file can cause millions, and the rest fail.
File ComplaintsFile() {
  constexpr off_t kBytes = 4096;
  File file = Open(memfd_create("parallax-pdf-errors", MFD_CLOEXEC | MFD_ALLOW_SEALING), "r");
  if (file != nullptr && (ftruncate(fileno(file.get()), kBytes) != 0 ||
                          fcntl(fileno(file.get()), F_ADD_SEALS, F_SEAL_GROW) != 0)) {
    file.reset();
  }
  return file;
}

absl::Status StatusOfEnd(const std::string& program, int end, FILE* complaints) {
  if (WIFSIGNALED(end)) {
    return absl::InvalidArgumentError(absl::StrCat(program, " died of signal ", WTERMSIG(end)));
  }
  switch (WEXITSTATUS(end)) {
    case 0:
      return absl::OkStatus();
    case kNotInstalledExit:
      return absl::FailedPreconditionError(
          absl::StrCat("cannot read a PDF without ", program, "; install poppler-utils"));
    case kCannotStartExit:
      return absl::UnavailableError(absl::StrCat("cannot start ", program));
    default:
      break;
  }
  absl::Status cause = absl::InvalidArgumentError("the PDF is broken");
  if (fseek(complaints, 0, SEEK_SET) != 0) return cause;
  absl::Status lock = ReadLines(complaints, [](absl::string_view line) {
    return absl::StrContains(line, "Incorrect password")
               ? absl::InvalidArgumentError("the PDF is encrypted, and needs a password")
               : absl::OkStatus();
  });
  return lock.ok() ? cause : lock;
}

}  // namespace

absl::Status RunPopplerTool(std::vector<std::string> command, absl::string_view pdf,
                            absl::FunctionRef<absl::Status(absl::string_view)> take_line) {
  const auto cannot_start = [&] {
    return absl::UnavailableError(
        absl::StrCat("cannot start ", command[0], ": ", std::generic_category().message(errno)));
  };
  const File input = InMemory(pdf);
  const File complaints = ComplaintsFile();
  int ends[2];
  if (input == nullptr || complaints == nullptr || pipe2(ends, O_CLOEXEC) != 0) {
    return cannot_start();
  }
  const File output = Open(ends[0], "r");
  const pid_t child = output == nullptr
                          ? -1
                          : Start(command, fileno(input.get()), ends[1], fileno(complaints.get()));
  close(ends[1]);
  if (child < 0) return cannot_start();

  const absl::Status taken = ReadLines(output.get(), take_line);
  if (!taken.ok()) kill(child, SIGKILL);
  int end = 0;
  while (waitpid(child, &end, 0) < 0 && errno == EINTR) {
  }
  return taken.ok() ? StatusOfEnd(command[0], end, complaints.get()) : taken;
}

}  // namespace parallax::extractor
