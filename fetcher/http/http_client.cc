#include "fetcher/http/http_client.h"

#include <curl/curl.h>
#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "fetcher/http/certificate_watch.h"
#include "fetcher/http/http3_offers.h"
#include "runtime/facts/fetch_error.h"
#include "web/http/http_token.h"

namespace parallax::fetcher {
namespace {

constexpr long kMaxIdleConnections = 256;
constexpr long kReceiveBufferBytes = 64L << 10;
// A body that is still arriving after this long is slow.
constexpr absl::Duration kSlowBody = absl::Seconds(2);
// Most responses end sooner, and so report no progress. Each report decodes the body anew, so the
// interval grows by as much for each so many bytes.
constexpr absl::Duration kProgressInterval = absl::Milliseconds(100);
constexpr size_t kBytesPerProgressInterval = size_t{128} << 10;

// What a host whose UDP is blocked costs, once.
constexpr absl::Duration kHttp3Handshake = absl::Milliseconds(500);

// What a transfer speaks. By default it is HTTP/2 if the server agrees, and else HTTP/1.1.
struct Protocol {
  long version = CURL_HTTP_VERSION_2TLS;
  // For HTTP/3.
  std::optional<uint16_t> udp_port;
};

bool SpeaksHttp3() {
  static const int kFeatures = curl_version_info(CURLVERSION_NOW)->features;
  return (kFeatures & CURL_VERSION_HTTP3) != 0;
}

class StringList {
 public:
  StringList() = default;
  StringList(const StringList&) = delete;
  ~StringList() { curl_slist_free_all(list_); }

  void Add(const std::string& text) { list_ = curl_slist_append(list_, text.c_str()); }
  curl_slist* get() const { return list_; }

 private:
  curl_slist* list_ = nullptr;
};

bool IsSendable(const internal::Header& header) {
  return web::IsHttpToken(header.name()) &&
         header.value().find_first_of("\r\n\0", 0, 3) == std::string::npos;
}

v1::FetchErrorKind KindOf(CURLcode code) {
  switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
      return v1::FETCH_ERROR_KIND_DNS;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
    case CURLE_PROXY:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
      return v1::FETCH_ERROR_KIND_CONNECT;
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CIPHER:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_ISSUER_ERROR:
      return v1::FETCH_ERROR_KIND_TLS;
    case CURLE_OPERATION_TIMEDOUT:
      return v1::FETCH_ERROR_KIND_TIMEOUT;
    case CURLE_FAILED_INIT:
      return v1::FETCH_ERROR_KIND_INTERNAL;
    default:
      return v1::FETCH_ERROR_KIND_PROTOCOL;
  }
}

std::string ExtraAuthorities() {
  for (const char* name : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    const char* file = std::getenv(name);
    if (file != nullptr && *file != '\0') return file;
  }
  return "";
}

}  // namespace

struct HttpClient::Session {
  Session(EventLoop& loop, const AddressGuard& guard, runtime::BodyBudget& budget)
      : loop(loop), guard(guard), budget(budget) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    multi = curl_multi_init();
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, kMaxIdleConnections);
    tls_sessions = curl_share_init();
    curl_share_setopt(tls_sessions, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
  }
  Session(const Session&) = delete;
  ~Session() {
    curl_multi_cleanup(multi);
    curl_share_cleanup(tls_sessions);
    curl_global_cleanup();
  }

  // The clock of all time limits. It stands still while a body is spooled or decoded, since no
  // transfer can go on meanwhile and no site is to blame.
  absl::Time Now() const { return absl::Now() - time_in_bodies; }

  template <typename Work>
  auto WithClockStopped(const Work& work) {
    const absl::Time start = absl::Now();
    auto result = work();
    time_in_bodies += absl::Now() - start;
    return result;
  }

  EventLoop& loop;
  const AddressGuard& guard;
  runtime::BodyBudget& budget;
  absl::Duration time_in_bodies;
  const std::string authorities = ExtraAuthorities();
  Http3Offers http3_offers;
  CURLM* multi = nullptr;
  CURLSH* tls_sessions = nullptr;
};

