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
  if (body_) return true;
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
  ignores_body_ = redirects || max_body_bytes_ == 0;
  body_.emplace(HeaderList(headers, "content-encoding"),
                redirects ? std::min(max_body_bytes_, kMaxRedirectBodyBytes) : max_body_bytes_);
  if (size_t length = 0; absl::SimpleAtoi(HeaderValue(headers, "content-length"), &length)) {
    body_->Expect(length);
  }
}

bool ResponseReader::ReadBody(absl::string_view bytes) {
  if (!body_) return false;
  response_.set_transfer_bytes(response_.transfer_bytes() + bytes.size());
  if (max_body_bytes_ > 0 && body_->Write(bytes)) return true;
  stopped_by_us_ = true;
  return false;
}

internal::HttpResponse ResponseReader::Finish(const std::optional<runtime::FetchError>& error) && {
  if (header_bytes_ > kMaxHeaderBytes)
    return FailedResponse({v1::FETCH_ERROR_KIND_PROTOCOL, "headers exceed 256 KiB"});
  if (!body_ && error) return FailedResponse(*error);
  if (!body_) return FailedResponse({v1::FETCH_ERROR_KIND_PROTOCOL, "the headers were cut off"});
  BodyDecoder::Body body = std::move(*body_).Finish();
  if (!ignores_body_) {
    if (body.corrupt)
      return FailedResponse({v1::FETCH_ERROR_KIND_PROTOCOL, "the compressed body is corrupt"});
    if (error && !stopped_by_us_) return FailedResponse(*error);
  }
  response_.set_body(std::move(body.bytes));
  response_.set_truncated(body.truncated);
  return std::move(response_);
}

internal::HttpResponse FailedResponse(const runtime::FetchError& error) {
  internal::HttpResponse response;
  runtime::SetFetchError(error, response);
  return response;
}

}  // namespace parallax::fetcher
