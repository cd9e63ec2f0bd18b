#ifndef PARALLAX_CLI_INPUT_FOLDER_LAYOUT_H_
#define PARALLAX_CLI_INPUT_FOLDER_LAYOUT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::cli {

// What the URLs in a folder's files say about how it is served. `pages` are the names of its
// HTML files, such as "/guide/index.html", and each of `urls` is a `Url::href()`.

// The origin on which `urls` agree, with the path under which they name the folder's pages.
std::optional<std::string> InferBaseUrl(const std::vector<std::string>& urls,
                                        const std::vector<std::string>& pages);

// Whether `urls` name the pages under `base_url` more often without ".html" than with it.
bool OmitsExtensions(const std::vector<std::string>& urls, absl::string_view base_url,
                     const std::vector<std::string>& pages);

// Whether nearly all of `urls` that name a subfolder's "index.html" do so without the last slash.
bool OmitsSlashes(const std::vector<std::string>& urls, absl::string_view base_url,
                  const std::vector<std::string>& pages);

struct Spelling {
  bool omits_extension = false;
  bool omits_slash = false;
};

// The URL of the file `name` under `base_url`, which ends in a slash.
std::string UrlOfPage(absl::string_view base_url, absl::string_view name, Spelling spelling = {});

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_FOLDER_LAYOUT_H_
