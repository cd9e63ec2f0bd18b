#ifndef PARALLAX_FETCHER_TASKS_TASK_RESULT_H_
#define PARALLAX_FETCHER_TASKS_TASK_RESULT_H_

#include <variant>

#include "parallax/internal/fetch.pb.h"
#include "runtime/blobs/body_store.h"
#include "runtime/stage/record.h"

namespace parallax::fetcher {

// A task's output: for an extractor, for the coordinator, or for another fetcher.
using TaskResult = std::variant<internal::RawResponse, internal::Extracted, internal::FetchRequest>;

// The result as a record for its topic. A fetched body is hashed, and put in `bodies` if it is too
// large for a record; if that fails, the record is a storage error for the coordinator. Blocks.
runtime::Record ToRecord(TaskResult result, runtime::BodyStore& bodies);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_TASKS_TASK_RESULT_H_
