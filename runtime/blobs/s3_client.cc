#include "runtime/blobs/s3_client.h"

#include <curl/curl.h>

#include <array>
#include <cstddef>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/ids.h"

namespace parallax::runtime {
namespace {

constexpr long kConnectSeconds = 5;
constexpr long kSilenceSeconds = 15;
constexpr size_t kMaxReplyBytes = size_t{1} << 30;

// libcurl signs a URL as it is written, so that has to be the canonical form.
std::string UriEncode(absl::string_view text, absl::string_view also_plain) {
  std::string encoded;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || absl::StrContains("-._~", c) ||
        absl::StrContains(also_plain, c)) {
      encoded += c;
    } else {
      absl::StrAppendFormat(&encoded, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

std::string UrlOf(const S3Bucket& bucket, const S3Request& request) {
  std::string url = bucket.url + UriEncode(request.key, "/");
  const char* separator = "?";
  for (const auto& [name, value] : request.query) {
    absl::StrAppend(&url, std::exchange(separator, "&"), name, "=", UriEncode(value, ""));
  }
  return url;
}

using CurlHeaders = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

CurlHeaders HeadersOf(const S3Bucket& bucket, const S3Request& request) {
  CurlHeaders headers(nullptr, curl_slist_free_all);
  const auto add = [&](const std::string& line) {
    headers.reset(curl_slist_append(headers.release(), line.c_str()));
  };
  add("x-amz-content-sha256: " + base::Sha256Hex(request.body.value_or("")));
  if (request.body) add("content-type: application/zstd");
  if (!bucket.session_token.empty()) add("x-amz-security-token: " + bucket.session_token);
  return headers;
}

size_t AppendReply(char* data, size_t /*one*/, size_t size, void* body) {
  auto& text = *static_cast<std::string*>(body);
  if (text.size() + size > kMaxReplyBytes) return 0;
  text.append(data, size);
  return size;
}

}  // namespace

class S3Client::Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { curl_easy_cleanup(handle_); }

  absl::StatusOr<S3Reply> Send(const S3Bucket& bucket, const S3Request& request) {
    if (handle_ == nullptr) return absl::UnavailableError("libcurl did not start");
    S3Reply reply;
    const CurlHeaders headers = HeadersOf(bucket, request);
    Prepare(bucket);
    Set(CURLOPT_URL, UrlOf(bucket, request).c_str());
    Set(CURLOPT_CUSTOMREQUEST, request.method);
    Set(CURLOPT_HTTPHEADER, headers.get());
    Set(CURLOPT_WRITEDATA, &reply.body);
    if (request.body) {
      Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
      Set(CURLOPT_POSTFIELDS, request.body->data());  // NOLINT(bugprone-suspicious-stringview-*)
    }
    if (const CURLcode result = curl_easy_perform(handle_); result != CURLE_OK) {
      return absl::UnavailableError(error_[0] != '\0' ? error_.data() : curl_easy_strerror(result));
    }
    curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &reply.status);
    if (curl_header* region = nullptr; curl_easy_header(handle_, "x-amz-bucket-region", 0,
                                                        CURLH_HEADER, -1, &region) == CURLHE_OK) {
      reply.region = region->value;
    }
    return reply;
  }

 private:
  template <typename Value>
  void Set(CURLoption option, Value value) {
    curl_easy_setopt(handle_, option, value);
  }

  // A reset keeps the open connection and the caches.
  void Prepare(const S3Bucket& bucket) {
    curl_easy_reset(handle_);
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_ERRORBUFFER, error_.data());
    Set(CURLOPT_WRITEFUNCTION, &AppendReply);
    Set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
    Set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    Set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    Set(CURLOPT_LOW_SPEED_TIME, kSilenceSeconds);
    Set(CURLOPT_AWS_SIGV4, absl::StrCat("aws:amz:", bucket.region, ":s3").c_str());
    Set(CURLOPT_USERNAME, bucket.access_key.c_str());
    Set(CURLOPT_PASSWORD, bucket.secret_key.c_str());
    if (!bucket.ca_file.empty()) Set(CURLOPT_CAINFO, bucket.ca_file.c_str());
  }

  CURL* const handle_ = curl_easy_init();
  std::array<char, CURL_ERROR_SIZE> error_{};
};

S3Client::S3Client(S3Bucket bucket) : bucket_(std::move(bucket)) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
}

S3Client::~S3Client() {
  idle_.clear();
  curl_global_cleanup();
}

absl::StatusOr<S3Reply> S3Client::Send(const S3Request& request) {
  std::unique_ptr<Connection> connection = Borrow();
  absl::StatusOr<S3Reply> reply = connection->Send(bucket_, request);
  const absl::MutexLock lock(&mutex_);
  idle_.push_back(std::move(connection));
  return reply;
}

std::unique_ptr<S3Client::Connection> S3Client::Borrow() {
  const absl::MutexLock lock(&mutex_);
  if (idle_.empty()) return std::make_unique<Connection>();
  std::unique_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

}  // namespace parallax::runtime
