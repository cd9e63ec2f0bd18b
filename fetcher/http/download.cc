#include "fetcher/http/download.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "runtime/facts/fetch_error.h"
#include "web/http/media_type.h"

namespace parallax::fetcher {
namespace {

constexpr size_t kMaxBinaryBytes = size_t{1} << 20;
constexpr size_t kSniffedBytes = size_t{4} << 10;
// An encoded body's size is unknown until it is decoded. Nearly all fit in the first try.
constexpr size_t kFirstTryBytes = size_t{1} << 20;
constexpr size_t kGrowthPerTry = 16;
constexpr size_t kUsualCompression = 8;
// A file up to this size is read to its end, which costs less than a new connection.
constexpr size_t kSmallFileBytes = size_t{64} << 10;

bool StartsLikeSitemap(absl::string_view start) {
  // The decoder passes over a layer that is not there.
  BodyDecoder unzipped("gzip, gzip", kSniffedBytes);
  unzipped.Write(start);
  const std::string bytes = std::move(unzipped).Finish().bytes;
  const absl::string_view text =
      absl::StripLeadingAsciiWhitespace(absl::StripPrefix(bytes, "\uFEFF"));
  return absl::StartsWith(text, "<") || absl::StartsWith(text, "http");
}

void TurnIntoError(const runtime::FetchError& error, internal::HttpResponse& response) {
  response.clear_status_code();
  response.clear_headers();
  response.clear_http_version();
  response.clear_bot_challenge();
  runtime::SetFetchError(error, response);
}

}  // namespace

Download::Download(runtime::BodyBudget& budget, const Headers& headers, BodyPurpose purpose,
                   size_t max_bytes)
    : content_type_(HeaderList(headers, "content-type")),
      content_encoding_(HeaderList(headers, "content-encoding")),
      purpose_(purpose),
      max_bytes_(max_bytes),
      sent_(budget) {
  if (uint64_t length = 0; absl::SimpleAtoi(HeaderValue(headers, "content-length"), &length)) {
    content_length_ = length;
  }
}

bool Download::Write(absl::string_view bytes) {
  const size_t before = sent_.size();
  sent_.Append(bytes);
  const auto passed = [&](size_t limit) {
    // A coding makes what it cannot compress a little larger.
    if (!content_encoding_.empty()) limit += limit / 64 + 64;
    return before <= limit && sent_.size() > limit;
  };
  cut_ |= passed(max_bytes_) || (passed(kMaxBinaryBytes) && IsBinaryPage()) || IsSampled() ||
          !sent_.status().ok();
  return !cut_;
}

bool Download::CutIfSlow() {
  cut_ |= IsBinaryPage() || (purpose_ == BodyPurpose::kSample && sent_.size() > 0);
  return CutIfOverLimit();
}

bool Download::CutIfOverLimit() {
  if (cut_ || content_encoding_.empty()) return cut_;
  const size_t limit = MaxDecodedBytes();
  const absl::StatusOr<BodyDecoder::Body> body = Decode(limit);
  cut_ = !body.ok() || (body->truncated && body->bytes.size() == limit);
  return cut_;
}

bool Download::CutAtTimeout() {
  if (CutIfSlow()) return true;
  const bool may_be_html =
      web::MediaTypeOf(content_type_).empty() || web::IsHtml(content_type_, Start(kSniffedBytes));
  timed_out_ = purpose_ == BodyPurpose::kPage && sent_.size() > 0 && !may_be_html;
  cut_ = timed_out_;
  return cut_;
}

std::string Download::Start(size_t bytes) const {
  return Decode(bytes).value_or(BodyDecoder::Body()).bytes;
}

std::string Download::SoFar() const {
  BodyDecoder decoder(content_encoding_, max_bytes_);
  // A spool that has failed ends the transfer.
  sent_.Read([&](absl::string_view piece) { return decoder.Write(piece); }).IgnoreError();
  return decoder.bytes();
}

absl::Status Download::DecodeInto(internal::HttpResponse& response) const {
  ASSIGN_OR_RETURN(BodyDecoder::Body body, Decode(MaxDecodedBytes()));
  Fill(std::move(body), response);
  return absl::OkStatus();
}

absl::StatusOr<runtime::BodyBudget::Reservation> Download::DecodeWithinBudget(
    runtime::BodyBudget& budget, internal::HttpResponse& response) const {
  const size_t limit = MaxDecodedBytes();
  size_t bytes = content_encoding_.empty() ? sent_.size() : std::max(sent_.size(), kFirstTryBytes);
  for (;; bytes *= kGrowthPerTry) {
    bytes = std::clamp<size_t>(bytes, 1, limit);
    runtime::BodyBudget::Reservation room = budget.ReserveForWork(bytes);
    ASSIGN_OR_RETURN(BodyDecoder::Body body, Decode(bytes));
    if (body.truncated && bytes < limit) continue;
    Fill(std::move(body), response);
    return room;
  }
}

bool Download::IsBinaryPage() const {
  if (purpose_ != BodyPurpose::kPage && purpose_ != BodyPurpose::kSeed) return false;
  if (web::IsTextType(content_type_)) return false;
  const std::string start = Start(kSniffedBytes);
  if (purpose_ == BodyPurpose::kSeed && StartsLikeSitemap(start)) return false;
  return !web::IsSniffedAsText(content_type_, start);
}

bool Download::IsSampled() const {
  return purpose_ == BodyPurpose::kSample && content_length_ > kSmallFileBytes &&
         sent_.size() >= kSniffedBytes;
}

internal::BodyLength Download::LengthOf(bool truncated) const {
  internal::BodyLength length;
  length.set_bytes(truncated ? content_length_.value_or(sent_.size()) : sent_.size());
  length.set_is_lower_bound(cut_ && !content_length_);
  return length;
}

size_t Download::MaxDecodedBytes() const {
  return IsBinaryPage() ? std::min(max_bytes_, kMaxBinaryBytes) : max_bytes_;
}

absl::StatusOr<BodyDecoder::Body> Download::Decode(size_t max_bytes) const {
  BodyDecoder decoder(content_encoding_, max_bytes);
  decoder.Expect(sent_.size() * (content_encoding_.empty() ? 1 : kUsualCompression));
  RETURN_IF_ERROR(sent_.Read([&](absl::string_view piece) { return decoder.Write(piece); }));
  return std::move(decoder).Finish();
}

void Download::Fill(BodyDecoder::Body body, internal::HttpResponse& response) const {
  if (body.corrupt) {
    return TurnIntoError({v1::FETCH_ERROR_KIND_PROTOCOL, "the compressed body is corrupt"},
                         response);
  }
  response.set_truncated(response.truncated() || cut_ || body.truncated);
  *response.mutable_length() = LengthOf(response.truncated());
  response.set_body_dropped(timed_out_ || (response.truncated() && IsBinaryPage()));
  if (!response.body_dropped()) response.set_body(std::move(body.bytes));
}

}  // namespace parallax::fetcher
