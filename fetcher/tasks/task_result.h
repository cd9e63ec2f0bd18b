#ifndef PARALLAX_FETCHER_TASKS_TASK_RESULT_H_
#define PARALLAX_FETCHER_TASKS_TASK_RESULT_H_

#include <memory>
#include <variant>

#include "fetcher/http/download.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/blobs/body_budget.h"
#include "runtime/blobs/body_store.h"
#include "runtime/stage/record.h"

namespace parallax::fetcher {

// A page or a sitemap.
struct FetchedDocument {
  internal::RawResponse raw;
  // Null if there is no body to decode.
  std::shared_ptr<const Download> download;
};

// A task's output: for an extractor, for the coordinator, or for another fetcher.
using TaskResult = std::variant<FetchedDocument, internal::Extracted, internal::FetchRequest>;

// The result as a record for its topic. A fetched body is decoded and hashed, and put in `bodies`
// if it is too large for a record; if that fails, the record is a storage error for the
// coordinator. Blocks.
runtime::Record ToRecord(TaskResult result, runtime::BodyStore& bodies,
                         runtime::BodyBudget& budget);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_TASKS_TASK_RESULT_H_
