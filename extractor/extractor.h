#ifndef PARALLAX_EXTRACTOR_EXTRACTOR_H_
#define PARALLAX_EXTRACTOR_EXTRACTOR_H_

#include <memory>

#include "absl/status/statusor.h"
#include "extractor/render/renderer.h"
#include "runtime/blobs/body_budget.h"
#include "runtime/blobs/body_store.h"
#include "runtime/rpc/resource_loader.h"
#include "runtime/stage/worker.h"

namespace parallax::extractor {

struct ExtractorOptions {
  RendererOptions renderer;
  // Pages parsed at once; 0 for one on each core, as far as memory allows.
  int parsers = 0;
  // No page takes the streaming pass.
  bool force_gumbo = false;
  // The roles of one process share one.
  std::shared_ptr<runtime::BodyBudget> budget = std::make_shared<runtime::BodyBudget>();
};

// Starts the extractor role, which turns `raw-responses` into `extracted`. `bodies` and `loader`
// must outlive it.
absl::StatusOr<std::unique_ptr<runtime::Worker>> StartExtractor(ExtractorOptions options,
                                                                runtime::BodyStore& bodies,
                                                                runtime::ResourceLoader& loader);

// HTML is parsed in child processes, where an abort or a deadline costs one page. They run this
// same program, whose `main` must call this first: in such a child it never returns.
void RunParserIfChild(int argc, char** argv);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_EXTRACTOR_H_
