#ifndef PARALLAX_CLI_INPUT_SEED_URL_H_
#define PARALLAX_CLI_INPUT_SEED_URL_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "web/url/url.h"

namespace parallax::cli {

// Whether `text` starts with "http://" or "https://", in any case.
bool HasWebScheme(absl::string_view text);

// Whether `text` is a URL from its path on, as analytics tools export them.
bool IsPath(absl::string_view text);

// Reads a URL as a person gives it. Without a scheme it means https, if it starts with what can
// only be a host: a dotted name, an IP address, localhost, or a name with a port.
absl::StatusOr<web::Url> ParseSeed(absl::string_view text);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_SEED_URL_H_
