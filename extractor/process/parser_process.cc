#include "extractor/process/parser_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <new>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/base/config.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "extractor/facts/document.h"

namespace parallax::extractor {
namespace {

constexpr char kChildName[] = "parallax-parser";
constexpr char kChildFlag[] = "--serve-parent-within-bytes";
constexpr int kOutOfMemoryExit = 12;
constexpr int kChildsBuffer = STDERR_FILENO + 1;

// Sanitizers map terabytes, which would count against the limit.
#if defined(ABSL_HAVE_ADDRESS_SANITIZER) || defined(ABSL_HAVE_THREAD_SANITIZER)
constexpr bool kCanLimitMemory = false;
#else
constexpr bool kCanLimitMemory = true;
#endif

std::atomic<bool> main_serves_children = false;

void SetLimit(int resource, rlim_t value) {
  const rlimit limit = {value, value};
  setrlimit(resource, &limit);
}

absl::Status ServeOne(ParserChannel& channel, const SharedBuffer& buffer) {
  ASSIGN_OR_RETURN(const std::string header, channel.Receive());
  ASSIGN_OR_RETURN(const std::string sent, channel.Receive());
  internal::ParseRequest request;
  if (!request.ParseFromString(header)) return absl::DataLossError("not a request");
  const absl::string_view bytes = sent.empty() ? buffer.Read(request.shared_bytes()) : sent;
  if (bytes.size() < request.shared_bytes()) {
    return absl::ResourceExhaustedError("no shared memory");
  }
  return channel.Send({ParseDocument(request, bytes).SerializeAsString()});
}

[[noreturn]] void Serve(size_t memory_bytes) {
  prctl(PR_SET_NAME, kChildName);
  ParserChannel channel(STDIN_FILENO);
  const SharedBuffer buffer(kChildsBuffer, SharedBuffer::Side::kReader);
  close(kChildsBuffer);
  // A parser that is stuck would never notice the closed socket. PR_SET_PDEATHSIG is no help: it
  // fires when the thread that started the child ends.
  std::thread([&channel] {
    channel.HangsUpBy(absl::InfiniteFuture());
    _exit(0);
  }).detach();
  SetLimit(RLIMIT_CORE, 0);
  if (kCanLimitMemory) SetLimit(RLIMIT_DATA, memory_bytes);
  std::set_new_handler([] { _exit(kOutOfMemoryExit); });
  while (ServeOne(channel, buffer).ok()) {
  }
  _exit(0);
}

// Returns 0 or an errno value.
int Spawn(int socket, int buffer, size_t memory_bytes, pid_t& pid) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, buffer, kChildsBuffer);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, kChildsBuffer + 1);

  // A service manager signals every process, and the parent still needs its parsers to drain.
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&blocked, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

  std::string words[] = {kChildName, kChildFlag, absl::StrCat(memory_bytes)};
  char* const arguments[] = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int error = posix_spawn(&pid, "/proc/self/exe", &files, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

absl::Status CannotStart(int error) {
  return absl::UnavailableError(
      absl::StrCat("cannot start an HTML parser: ", std::generic_category().message(error)));
}

}  // namespace

void ParserProcess::ServeIfChild(int argc, char** argv) {
  size_t memory_bytes = 0;
  if (argc == 3 && absl::string_view(argv[1]) == kChildFlag &&
      absl::SimpleAtoi(argv[2], &memory_bytes)) {
    Serve(memory_bytes);
  }
  main_serves_children = true;
}

absl::Status ParserProcess::CheckCanStart() {
  if (main_serves_children) return absl::OkStatus();
  return absl::FailedPreconditionError("cannot parse HTML: main() must call RunParserIfChild");
}

absl::StatusOr<std::unique_ptr<ParserProcess>> ParserProcess::Start(size_t memory_bytes) {
  RETURN_IF_ERROR(CheckCanStart());
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return CannotStart(errno);
  pid_t pid = 0;
  const int buffer = memfd_create(kChildName, MFD_CLOEXEC);
  const int error = buffer < 0 ? errno : Spawn(ends[1], buffer, memory_bytes, pid);
  auto process = error == 0 ? std::make_unique<ParserProcess>(pid, ends[0], buffer) : nullptr;
  if (buffer >= 0) close(buffer);
  close(ends[1]);
  if (process != nullptr) return process;
  close(ends[0]);
  return CannotStart(error);
}

absl::StatusOr<internal::ParsedDocument> ParserProcess::Parse(const internal::ParseRequest& request,
                                                              absl::string_view bytes,
                                                              absl::Duration limit) {
  absl::StatusOr<internal::ParsedDocument> document = Exchange(request, bytes, absl::Now() + limit);
  if (document.ok()) return document;
  const int end = Kill();
  if (absl::IsDeadlineExceeded(document.status())) {
    return absl::DeadlineExceededError(
        absl::StrCat("parsing took more than ",
                     absl::FormatDuration(absl::Trunc(limit, absl::Milliseconds(1)))));
  }
  if (absl::IsResourceExhausted(document.status()) ||
      (WIFEXITED(end) && WEXITSTATUS(end) == kOutOfMemoryExit)) {
    return absl::ResourceExhaustedError("parsing took too much memory");
  }
  if (absl::IsDataLoss(document.status())) return document;
  return absl::AbortedError(WIFSIGNALED(end)
                                ? absl::StrCat("the parser died of signal ", WTERMSIG(end))
                                : absl::StrCat("the parser exited with ", WEXITSTATUS(end)));
}

absl::StatusOr<internal::ParsedDocument> ParserProcess::Exchange(internal::ParseRequest request,
                                                                 absl::string_view bytes,
                                                                 absl::Time deadline) {
  if (buffer_.Write(bytes)) request.set_shared_bytes(std::exchange(bytes, "").size());
  RETURN_IF_ERROR(channel_.Send({request.SerializeAsString(), bytes}, deadline));
  ASSIGN_OR_RETURN(const std::string reply, channel_.Receive(deadline));
  internal::ParsedDocument document;
  if (!document.ParseFromString(reply)) return absl::DataLossError("the parser's reply is garbled");
  return document;
}

int ParserProcess::Kill() {
  const pid_t pid = std::exchange(pid_, 0);
  int status = 0;
  if (pid == 0) return status;
  kill(pid, SIGKILL);
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace parallax::extractor
