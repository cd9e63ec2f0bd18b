#ifndef PARALLAX_EXTRACTOR_PROCESS_PARSER_CHANNEL_H_
#define PARALLAX_EXTRACTOR_PROCESS_PARSER_CHANNEL_H_

#include <cstddef>
#include <initializer_list>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace parallax::extractor {

// One end of the socket between an extractor and a parser process. It carries frames, each of which
// is its length and its bytes. Errors: DEADLINE_EXCEEDED, ABORTED if the other end is gone, and
// RESOURCE_EXHAUSTED for a frame that is too large.
class ParserChannel {
 public:
  // Takes ownership of `socket`.
  explicit ParserChannel(int socket) : socket_(socket) {}
  ParserChannel(const ParserChannel&) = delete;
  ParserChannel& operator=(const ParserChannel&) = delete;
  ~ParserChannel();

  // Frames that are sent together wake the other end once.
  absl::Status Send(std::initializer_list<absl::string_view> frames,
                    absl::Time deadline = absl::InfiniteFuture());
  absl::StatusOr<std::string> Receive(absl::Time deadline = absl::InfiniteFuture());

  // Whether the other end closes by `deadline`. Any thread may call these two.
  bool HangsUpBy(absl::Time deadline) const;
  void HangUp();

 private:
  absl::Status Read(char* data, size_t size, absl::Time deadline);
  bool Await(short events, absl::Time deadline) const;

  int socket_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_PROCESS_PARSER_CHANNEL_H_
