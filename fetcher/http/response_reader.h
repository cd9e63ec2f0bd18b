#ifndef PARALLAX_FETCHER_HTTP_RESPONSE_READER_H_
#define PARALLAX_FETCHER_HTTP_RESPONSE_READER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "fetcher/http/download.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/blobs/body_budget.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::fetcher {

struct ReceivedResponse {
  internal::HttpResponse response;
  // The body of a page or a sitemap, still to be decoded. A resource's is in `response`.
  std::shared_ptr<const Download> download;
};

// Builds a response from header lines and body bytes as they arrive. Interim (1xx) responses and
// trailers are passed over.
class ResponseReader {
 public:
  // With a `max_body_bytes` of 0, no body is wanted.
  ResponseReader(runtime::BodyBudget& budget, BodyPurpose purpose, size_t max_body_bytes)
      : budget_(budget), purpose_(purpose), max_body_bytes_(max_body_bytes) {}

  // Each returns false to stop the transfer.
  bool ReadHeaderLine(absl::string_view line);
  bool ReadBody(absl::string_view bytes);

  // Whether the final response's headers have ended.
  bool in_body() const { return in_body_; }
  // Whether a body that is slow to arrive is not worth the wait, so that the transfer should stop.
  bool StopIfSlow() { return body_ == nullptr || body_->CutIfSlow(); }

  // The status and headers, with the bytes of the body that no earlier call gave. Empty before the
  // headers have ended, when nothing is new, and for a body that does not matter.
  std::optional<internal::HttpResponse> TakeProgress();
  size_t taken_bytes() const { return taken_bytes_; }

  // `error` is the fetch error that ended the transfer, if any. It is ignored if all that was
  // wanted had arrived.
  ReceivedResponse Finish(const std::optional<runtime::FetchError>& error) &&;

 private:
  void ReadStatusLine(absl::string_view line);
  void StartBody();

  runtime::BodyBudget& budget_;
  const BodyPurpose purpose_;
  const size_t max_body_bytes_;
  internal::HttpResponse response_;
  size_t header_bytes_ = 0;
  bool in_body_ = false;
  // Null if the body does not matter. Then neither does an error while it is read.
  std::shared_ptr<Download> body_;
  // What `TakeProgress` has given of the body, and how much had been transferred by then.
  size_t taken_bytes_ = 0;
  std::optional<uint64_t> taken_transfer_bytes_;
};

// A response that is only a fetch error.
internal::HttpResponse FailedResponse(const runtime::FetchError& error);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_RESPONSE_READER_H_
