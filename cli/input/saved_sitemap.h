#ifndef PARALLAX_CLI_INPUT_SAVED_SITEMAP_H_
#define PARALLAX_CLI_INPUT_SAVED_SITEMAP_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "cli/input/seed_file.h"

namespace parallax::cli {

// Whether the bytes of a file are XML or gzip, which no table is.
bool IsSavedSitemap(absl::string_view bytes);

// The pages, or for an index the sitemaps, in the saved sitemap or feed `name`. INVALID_ARGUMENT if
// it cannot be read to its end.
absl::StatusOr<SeedList> ParseSavedSitemap(absl::string_view bytes, absl::string_view name);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_SAVED_SITEMAP_H_
