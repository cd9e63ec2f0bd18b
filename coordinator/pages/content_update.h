#ifndef PARALLAX_COORDINATOR_PAGES_CONTENT_UPDATE_H_
#define PARALLAX_COORDINATOR_PAGES_CONTENT_UPDATE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "coordinator/pages/freshness.h"
#include "parallax/internal/coordinator_store.pb.h"

namespace parallax::coordinator {

// `Chunk.chunk_id`.
std::string ChunkId(absl::string_view page_id, uint64_t digest);

// Completes `update`, which `outcome` made of `before`, with the content of a new or reread
// version, and its change with the chunks that an index gains and loses. Where only those differ it
// makes the change `reread`. `stored` is the content of the version that was current.
//
// Content stays as it is for as long as its version and the way of reading do, whatever later
// responses hold.
void UpdateContent(const internal::PageRecord& before,
                   const std::optional<internal::ContentRecord>& stored, const Outcome& outcome,
                   absl::Time now, PageUpdate& update);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PAGES_CONTENT_UPDATE_H_
