#ifndef PARALLAX_EXTRACTOR_PROCESS_PARSER_POOL_H_
#define PARALLAX_EXTRACTOR_PROCESS_PARSER_POOL_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "extractor/process/parser_process.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

struct ParserPoolOptions {
  int processes = 1;
  // A document gets `time_limit`, and `time_per_mib` more for each MiB of it.
  absl::Duration time_limit = absl::Seconds(10);
  absl::Duration time_per_mib = absl::Seconds(2);
  // For each process.
  size_t memory_bytes = size_t{2} << 30;
  // As if every request said so.
  bool force_gumbo = false;
};

// Parses HTML in child processes, which start when they are first needed and are replaced when they
// die or overrun. The program's `main` must call `RunParserIfChild`. Thread-safe.
class ParserPool {
 public:
  explicit ParserPool(ParserPoolOptions options = {}) : options_(options) {}

  // Starts processes ahead of need, as each takes a while to load. A failure is left for `Parse`.
  void WarmUp(int processes);

  // Blocks until a process is free and has answered. A document that the parser fails on comes back
  // with its `error`. A status means that the document is not to blame: no process could be
  // started, or the pool was stopped.
  absl::StatusOr<internal::ParsedDocument> Parse(const internal::ParseRequest& request,
                                                 absl::string_view bytes);

  // Fails the calls that are under way, and all later ones.
  void Stop();

 private:
  absl::StatusOr<std::unique_ptr<ParserProcess>> Acquire();
  // False if the pool was stopped meanwhile.
  bool Release(std::unique_ptr<ParserProcess> process);
  bool HasRoomOrStopped() const ABSL_SHARED_LOCKS_REQUIRED(mutex_);

  const ParserPoolOptions options_;
  absl::Mutex mutex_;
  std::vector<std::unique_ptr<ParserProcess>> idle_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_set<ParserProcess*> busy_ ABSL_GUARDED_BY(mutex_);
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
};

// Whether a document of this Content-Type is `ParseRequest.is_xhtml`.
bool IsXhtml(absl::string_view content_type);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_PROCESS_PARSER_POOL_H_
