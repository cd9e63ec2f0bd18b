#include "extractor/render/script_exceptions.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "base/text/utf8.h"
#include "extractor/render/page_script.h"
#include "web/url/userinfo.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxExceptions = 20;
constexpr size_t kMaxMessageBytes = 1000;
constexpr size_t kMaxUrlBytes = 2000;

// "Uncaught TypeError: x is not a function", without the stack.
std::string MessageOf(const Json& details) {
  const Json& exception = Member(details, "exception");
  absl::string_view what = TextOf(exception, "description");
  if (what.empty()) what = TextOf(exception, "value");
  what = what.substr(0, what.find("\n    at "));
  const std::string& lead = TextOf(details, "text");
  return absl::StrContains(lead, what) ? lead : absl::StrCat(lead, " ", what);
}

const std::string& ScriptOf(const Json& details) {
  for (const Json& frame : Member(Member(details, "stackTrace"), "callFrames")) {
    if (!TextOf(frame, "url").empty()) return TextOf(frame, "url");
  }
  return TextOf(details, "url");
}

}  // namespace

void ScriptExceptions::OnThrown(const Json& thrown) {
  if (by_id_.size() >= kMaxExceptions) return;
  const Json& details = Member(thrown, "exceptionDetails");
  const std::string message = MessageOf(details);
  if (absl::StrContains(message, kServiceWorkerRefusal)) return;
  v1::ScriptException exception;
  exception.set_message(std::string(base::TruncateUtf8(message, kMaxMessageBytes)));
  exception.set_script_url(
      std::string(base::TruncateUtf8(web::WithoutUserinfo(ScriptOf(details)), kMaxUrlBytes)));
  const auto same = [&](const auto& entry) {
    return entry.second.message() == exception.message() &&
           entry.second.script_url() == exception.script_url();
  };
  if (std::ranges::none_of(by_id_, same)) {
    by_id_.emplace(NumberOf(details, "exceptionId"), std::move(exception));
  }
}

void ScriptExceptions::OnRevoked(const Json& revoked) {
  by_id_.erase(NumberOf(revoked, "exceptionId"));
}

void ScriptExceptions::AddTo(v1::RenderFacts& facts, bool refused_request) const {
  for (const auto& [id, exception] : by_id_) {
    if (refused_request && absl::StrContains(exception.message(), "Failed to fetch")) continue;
    *facts.add_exceptions() = exception;
  }
}

}  // namespace parallax::extractor
