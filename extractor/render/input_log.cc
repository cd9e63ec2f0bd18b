#include "extractor/render/input_log.h"

#include "absl/strings/match.h"
#include "extractor/render/resource_rules.h"
#include "runtime/facts/response_digest.h"

namespace parallax::extractor {
namespace {

bool IsReferer(const internal::Header& header) {
  return absl::EqualsIgnoreCase(header.name(), "referer");
}

// Credentials are never stored, and one revalidation serves all pages whatever their Referer.
bool CanBeRepeated(const internal::ResourceRequest& request,
                   const internal::ResourceResponse& answer, bool is_code) {
  const internal::HttpResponse& response = answer.response();
  const bool needs_cookie =
      !RequestHeader(request, "cookie").empty() && (!is_code || IsPersonal(response));
  return request.method() != "POST" && !answer.lost_to_us() && !response.truncated() &&
         !needs_cookie && RequestHeader(request, "authorization").empty() &&
         !Mentions(response, "vary", "referer") && !Mentions(response, "vary", "*");
}

internal::RenderInput InputOf(const internal::ResourceRequest& request,
                              const internal::ResourceResponse& answer,
                              const std::string& page_url) {
  internal::RenderInput input;
  input.set_url(request.url());
  input.set_method(request.method());
  for (const internal::Header& header : request.headers()) {
    if (absl::EqualsIgnoreCase(header.name(), "cookie")) continue;
    internal::Header& kept = *input.add_headers() = header;
    if (IsReferer(header) && header.value() == page_url) kept.clear_value();
  }
  input.set_from_foreign_frame(request.from_foreign_frame());
  input.set_digest(runtime::ResponseDigest(answer));
  input.set_blocked_for_googlebot(answer.blocked_for_googlebot());
  if (answer.response().status_code() != 200) return input;
  for (const internal::Header& header : answer.response().headers()) {
    if (header.name() == "etag" || header.name() == "last-modified")
      *input.add_validators() = header;
  }
  return input;
}

}  // namespace

void InputLog::OnWanted(absl::string_view url) {
  if (const auto found = cached_.find(url); found != cached_.end()) Add(found->second);
}

void InputLog::OnAnswer(const internal::ResourceRequest& request,
                        const internal::ResourceResponse& answer, bool is_code, bool is_cached) {
  std::optional<internal::RenderInput> input;
  if (CanBeRepeated(request, answer, is_code)) input = InputOf(request, answer, page_url_);
  Add(input);
  if (is_cached) cached_[request.url()] = std::move(input);
}

void InputLog::Add(const std::optional<internal::RenderInput>& input) {
  is_repeatable_ &= input.has_value();
  if (input) inputs_.insert(input->SerializeAsString());
}

std::optional<internal::RenderInputs> InputLog::Finish() const {
  if (!is_repeatable_) return std::nullopt;
  internal::RenderInputs all;
  for (const std::string& input : inputs_) {
    if (!all.add_inputs()->ParseFromString(input)) return std::nullopt;
  }
  return all;
}

internal::ResourceRequest RevalidationOf(const internal::RenderInput& input,
                                         const std::string& page_url) {
  internal::ResourceRequest request;
  request.set_url(input.url());
  request.set_method(input.method());
  *request.mutable_headers() = input.headers();
  for (internal::Header& header : *request.mutable_headers()) {
    if (IsReferer(header) && header.value().empty()) header.set_value(page_url);
  }
  request.set_from_foreign_frame(input.from_foreign_frame());
  *request.mutable_revalidate() = input;
  return request;
}

}  // namespace parallax::extractor
