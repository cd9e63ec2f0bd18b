#ifndef PARALLAX_RUNTIME_FACTS_RESPONSE_DIGEST_H_
#define PARALLAX_RUNTIME_FACTS_RESPONSE_DIGEST_H_

#include <string>

#include "parallax/internal/fetch.pb.h"

namespace parallax::runtime {

// A digest of the answer to a render's request: its outcome, its bytes, and the headers that decide
// what a browser does with them.
std::string ResponseDigest(const internal::ResourceResponse& answer);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_RESPONSE_DIGEST_H_
