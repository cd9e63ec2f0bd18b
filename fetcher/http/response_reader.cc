#include "fetcher/http/response_reader.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/text/utf8.h"
#include "fetcher/http/headers.h"

namespace parallax::fetcher {
namespace {

constexpr size_t kMaxHeaderBytes = size_t{256} << 10;
// A redirect's body is read only so that its connection can be used again.
constexpr size_t kMaxRedirectBodyBytes = size_t{64} << 10;

}  // namespace

bool ResponseReader::ReadHeaderLine(absl::string_view line) {
  if (in_body_) return true;
  header_bytes_ += line.size();
  if (header_bytes_ > kMaxHeaderBytes) return false;

  const bool folded = absl::StartsWith(line, " ") || absl::StartsWith(line, "\t");
  line = absl::StripAsciiWhitespace(line);
  Headers& headers = *response_.mutable_headers();
  if (response_.status_code() == 0) {
    ReadStatusLine(line);
  } else if (folded) {
    if (!headers.empty()) absl::StrAppend(headers.rbegin()->mutable_value(), " ", line);
  } else if (line.empty() && response_.status_code() < 200) {
    response_.Clear();
  } else if (line.empty()) {
    StartBody();
  } else if (const size_t colon = line.find(':'); colon != absl::string_view::npos) {
    std::string name = base::RepairUtf8(absl::StripAsciiWhitespace(line.substr(0, colon)));
    absl::AsciiStrToLower(&name);
    AddHeader(headers, name, absl::StripAsciiWhitespace(line.substr(colon + 1)));
  }
  return true;
}

void ResponseReader::ReadStatusLine(absl::string_view line) {
  const size_t space = std::min(line.find(' '), line.size());
  int status = 0;
  if (!absl::SimpleAtoi(absl::StripAsciiWhitespace(line.substr(space)).substr(0, 3), &status)) {
    return;
  }
  response_.set_status_code(status);
  response_.set_http_version(base::RepairUtf8(line.substr(0, space)));
}

void ResponseReader::StartBody() {
  const Headers& headers = response_.headers();
  const bool redirects =
      IsRedirect(response_.status_code()) && !HeaderValue(headers, "location").empty();
  in_body_ = true;
  if (redirects || max_body_bytes_ == 0) return;
  body_ = std::make_shared<Download>(budget_, headers, purpose_, max_body_bytes_);
}

bool ResponseReader::ReadBody(absl::string_view bytes) {
  if (!in_body_) return false;
  response_.set_transfer_bytes(response_.transfer_bytes() + bytes.size());
  if (body_ != nullptr) return body_->Write(bytes);
  return response_.transfer_bytes() <= std::min(max_body_bytes_, kMaxRedirectBodyBytes);
}

std::optional<internal::HttpResponse> ResponseReader::TakeProgress() {
  if (body_ == nullptr || taken_transfer_bytes_ == response_.transfer_bytes()) return std::nullopt;
  taken_transfer_bytes_ = response_.transfer_bytes();
  std::string bytes = body_->SoFar();
  bytes.erase(0, taken_bytes_);
  taken_bytes_ += bytes.size();
  internal::HttpResponse part = response_;
  part.set_body(std::move(bytes));
  return part;
}

ReceivedResponse ResponseReader::Finish(const std::optional<runtime::FetchError>& error) && {
  if (header_bytes_ > kMaxHeaderBytes)
    return {FailedResponse({v1::FETCH_ERROR_KIND_PROTOCOL, "headers exceed 256 KiB"})};
  if (!in_body_) {
    return {FailedResponse(error.value_or(
        runtime::FetchError{v1::FETCH_ERROR_KIND_PROTOCOL, "the headers were cut off"}))};
  }
  if (body_ == nullptr) return {std::move(response_)};
  if (error) {
    const bool timed_out = error->kind == v1::FETCH_ERROR_KIND_TIMEOUT;
    if (!(timed_out ? body_->CutAtTimeout() : body_->CutIfOverLimit()))
      return {FailedResponse(*error)};
  }
  if (purpose_ != BodyPurpose::kResource) return {std::move(response_), std::move(body_)};
  if (const absl::Status read = body_->DecodeInto(response_); !read.ok()) {
    return {FailedResponse({v1::FETCH_ERROR_KIND_INTERNAL, std::string(read.message())})};
  }
  return {std::move(response_)};
}

internal::HttpResponse FailedResponse(const runtime::FetchError& error) {
  internal::HttpResponse response;
  runtime::SetFetchError(error, response);
  return response;
}

}  // namespace parallax::fetcher
