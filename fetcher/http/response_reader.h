#ifndef PARALLAX_FETCHER_HTTP_RESPONSE_READER_H_
#define PARALLAX_FETCHER_HTTP_RESPONSE_READER_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "fetcher/http/body_decoder.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/facts/fetch_error.h"

namespace parallax::fetcher {

// Builds a response from header lines and body bytes as they arrive. Interim (1xx) responses and
// trailers are passed over.
class ResponseReader {
 public:
  // With a `max_body_bytes` of 0, no body is wanted.
  explicit ResponseReader(size_t max_body_bytes) : max_body_bytes_(max_body_bytes) {}

  // Each returns false to stop the transfer.
  bool ReadHeaderLine(absl::string_view line);
  bool ReadBody(absl::string_view bytes);

  // `error` is the fetch error that ended the transfer, if any. It is ignored if all that was
  // wanted had arrived.
  internal::HttpResponse Finish(const std::optional<runtime::FetchError>& error) &&;

 private:
  void ReadStatusLine(absl::string_view line);
  void StartBody();

  const size_t max_body_bytes_;
  internal::HttpResponse response_;
  size_t header_bytes_ = 0;
  // Set once the final response's headers have ended.
  std::optional<BodyDecoder> body_;
  // The body does not matter, so neither does an error while it is read.
  bool ignores_body_ = false;
  bool stopped_by_us_ = false;
};

// A response that is only a fetch error.
internal::HttpResponse FailedResponse(const runtime::FetchError& error);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_RESPONSE_READER_H_
