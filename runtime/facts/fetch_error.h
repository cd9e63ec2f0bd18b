#ifndef PARALLAX_RUNTIME_FACTS_FETCH_ERROR_H_
#define PARALLAX_RUNTIME_FACTS_FETCH_ERROR_H_

#include <string>

#include "parallax/v1/observation.pb.h"

namespace parallax::runtime {

// Why a request got no response. A record keeps it in two fields: `fetch_error_kind` for decisions,
// and `fetch_error` for people.
struct FetchError {
  // "timeout: no answer in 30s", as valid UTF-8.
  std::string Text() const;

  v1::FetchErrorKind kind = v1::FETCH_ERROR_KIND_INTERNAL;
  std::string message;
};

// The kind as JSON and `FetchError::Text` spell it: "redirect-loop".
std::string FetchErrorName(v1::FetchErrorKind kind);

// Whether the site is at fault: DNS, the connection, TLS, a timeout or the protocol failed.
bool IsNetworkFailure(v1::FetchErrorKind kind);

// Whether Parallax chose not to make the request, for robots.txt or for a non-public address.
bool IsBlocked(v1::FetchErrorKind kind);

// The observation's fetch error for a reader, starting with its first cause: a dead host is named
// before the robots.txt that it kept us from.
std::string FirstCause(const v1::PageObservation& seen);

template <typename Record>
void SetFetchError(const FetchError& error, Record& record) {
  record.set_fetch_error(error.Text());
  record.set_fetch_error_kind(error.kind);
}

// Does nothing if `from` has no fetch error.
template <typename From, typename To>
void CopyFetchError(const From& from, To& to) {
  if (!from.has_fetch_error()) return;
  to.set_fetch_error(from.fetch_error());
  to.set_fetch_error_kind(from.fetch_error_kind());
}

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_FETCH_ERROR_H_
