// Copies of a status share their message, by a count of references that ThreadSanitizer cannot see.
// So the thread that drops the last would seem to free what another may still read.

#include <cstdint>

#include "absl/status/status.h"
#include "tools/tsan/real.h"

extern "C" {
void AnnotateIgnoreWritesBegin(const char* file, int line);
void AnnotateIgnoreWritesEnd(const char* file, int line);
}

void absl::Status::UnrefNonInlined(uintptr_t rep) {
  static const auto real =
      parallax::Real<void(uintptr_t)>("_ZN4absl7debian36Status15UnrefNonInlinedEm");
  AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  real(rep);
  AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}
