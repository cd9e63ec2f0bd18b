#ifndef PARALLAX_RUNTIME_BLOBS_PACKING_BODY_STORE_H_
#define PARALLAX_RUNTIME_BLOBS_PACKING_BODY_STORE_H_

#include <memory>

#include "runtime/blobs/body_store.h"

namespace parallax::runtime {

// Makes `PutTogether` write one blob, a pack, into the site's `PackFolderOf`, and makes `Get` find
// a body there or by itself. What a pack holds already is not written again.
std::unique_ptr<BodyStore> WithPacks(std::unique_ptr<BodyStore> store);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_PACKING_BODY_STORE_H_
