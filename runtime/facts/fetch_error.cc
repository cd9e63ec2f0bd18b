#include "runtime/facts/fetch_error.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"

namespace parallax::runtime {

std::string FetchError::Text() const {
  return absl::StrCat(FetchErrorName(kind), ": ", base::RepairUtf8(message));
}

std::string FetchErrorName(v1::FetchErrorKind kind) {
  return absl::AsciiStrToLower(
      absl::StrReplaceAll(v1::FetchErrorKind_Name(kind), {{"FETCH_ERROR_KIND_", ""}, {"_", "-"}}));
}

std::string FirstCause(const v1::PageObservation& seen) {
  return std::string(absl::StripPrefix(
      seen.fetch_error(), FetchError{v1::FETCH_ERROR_KIND_ROBOTS_UNREACHABLE, ""}.Text()));
}

bool IsNetworkFailure(v1::FetchErrorKind kind) {
  return kind == v1::FETCH_ERROR_KIND_DNS || kind == v1::FETCH_ERROR_KIND_CONNECT ||
         kind == v1::FETCH_ERROR_KIND_TLS || kind == v1::FETCH_ERROR_KIND_TIMEOUT ||
         kind == v1::FETCH_ERROR_KIND_PROTOCOL;
}

bool IsBlocked(v1::FetchErrorKind kind) {
  return kind == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS ||
         kind == v1::FETCH_ERROR_KIND_BLOCKED_ADDRESS;
}

}  // namespace parallax::runtime
