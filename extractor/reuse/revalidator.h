#ifndef PARALLAX_EXTRACTOR_REUSE_REVALIDATOR_H_
#define PARALLAX_EXTRACTOR_REUSE_REVALIDATOR_H_

#include <functional>
#include <memory>
#include <vector>

#include "base/thread_pool.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/rpc/resource_loader.h"

namespace parallax::extractor {

// Asks a fetcher whether the inputs of a stored render have changed, one after another until one
// has. Thread-safe.
class Revalidator {
 public:
  struct Outcome {
    bool unchanged = false;
    // As `ExtractedPage.loaded`.
    std::vector<internal::Probe> probes;
  };

  // Both must outlive it, and `threads` must be stopped before it is destroyed.
  Revalidator(runtime::ResourceLoader& loader, base::ThreadPool& threads);
  // Unfinished checks are dropped without their callback.
  ~Revalidator();

  // `page` must last until `done`, which is called at once or on one of the threads.
  void Check(const internal::RawResponse& page, internal::RenderInputs inputs,
             std::function<void(Outcome)> done);

 private:
  struct Progress;
  struct Mailbox;

  void AskNext(const std::shared_ptr<Progress>& progress);

  runtime::ResourceLoader& loader_;
  std::shared_ptr<Mailbox> mailbox_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_REUSE_REVALIDATOR_H_
