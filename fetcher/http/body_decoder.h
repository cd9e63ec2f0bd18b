#ifndef PARALLAX_FETCHER_HTTP_BODY_DECODER_H_
#define PARALLAX_FETCHER_HTTP_BODY_DECODER_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "fetcher/http/codec.h"

namespace parallax::fetcher {

// Collects a body piece by piece, undoing its Content-Encoding and stopping at a limit.
// A coding that is unknown, or that the bytes are not in from the start, is ignored.
class BodyDecoder {
 public:
  struct Body {
    std::string bytes;
    // It went past the limit, or its compressed stream stopped short.
    bool truncated = false;
    // Its compressed stream broke part of the way in.
    bool corrupt = false;
  };

  BodyDecoder(absl::string_view content_encoding, size_t max_bytes);

  // Makes room for a body of about this size.
  void Expect(size_t bytes);
  // False when no more is wanted.
  bool Write(absl::string_view bytes);
  // What has been decoded so far.
  const std::string& bytes() const { return body_.bytes; }
  Body Finish() &&;

 private:
  struct Layer {
    std::string coding;
    std::unique_ptr<Codec> codec;
    // All the input, for as long as it may turn out not to be in this coding.
    std::string held;
    size_t produced = 0;
    bool confirmed = false;
    bool complete = false;
    bool bypassed = false;
    // What follows a whole stream and is no further stream is dropped.
    bool in_trailing_junk = false;
  };

  // Feeds the layer at `depth`; past the last one is the body.
  void Push(size_t depth, absl::string_view bytes);
  void Decode(size_t depth, absl::string_view bytes);
  void Bypass(size_t depth);
  bool stopped() const { return body_.truncated || body_.corrupt; }

  const size_t max_bytes_;
  // The outermost first.
  std::vector<Layer> layers_;
  Body body_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_BODY_DECODER_H_
