#ifndef PARALLAX_FETCHER_TASKS_TASK_RESULT_H_
#define PARALLAX_FETCHER_TASKS_TASK_RESULT_H_

#include <variant>

#include "parallax/internal/fetch.pb.h"
#include "runtime/blobs/body_store.h"
#include "runtime/stage/record.h"

namespace parallax::fetcher {

// What a task leaves the fetcher as: for an extractor, for the coordinator, or for another fetcher.
using TaskResult = std::variant<internal::RawResponse, internal::Extracted, internal::FetchRequest>;

// Addresses a result to its topic. A fetched body is hashed, and put in `bodies` if it is too large
// to travel; if that fails, the record is a storage error for the coordinator. Blocks.
runtime::Record ToRecord(TaskResult result, runtime::BodyStore& bodies);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_TASKS_TASK_RESULT_H_
