#ifndef PARALLAX_RUNTIME_BLOBS_BODY_KEY_H_
#define PARALLAX_RUNTIME_BLOBS_BODY_KEY_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace parallax::runtime {

// What every body store accepts: a path none of whose parts is empty, or starts with "." or "@".
absl::Status CheckBodyKey(absl::string_view key);

// The same, followed by a slash.
absl::Status CheckBodyFolder(absl::string_view folder);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_BODY_KEY_H_