// One easy handle, which is in the multi handle for as long as this lives.
class HttpClient::Transfer {
 public:
  Transfer(Session& session, const web::Url& url, const HttpRequest& request, const Route& route,
           const Protocol& protocol)
      : session_(session),
        url_(url),
        reader_(session.budget, request.purpose, request.max_body_bytes),
        timeout_(route.timeout),
        deadline_(session.Now() + route.timeout),
        changed_(session.loop) {
    Set(CURLOPT_URL, url.href().c_str());
    Set(CURLOPT_PATH_AS_IS, 1L);
    Set(CURLOPT_PROTOCOLS_STR, "http,https");
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_HTTP_VERSION, protocol.version);
    SetRoute(url, route, protocol.udp_port.value_or(url.port()));
    SetTrust();
    if (protocol.udp_port) {
      SetUdpPort(*protocol.udp_port);
    } else {
      WatchCertificate(request, route);
    }
    SetRequest(request);
    SetReceivers();
    if (curl_multi_add_handle(session_.multi, easy_) != CURLM_OK) result_ = CURLE_FAILED_INIT;
  }
  Transfer(const Transfer&) = delete;
  ~Transfer() {
    curl_multi_remove_handle(session_.multi, easy_);
    curl_easy_cleanup(easy_);
  }

  // As for a header that HTTP/2 forbids, such as Connection.
  bool failed_on_http2_headers() const { return failed_on_http2_headers_; }

  bool reported_progress() const { return reported_progress_; }

  void End(CURLcode result) {
    failed_on_http2_headers_ =
        (result == CURLE_HTTP2 || result == CURLE_HTTP2_STREAM) && !reader_.in_body();
    result_ = result;
    changed_.Notify();
  }

  Async<ReceivedResponse> Response(const HttpRequest& request) {
    absl::Time report_at =
        request.progressed ? session_.Now() + kProgressInterval : absl::InfiniteFuture();
    while (!result_) {
      const absl::Time now = session_.Now();
      if (now >= deadline_) co_return Finish(TimeoutError());
      if (now >= slow_at_) {
        if (session_.WithClockStopped([&] { return reader_.StopIfSlow(); })) {
          co_return Finish(std::nullopt);
        }
        slow_at_ = absl::InfiniteFuture();
      }
      if (now >= report_at) {
        if (auto part = reader_.TakeProgress()) {
          reported_progress_ = true;
          request.progressed(*std::move(part));
        }
        report_at =
            now + kProgressInterval * (1 + reader_.taken_bytes() / kBytesPerProgressInterval);
      }
      const absl::Time wake_at = std::min({deadline_, slow_at_, report_at});
      co_await changed_.Wait(absl::Now() + (wake_at - now));
    }
    co_return Finish(ErrorOf(*result_));
  }

 private:
  ReceivedResponse Finish(const std::optional<runtime::FetchError>& error) {
    ReceivedResponse received =
        session_.WithClockStopped([&] { return std::move(reader_).Finish(error); });
    if (std::optional<v1::Certificate> certificate = CertificateToReport()) {
      *received.response.mutable_certificate() = *std::move(certificate);
    }
    return received;
  }

  std::optional<v1::Certificate> CertificateToReport() const {
    if (result_ == CURLE_PEER_FAILED_VERIFICATION) return certificate_.Refused(url_);
    return wants_certificate_ && was_connected_ ? certificate_.Accepted(url_) : std::nullopt;
  }

  template <typename Value>
  void Set(CURLoption option, Value value) {
    curl_easy_setopt(easy_, option, value);
  }

  void SetRoute(const web::Url& url, const Route& route, int port) {
    const long timeout_ms = std::max<long>(1, absl::ToInt64Milliseconds(route.timeout));
    Set(CURLOPT_CONNECTTIMEOUT_MS, timeout_ms);
    // A look-up that libcurl has started, as of a proxy, must not be waited for.
    Set(CURLOPT_QUICK_EXIT, 1L);
    Set(CURLOPT_PROXY, route.proxy.c_str());
    Set(CURLOPT_NOPROXY, "");
    Set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    Set(CURLOPT_OPENSOCKETFUNCTION, &OnOpenSocket);
    Set(CURLOPT_OPENSOCKETDATA, this);
    Set(CURLOPT_PREREQFUNCTION, &OnConnected);
    Set(CURLOPT_PREREQDATA, this);
    direct_ = route.proxy.empty();
    if (!direct_ || web::IpAddress::Parse(url.host())) return;

    // The "+" lets the entry expire from libcurl's cache.
    std::string entry = absl::StrCat("+", url.host(), ":", port, ":");
    for (const web::IpAddress& address : route.addresses) {
      const std::string text = address.ToString();
      absl::StrAppend(&entry, absl::StrContains(text, ':') ? absl::StrCat("[", text, "]") : text,
                      ",");
    }
    entry.pop_back();
    addresses_.Add(entry);
    Set(CURLOPT_RESOLVE, addresses_.get());
  }

  void SetUdpPort(uint16_t port) {
    Set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(absl::ToInt64Milliseconds(kHttp3Handshake)));
    udp_port_.Add(absl::StrCat(":::", port));
    Set(CURLOPT_CONNECT_TO, udp_port_.get());
  }

  void SetTrust() {
    Set(CURLOPT_SHARE, session_.tls_sessions);
    if (session_.authorities.empty()) {
      // Given a folder as well, libcurl parses the whole bundle again for each connection.
      Set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    } else {
      Set(CURLOPT_CAINFO, session_.authorities.c_str());
      Set(CURLOPT_PROXY_CAINFO, session_.authorities.c_str());
    }
  }

  void WatchCertificate(const HttpRequest& request, const Route& route) {
    // The handshake with such a proxy could not be told from the one with the site.
    if (!url_.is_https() || absl::StartsWithIgnoreCase(route.proxy, "https:")) return;
    wants_certificate_ = request.wants_certificate;
    Set(CURLOPT_SSL_CTX_FUNCTION, &OnHandshake);
    Set(CURLOPT_SSL_CTX_DATA, this);
  }

  void NoteConnection() {
    was_connected_ = true;
    const curl_tlssessioninfo* tls = nullptr;
    if (wants_certificate_ && curl_easy_getinfo(easy_, CURLINFO_TLS_SSL_PTR, &tls) == CURLE_OK &&
        tls->backend == CURLSSLBACKEND_OPENSSL && tls->internals != nullptr) {
      certificate_.ReadConnection(tls->internals);
    }
  }

  void SetRequest(const HttpRequest& request) {
    for (const internal::Header& header : request.headers) {
      if (!IsSendable(header)) continue;
      headers_.Add(
          absl::StrCat(header.name(), header.value().empty() ? ";" : ": ", header.value()));
    }
    if (request.method == "HEAD") {
      Set(CURLOPT_NOBODY, 1L);
    } else if (request.method != "GET") {
      Set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
      if (!request.body.empty() || request.method == "POST" || request.method == "PUT") {
        Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
        Set(CURLOPT_POSTFIELDS, request.body.empty() ? "" : request.body.data());
        // A name without a value holds back libcurl's own header.
        headers_.Add("Expect:");
        if (HeaderValue(request.headers, "content-type").empty()) headers_.Add("Content-Type:");
      }
    }
    Set(CURLOPT_HTTPHEADER, headers_.get());
  }

  void SetReceivers() {
    Set(CURLOPT_PRIVATE, this);
    Set(CURLOPT_ERRORBUFFER, error_text_.data());
    Set(CURLOPT_BUFFERSIZE, kReceiveBufferBytes);
    Set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    Set(CURLOPT_HEADERFUNCTION, &OnBytes<&Transfer::ReadHeaderLine>);
    Set(CURLOPT_HEADERDATA, this);
    Set(CURLOPT_WRITEFUNCTION, &OnBytes<&Transfer::ReadBody>);
    Set(CURLOPT_WRITEDATA, this);
  }

  bool ReadHeaderLine(absl::string_view line) {
    const bool was_in_body = reader_.in_body();
    if (!reader_.ReadHeaderLine(line)) return false;
    if (!was_in_body && reader_.in_body()) {
      slow_at_ = session_.Now() + kSlowBody;
      changed_.Notify();
    }
    return true;
  }

  bool ReadBody(absl::string_view bytes) {
    return session_.WithClockStopped([&] { return reader_.ReadBody(bytes); });
  }

  template <bool (Transfer::*read)(absl::string_view)>
  static size_t OnBytes(char* data, size_t /*one*/, size_t size, void* self) {
    return (static_cast<Transfer*>(self)->*read)({data, size}) ? size : CURL_WRITEFUNC_ERROR;
  }

  static curl_socket_t OnOpenSocket(void* self, curlsocktype /*purpose*/, curl_sockaddr* peer) {
    std::array<char, NI_MAXHOST> text = {};
    getnameinfo(&peer->addr, peer->addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    if (!static_cast<Transfer*>(self)->MayReach(text.data())) return CURL_SOCKET_BAD;
    return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
  }

  static CURLcode OnHandshake(CURL* /*easy*/, void* ssl_context, void* self) {
    static_cast<Transfer*>(self)->certificate_.WatchHandshake(ssl_context);
    return CURLE_OK;
  }

  static int OnConnected(void* self, char* peer, char* /*local*/, int /*peer_port*/,
                         int /*local_port*/) {
    static_cast<Transfer*>(self)->NoteConnection();
    return static_cast<Transfer*>(self)->MayReach(peer) ? CURL_PREREQFUNC_OK
                                                        : CURL_PREREQFUNC_ABORT;
  }

  bool MayReach(absl::string_view peer) {
    if (!direct_) return true;
    const std::optional<web::IpAddress> address = web::IpAddress::Parse(peer);
    if (address && session_.guard.Allows(*address)) return true;
    refused_ = address;
    return false;
  }

  runtime::FetchError TimeoutError() const {
    return {v1::FETCH_ERROR_KIND_TIMEOUT,
            absl::StrCat(reader_.in_body() ? "the response did not end" : "no answer", " within ",
                         absl::FormatDuration(timeout_))};
  }

  std::optional<runtime::FetchError> ErrorOf(CURLcode code) const {
    if (code == CURLE_OK) return std::nullopt;
    if (refused_) return BlockedAddressError(*refused_);
    const char* detail = error_text_[0] != '\0' ? error_text_.data() : curl_easy_strerror(code);
    runtime::FetchError error = {KindOf(code), std::string(absl::StripAsciiWhitespace(detail))};
    if (const auto certificate = CertificateToReport();
        certificate && certificate->fault() == v1::CERTIFICATE_FAULT_CHAIN_INCOMPLETE) {
      error.message += "; the server's certificate chain is incomplete, or its issuer is private";
    }
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
      error.message += "; CURL_CA_BUNDLE can name a file of certificates to trust";
    }
    return error;
  }

  Session& session_;
  const web::Url& url_;
  CertificateWatch certificate_;
  bool wants_certificate_ = false;
  bool was_connected_ = false;
  bool reported_progress_ = false;
  bool failed_on_http2_headers_ = false;
  CURL* const easy_ = curl_easy_init();
  StringList headers_;
  StringList addresses_;
  StringList udp_port_;
  ResponseReader reader_;
  const absl::Duration timeout_;
  const absl::Time deadline_;
  absl::Time slow_at_ = absl::InfiniteFuture();
  std::array<char, CURL_ERROR_SIZE> error_text_ = {};
  bool direct_ = true;
  std::optional<web::IpAddress> refused_;
  std::optional<CURLcode> result_;
  Signal changed_;
};

