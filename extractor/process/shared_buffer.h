#ifndef PARALLAX_EXTRACTOR_PROCESS_SHARED_BUFFER_H_
#define PARALLAX_EXTRACTOR_PROCESS_SHARED_BUFFER_H_

#include <cstddef>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// Memory in which an extractor leaves a document for a parser process. That is one copy, where a
// socket makes two and wakes each side several times.
class SharedBuffer {
 public:
  enum class Side : bool { kWriter, kReader };

  // Maps the file of memfd_create(2) that `descriptor` is open on, and does not keep that. If the
  // system refuses, as under a limit on file sizes, the buffer has no room.
  SharedBuffer(int descriptor, Side side);
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

  // False if there is no room for it.
  bool Write(absl::string_view bytes);
  // Shorter than `size` if there is no room for that.
  absl::string_view Read(size_t size) const {
    return absl::string_view(memory_, room_).substr(0, size);
  }

 private:
  char* memory_ = nullptr;
  size_t room_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_PROCESS_SHARED_BUFFER_H_
