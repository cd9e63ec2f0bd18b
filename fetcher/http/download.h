#ifndef PARALLAX_FETCHER_HTTP_DOWNLOAD_H_
#define PARALLAX_FETCHER_HTTP_DOWNLOAD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "fetcher/http/body_decoder.h"
#include "fetcher/http/headers.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/blobs/body_budget.h"
#include "runtime/blobs/spool.h"

namespace parallax::fetcher {

// What a body is wanted for.
enum class BodyPurpose : uint8_t {
  // robots.txt, llms.txt or a render's request.
  kResource,
  kSitemap,
  // It is dropped if it is not text, and is over 1 MiB or slow.
  kPage,
  // A page that may turn out to be a sitemap, gzipped or not.
  kSeed,
  // A stylesheet, which is read whole.
  kStylesheet,
  // Any other file that a page names, of which only the start and the size matter.
  kSample,
};

// One response's body as it was sent. It waits in a spool, and is decoded only when it is used, so
// a transfer needs little memory however large or slow it is.
class Download {
 public:
  // `max_bytes` limits the decoded body.
  Download(runtime::BodyBudget& budget, const Headers& headers, BodyPurpose purpose,
           size_t max_bytes);

  // False when no more is wanted.
  bool Write(absl::string_view bytes);

  // Gives up the rest of a slow or broken transfer if it is not wanted, and says whether it did.
  bool CutIfSlow();
  bool CutIfOverLimit();
  // Drops a long download or an endless stream of text that is no web page.
  bool CutAtTimeout();

  // The transfer was given up before its end.
  bool was_cut() const { return cut_; }
  internal::BodyLength length() const { return LengthOf(cut_); }

  // The first bytes of the decoded body.
  std::string Start(size_t bytes) const;
  // As much as can be decoded of a body that is still arriving. Later calls only add to it.
  std::string SoFar() const;

  // Sets the response's body, its length and whether it was cut, or else its fetch error. A status
  // means that the spool has failed.
  absl::Status DecodeInto(internal::HttpResponse& response) const;
  // The same, having waited for the budget, which must be held as long as the body is.
  absl::StatusOr<runtime::BodyBudget::Reservation> DecodeWithinBudget(
      runtime::BodyBudget& budget, internal::HttpResponse& response) const;

 private:
  // Whether this is a page that is not HTML, XML, text or PDF.
  bool IsBinaryPage() const;
  // Whether this is a sample whose start has come, and whose size is declared.
  bool IsSampled() const;
  internal::BodyLength LengthOf(bool truncated) const;
  size_t MaxDecodedBytes() const;
  absl::StatusOr<BodyDecoder::Body> Decode(size_t max_bytes) const;
  void Fill(BodyDecoder::Body body, internal::HttpResponse& response) const;

  const std::string content_type_;
  const std::string content_encoding_;
  const BodyPurpose purpose_;
  const size_t max_bytes_;
  std::optional<uint64_t> content_length_;
  runtime::Spool sent_;
  bool cut_ = false;
  bool timed_out_ = false;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_DOWNLOAD_H_
