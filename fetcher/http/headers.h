#ifndef PARALLAX_FETCHER_HTTP_HEADERS_H_
#define PARALLAX_FETCHER_HTTP_HEADERS_H_

#include <string>

#include "absl/strings/string_view.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::fetcher {

// Names match in any case.
using Headers = google::protobuf::RepeatedPtrField<internal::Header>;

// The first value; empty if there is none.
absl::string_view HeaderValue(const Headers& headers, absl::string_view name);
// All the values, joined with commas.
std::string HeaderList(const Headers& headers, absl::string_view name);

void AddHeader(Headers& headers, absl::string_view name, absl::string_view value);
void RemoveHeader(Headers& headers, absl::string_view name);
// Replaces any that are there.
void SetHeader(Headers& headers, absl::string_view name, absl::string_view value);

// The headers that ask whether the response with `stored` has changed.
Headers ValidatorsOf(const Headers& stored);

// Updates `stored` with the headers of a 304, except those that describe the stored bytes.
void MergeNotModified(const Headers& fresh, Headers& stored);

// Whether the status sends a client on to the Location.
bool IsRedirect(int status_code);

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_HEADERS_H_