HttpClient::HttpClient(EventLoop& loop, const AddressGuard& guard, runtime::BodyBudget& budget)
    : session_(std::make_unique<Session>(loop, guard, budget)) {}

HttpClient::~HttpClient() = default;

Async<ReceivedResponse> HttpClient::Send(const web::Url& url, const HttpRequest& request,
                                         const Route& route) {
  if (!web::IsHttpToken(request.method))
    co_return ReceivedResponse{
        FailedResponse({v1::FETCH_ERROR_KIND_PROTOCOL, "the method is not valid"})};
  const bool may_repeat = request.method == "GET" || request.method == "HEAD";
  if (may_repeat && route.proxy.empty() && !request.wants_certificate) {
    if (std::optional<ReceivedResponse> received = co_await SendByHttp3(url, request, route))
      co_return *std::move(received);
  }
  {
    Transfer transfer(*session_, url, request, route, {});
    ReceivedResponse received = co_await transfer.Response(request);
    if (url.is_https() && SpeaksHttp3())
      session_->http3_offers.Note(url, HeaderValue(received.response.headers(), "alt-svc"),
                                  absl::Now());
    if (!transfer.failed_on_http2_headers() || !may_repeat) co_return received;
  }
  Transfer again(*session_, url, request, route, {.version = CURL_HTTP_VERSION_1_1});
  co_return co_await again.Response(request);
}

