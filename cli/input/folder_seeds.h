#ifndef PARALLAX_CLI_INPUT_FOLDER_SEEDS_H_
#define PARALLAX_CLI_INPUT_FOLDER_SEEDS_H_

#include <string>

#include "absl/status/statusor.h"
#include "parallax/v1/crawl_service.pb.h"

namespace parallax::cli {

struct FolderBase {
  // Ends in a slash.
  std::string url;
  // The folder's canonicals or its sitemap gave it.
  bool is_inferred = false;
  // Its files call "guide/index.html" by the URL "/guide".
  bool omits_slash = false;
};

// Adds the seeds, files and sitemap of a build folder to `request`. The folder is served at
// `base_url`, unless `may_infer` and its own files agree on another.
absl::StatusOr<FolderBase> AddFolderSeeds(const std::string& path, const std::string& base_url,
                                          bool may_infer, v1::SubmitCrawlRequest& request);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_FOLDER_SEEDS_H_
