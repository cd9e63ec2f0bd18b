#include "extractor/process/parser_channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <vector>

#include "absl/time/clock.h"
#include "absl/types/span.h"
#include "base/status_macros.h"

namespace parallax::extractor {
namespace {

constexpr uint64_t kMaxFrameBytes = uint64_t{256} << 20;

absl::Status Gone() { return absl::AbortedError("the other end is gone"); }
absl::Status Late() { return absl::DeadlineExceededError("the other end is silent"); }

iovec Part(const void* data, size_t size) { return {const_cast<void*>(data), size}; }

void DropFront(size_t bytes, absl::Span<iovec>& parts) {
  for (; !parts.empty() && parts[0].iov_len <= bytes; parts.remove_prefix(1)) {
    bytes -= parts[0].iov_len;
  }
  if (parts.empty()) return;
  parts[0] = Part(static_cast<char*>(parts[0].iov_base) + bytes, parts[0].iov_len - bytes);
}

}  // namespace

ParserChannel::~ParserChannel() { close(socket_); }

absl::Status ParserChannel::Send(std::initializer_list<absl::string_view> frames,
                                 absl::Time deadline) {
  std::vector<uint64_t> sizes;
  sizes.reserve(frames.size());
  std::vector<iovec> parts;
  for (const absl::string_view frame : frames) {
    parts.push_back(Part(&sizes.emplace_back(frame.size()), sizeof(uint64_t)));
    parts.push_back(Part(frame.data(), frame.size()));
  }
  for (absl::Span<iovec> rest(parts); !rest.empty();) {
    const msghdr message = {.msg_iov = rest.data(), .msg_iovlen = rest.size()};
    const ssize_t sent = sendmsg(socket_, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      DropFront(static_cast<size_t>(sent), rest);
    } else if (errno != EAGAIN && errno != EINTR) {
      return Gone();
    } else if (!Await(POLLOUT, deadline)) {
      return Late();
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ParserChannel::Receive(absl::Time deadline) {
  uint64_t size = 0;
  RETURN_IF_ERROR(Read(reinterpret_cast<char*>(&size), sizeof size, deadline));
  if (size > kMaxFrameBytes) return absl::ResourceExhaustedError("the frame is too large");
  std::string frame(size, '\0');
  RETURN_IF_ERROR(Read(frame.data(), frame.size(), deadline));
  return frame;
}

absl::Status ParserChannel::Read(char* data, size_t size, absl::Time deadline) {
  for (size_t done = 0; done < size;) {
    const ssize_t received = recv(socket_, data + done, size - done, MSG_DONTWAIT);
    if (received > 0) {
      done += static_cast<size_t>(received);
    } else if (received == 0 || (errno != EAGAIN && errno != EINTR)) {
      return Gone();
    } else if (!Await(POLLIN, deadline)) {
      return Late();
    }
  }
  return absl::OkStatus();
}

bool ParserChannel::HangsUpBy(absl::Time deadline) const { return Await(POLLRDHUP, deadline); }

void ParserChannel::HangUp() { shutdown(socket_, SHUT_RDWR); }

bool ParserChannel::Await(short events, absl::Time deadline) const {
  do {
    pollfd watched = {.fd = socket_, .events = events};
    const timespec wait =
        absl::ToTimespec(std::clamp(deadline - absl::Now(), absl::ZeroDuration(), absl::Hours(1)));
    if (ppoll(&watched, 1, &wait, nullptr) > 0) return true;
  } while (absl::Now() < deadline);
  return false;
}

}  // namespace parallax::extractor
