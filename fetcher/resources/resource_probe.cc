#include "fetcher/resources/resource_probe.h"

#include <cstddef>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"
#include "fetcher/http/headers.h"
#include "web/http/media_type.h"
#include "web/markup/css_resources.h"
#include "web/url/origin_mapping.h"
#include "web/url/userinfo.h"

namespace parallax::fetcher {
namespace {

constexpr size_t kMaxStylesheetBytes = size_t{4} << 20;
// A file that declares no size is counted this far.
constexpr size_t kMaxCountedBytes = size_t{1} << 20;
constexpr size_t kSniffedBytes = size_t{4} << 10;
constexpr size_t kMaxHeaderBytes = 1024;

constexpr absl::string_view kKeptHeaders[] = {"cache-control", "content-encoding", "etag",
                                              "expires", "last-modified"};

// As a browser asks, since an image service chooses the format and so the size by it.
absl::string_view AcceptOf(v1::ResourceKind kind) {
  if (kind == v1::RESOURCE_KIND_IMAGE || kind == v1::RESOURCE_KIND_ICON) {
    return "image/avif,image/webp,image/svg+xml,image/*,*/*;q=0.8";
  }
  return kind == v1::RESOURCE_KIND_STYLESHEET ? "text/css,*/*;q=0.1" : "*/*";
}

bool IsRasterImage(absl::string_view start) {
  constexpr absl::string_view kIcon("\0\0\1\0", 4);
  constexpr absl::string_view kSignatures[] = {"\x89PNG", "\xFF\xD8\xFF", "GIF8", "BM", kIcon};
  const auto has = [&](size_t at, absl::string_view text) {
    return at <= start.size() && absl::StartsWith(start.substr(at), text);
  };
  return absl::c_any_of(kSignatures, [&](absl::string_view text) { return has(0, text); }) ||
         has(8, "WEBP") || has(4, "ftypavi");
}

internal::BodyForm FormOf(absl::string_view start) {
  if (IsRasterImage(start)) return internal::BODY_FORM_RASTER_IMAGE;
  const absl::string_view text =
      absl::StripLeadingAsciiWhitespace(absl::StripPrefix(start, "\uFEFF"));
  if (text.empty() && start.size() < kSniffedBytes) return internal::BODY_FORM_EMPTY;
  if (web::LooksLikeHtml(text)) return internal::BODY_FORM_HTML;
  return absl::StartsWith(text, "<") && absl::StrContains(text, "<svg")
             ? internal::BODY_FORM_SVG
             : internal::BODY_FORM_UNSPECIFIED;
}

void KeepHeaders(const Headers& headers, internal::Probe& probe) {
  probe.clear_headers();
  for (const absl::string_view name : kKeptHeaders) {
    const std::string value = HeaderList(headers, name).substr(0, kMaxHeaderBytes);
    if (!value.empty()) AddHeader(*probe.mutable_headers(), name, value);
  }
}

void ReadStylesheet(const internal::Policy& policy, absl::string_view css, internal::Probe& probe) {
  const auto base = web::Url::Parse(probe.final_url().empty() ? probe.url() : probe.final_url());
  if (!base.ok()) return;
  const auto resolve = [&](absl::string_view written) -> std::optional<web::Url> {
    const std::optional<web::Url> url = base->Resolve(written);
    if (!url) return std::nullopt;
    std::string href = web::WithoutUserinfo(url->href());
    web::MapToProduction(policy.options().map_origins(), href);
    return href == url->href() ? url : base->Resolve(href);
  };
  web::ResourceList list;
  web::AddCssResources(css.substr(0, kMaxStylesheetBytes), list);
  const bool all_fit = list.Resolve(resolve, base->href(), *probe.mutable_named());
  probe.set_named_are_cut(!all_fit || css.size() >= kMaxStylesheetBytes);
}

// `start` is the start of the body, and all of a stylesheet's.
void Describe(const internal::Policy& policy, const internal::HttpResponse& response,
              absl::string_view start, internal::Probe& probe) {
  probe.set_status_code(response.status_code());
  probe.set_content_type(
      base::RepairUtf8(HeaderList(response.headers(), "content-type").substr(0, kMaxHeaderBytes)));
  *probe.mutable_redirect_chain() = response.redirect_chain();
  if (!response.redirect_chain().empty()) probe.set_final_url(response.url());
  probe.set_bot_challenge(response.bot_challenge());
  *probe.mutable_fetched_at() = response.fetched_at();
  if (response.status_code() / 100 != 2) return;
  KeepHeaders(response.headers(), probe);
  probe.set_form(FormOf(start.substr(0, kSniffedBytes)));
  if (probe.request().kind() == v1::RESOURCE_KIND_STYLESHEET &&
      probe.form() == internal::BODY_FORM_UNSPECIFIED) {
    ReadStylesheet(policy, start, probe);
  }
}

}  // namespace

void AskForResource(v1::ResourceKind kind, HttpRequest& request) {
  const bool is_stylesheet = kind == v1::RESOURCE_KIND_STYLESHEET;
  request.purpose = is_stylesheet ? BodyPurpose::kStylesheet : BodyPurpose::kSample;
  request.max_body_bytes = is_stylesheet ? kMaxStylesheetBytes : kMaxCountedBytes;
  SetHeader(request.headers, "Accept", AcceptOf(kind));
}

void DescribeResource(const internal::Policy& policy, const internal::HttpResponse& response,
                      const Download* download, internal::Probe& probe) {
  const bool is_stylesheet = probe.request().kind() == v1::RESOURCE_KIND_STYLESHEET;
  const size_t wanted = is_stylesheet ? kMaxStylesheetBytes : kSniffedBytes;
  Describe(policy, response, download == nullptr ? "" : download->Start(wanted), probe);
  if (response.status_code() == 0) return;
  *probe.mutable_length() = download == nullptr ? internal::BodyLength() : download->length();
}

internal::Probe Confirmed(internal::Probe earlier, const internal::HttpResponse& not_modified) {
  Headers headers = earlier.headers();
  MergeNotModified(not_modified.headers(), headers);
  KeepHeaders(headers, earlier);
  *earlier.mutable_fetched_at() = not_modified.fetched_at();
  return earlier;
}

void AddGoogleVerdicts(const std::optional<web::RobotsTxt>& rules, const web::Url& url,
                       internal::Probe& probe) {
  probe.clear_blocked_for_googlebot();
  probe.clear_blocked_for_googlebot_image();
  if (!rules) return;
  const absl::string_view path = url.path_and_query();
  probe.set_blocked_for_googlebot(!rules->Check(path, "Googlebot").allowed);
  probe.set_blocked_for_googlebot_image(
      !rules->Check(path, "Googlebot-Image", "Googlebot").allowed);
}

std::optional<internal::Probe> ProbeOfRenderRequest(const internal::ResourceRequest& request,
                                                    const internal::HttpResponse& response) {
  // Anything else is a redirect, or deserves the retries that a render does not make.
  const int status = response.status_code();
  const bool is_settled = status == 200 || (status / 100 == 4 && status != 429);
  internal::Probe probe;
  probe.set_url(request.url());
  if (status == 304 && request.has_revalidate()) {
    probe.set_status_code(status);
    *probe.mutable_headers() = request.revalidate().validators();
    return Confirmed(std::move(probe), response);
  }
  if (!is_settled || response.bot_challenge() || response.truncated()) return std::nullopt;
  probe.mutable_request()->set_purpose(internal::PROBE_PURPOSE_RESOURCE);
  const bool is_stylesheet =
      absl::StartsWith(HeaderValue(request.headers(), "accept"), "text/css") ||
      web::MediaTypeOf(HeaderList(response.headers(), "content-type")) == "text/css";
  probe.mutable_request()->set_kind(is_stylesheet ? v1::RESOURCE_KIND_STYLESHEET
                                                  : v1::RESOURCE_KIND_SCRIPT);
  Describe(request.policy(), response, response.body(), probe);
  probe.mutable_length()->set_bytes(response.transfer_bytes());
  return probe;
}

}  // namespace parallax::fetcher