Async<std::optional<ReceivedResponse>> HttpClient::SendByHttp3(const web::Url& url,
                                                               const HttpRequest& request,
                                                               const Route& route) {
  Http3Offers& offers = session_->http3_offers;
  const std::optional<uint16_t> port = offers.Take(url, absl::Now());
  if (!port) co_return std::nullopt;
  Transfer transfer(*session_, url, request, route, {CURL_HTTP_VERSION_3ONLY, port});
  ReceivedResponse received = co_await transfer.Response(request);
  offers.NoteOutcome(url, /*worked=*/!received.response.has_fetch_error(), absl::Now());
  // A fault may be HTTP/3's own. But a page that was shown part of a response cannot get another.
  if (received.response.has_fetch_error() && !transfer.reported_progress()) co_return std::nullopt;
  offers.Note(url, HeaderValue(received.response.headers(), "alt-svc"), absl::Now());
  co_return received;
}

void HttpClient::Poll(int wake_fd, absl::Duration timeout) {
  CURLM* multi = session_->multi;
  curl_waitfd wake = {.fd = wake_fd, .events = CURL_WAIT_POLLIN};
  timeout = absl::Ceil(std::min(timeout, absl::Minutes(1)), absl::Milliseconds(1));
  curl_multi_poll(multi, &wake, 1, static_cast<int>(absl::ToInt64Milliseconds(timeout)), nullptr);
  int count = 0;
  curl_multi_perform(multi, &count);
  while (const CURLMsg* message = curl_multi_info_read(multi, &count)) {
    void* transfer = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
    static_cast<Transfer*>(transfer)->End(message->data.result);
  }
}

}  // namespace parallax::fetcher
