#ifndef PARALLAX_CLI_INPUT_SEED_URL_H_
#define PARALLAX_CLI_INPUT_SEED_URL_H_

#include <optional>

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

// A cell without a comment after it, or the marks that prose and code put around it.
absl::string_view BareUrl(absl::string_view cell);

// As `ParseSeed`, and resolves a path against `site`. FAILED_PRECONDITION for a path without one.
absl::StatusOr<web::Url> ParseUrlOrPath(absl::string_view cell,
                                        const std::optional<web::Url>& site);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_SEED_URL_H_
