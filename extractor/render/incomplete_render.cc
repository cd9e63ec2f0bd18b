#include "extractor/render/incomplete_render.h"

#include <cstddef>
#include <utility>
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "base/text/utf8.h"
#include "extractor/render/resource_rules.h"
#include "web/url/meaning/analytics.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxUrlBytes = 500;

Incomplete Because(v1::RenderFailure kind, const PageRequest& request, absl::string_view what) {
  return {kind, absl::StrCat(base::TruncateUtf8(request.url, kMaxUrlBytes), " ", what)};
}

Incomplete Final(Incomplete incomplete) {
  incomplete.is_final = true;
  return incomplete;
}

// Whether the page's own DOM may depend on the request, whichever host serves it.
bool MayShapeDom(const PageRequest& request) {
  if (request.from_foreign_frame || request.wants_events) return false;
  return request.first_party ||
         (request.kind != v1::RESOURCE_KIND_FRAME && !web::IsAnalyticsOrAdvert(request.url));
}

// Whether Parallax kept from the page what another crawler would have got.
std::optional<Incomplete> JudgeOurPart(const PageRequest& request,
                                       const internal::ResourceResponse& answer) {
  const internal::HttpResponse& response = answer.response();
  const v1::FetchErrorKind error = response.fetch_error_kind();
  if (error == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS && !answer.blocked_for_googlebot()) {
    return Final(Because(v1::RENDER_FAILURE_OWN_LIMITS, request,
                         "is closed to Parallax by robots.txt, but open to Googlebot"));
  }
  if (request.is_post && WasRefusedWithoutHeaders(answer) && !response.bot_challenge()) {
    return Final(
        Because(v1::RENDER_FAILURE_HEADERS_WITHHELD, request,
                absl::StrCat("answered ", response.status_code(),
                             " to a POST without your headers; if that request only reads, "
                             "allow it with --post-with-headers")));
  }
  if (!request.first_party) return std::nullopt;
  if (error == v1::FETCH_ERROR_KIND_TIMEOUT) return JudgeTimeout(request);
  if (answer.lost_to_us() || error == v1::FETCH_ERROR_KIND_INTERNAL ||
      error == v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS) {
    return Because(
        v1::RENDER_FAILURE_OWN_LIMITS, request,
        absl::StrCat("was lost to Parallax's own limits (", response.fetch_error(), ")"));
  }
  if (response.truncated() && StreamOf(response) == Stream::kNone) {
    return Final(Because(v1::RENDER_FAILURE_OWN_LIMITS, request, "could not be read whole"));
  }
  return std::nullopt;
}

std::optional<Incomplete> JudgeSitesPart(const PageRequest& request,
                                         const internal::HttpResponse& response) {
  if (response.bot_challenge()) {
    return Because(v1::RENDER_FAILURE_BOT_CHALLENGE, request, "answered with a bot challenge");
  }
  const int status = response.status_code();
  if (status == 429) return Because(v1::RENDER_FAILURE_RATE_LIMITED, request, "answered 429");
  if (request.kind != v1::RESOURCE_KIND_SCRIPT && request.kind != v1::RESOURCE_KIND_DATA) {
    return std::nullopt;
  }
  if (status >= 500) {
    return Because(v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE, request,
                   absl::StrCat("answered ", status));
  }
  // Googlebot, too, renders without what is closed to all.
  if (response.has_fetch_error() &&
      response.fetch_error_kind() != v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS) {
    return Because(v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE, request,
                   absl::StrCat("failed (", response.fetch_error(), ")"));
  }
  return std::nullopt;
}

}  // namespace

bool Outranks(const Incomplete& one, const Incomplete& other) {
  const auto rank = [](const Incomplete& incomplete) {
    return std::pair(incomplete.kind == v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE, incomplete.cause);
  };
  return rank(one) < rank(other);
}

std::optional<Incomplete> JudgeAnswer(const PageRequest& request,
                                      const internal::ResourceResponse& answer) {
  if (!MayShapeDom(request)) return std::nullopt;
  if (std::optional<Incomplete> ours = JudgeOurPart(request, answer)) return ours;
  return request.first_party ? JudgeSitesPart(request, answer.response()) : std::nullopt;
}

std::optional<Incomplete> JudgeTimeout(const PageRequest& request) {
  if (!request.is_own() || request.wants_events) return std::nullopt;
  return Final(
      Because(v1::RENDER_FAILURE_OWN_LIMITS, request, "did not answer within --render-timeout"));
}

std::optional<Incomplete> JudgeOverLimit(const PageRequest& request) {
  if (!MayShapeDom(request)) return std::nullopt;
  return Final(Because(v1::RENDER_FAILURE_OWN_LIMITS, request,
                       "was not requested, because the page had made too many requests"));
}

}  // namespace parallax::extractor
