#ifndef PARALLAX_SERVER_STORED_SECRET_H_
#define PARALLAX_SERVER_STORED_SECRET_H_

#include <string>

#include "absl/status/statusor.h"
#include "runtime/blobs/body_store.h"
#include "runtime/rpc/secret.h"

namespace parallax::server {

// Secrets for servers that were given none. Each is made the first time that it is asked for.

// Kept in a file that only its owner may read. One process at a time may ask.
absl::StatusOr<runtime::Secret> SecretInFile(const std::string& path);

// Kept in the body store. Processes that ask at the same moment get the same one.
absl::StatusOr<runtime::Secret> SecretInBodyStore(runtime::BodyStore& bodies);

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_STORED_SECRET_H_
