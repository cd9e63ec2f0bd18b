#ifndef PARALLAX_RUNTIME_BLOBS_S3_BODY_STORE_H_
#define PARALLAX_RUNTIME_BLOBS_S3_BODY_STORE_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "runtime/blobs/body_store.h"
#include "runtime/blobs/s3_bucket.h"

namespace parallax::runtime {

struct S3RetryPolicy {
  // Of a request that meets a network failure, a 408, a 429 or a 5xx.
  int tries = 4;
  // The pause triples with each try.
  absl::Duration first_pause = absl::Milliseconds(100);
  // Once a request has used up its tries, all fail at once for this long, and then one goes ahead
  // alone. Work that is queued behind a dead bucket is thus handed back before its lease runs out.
  absl::Duration cool_down = absl::Seconds(2);
};

// A body store in a bucket: the blob "a/b" is the zstd object "PREFIX/a/b". This sends nothing.
// Calls give UNAVAILABLE while the bucket cannot be reached, and INTERNAL when it refuses them.
std::unique_ptr<BodyStore> MakeS3BodyStore(S3Bucket bucket, S3RetryPolicy retries = {});

// Lists, writes, reads and deletes in a store, so that a wrong setting shows at start-up.
// FAILED_PRECONDITION if it refuses.
absl::Status ProbeBodyStore(BodyStore& bodies);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_S3_BODY_STORE_H_
