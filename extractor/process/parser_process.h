#ifndef PARALLAX_EXTRACTOR_PROCESS_PARSER_PROCESS_H_
#define PARALLAX_EXTRACTOR_PROCESS_PARSER_PROCESS_H_

#include <sys/types.h>

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "extractor/process/parser_channel.h"
#include "extractor/process/shared_buffer.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// A child process that parses one document at a time. It is this same program, started afresh with
// no descriptor but its socket, out of reach of the terminal's signals. It exits when the socket
// closes, so it cannot outlive its parent.
class ParserProcess {
 public:
  // The child's side: does not return if the arguments are those of a parser process.
  static void ServeIfChild(int argc, char** argv);
  // Fails unless `ServeIfChild` was called, without which a child would run the whole program.
  static absl::Status CheckCanStart();
  static absl::StatusOr<std::unique_ptr<ParserProcess>> Start(size_t memory_bytes);

  ParserProcess(pid_t pid, int socket, int buffer)
      : pid_(pid), channel_(socket), buffer_(buffer, SharedBuffer::Side::kWriter) {}
  ~ParserProcess() { Kill(); }

  // After an error, which says what became of it, the process is gone.
  absl::StatusOr<internal::ParsedDocument> Parse(const internal::ParseRequest& request,
                                                 absl::string_view bytes, absl::Duration limit);

  bool is_alive() const { return !channel_.HangsUpBy(absl::InfinitePast()); }
  // Makes `Parse` fail at once. Any thread may call it.
  void Interrupt() { channel_.HangUp(); }

 private:
  absl::StatusOr<internal::ParsedDocument> Exchange(internal::ParseRequest request,
                                                    absl::string_view bytes, absl::Time deadline);
  // Returns its wait status.
  int Kill();

  pid_t pid_;
  ParserChannel channel_;
  SharedBuffer buffer_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_PROCESS_PARSER_PROCESS_H_
