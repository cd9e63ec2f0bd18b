#ifndef PARALLAX_EXTRACTOR_RENDER_BROWSER_PROFILE_FOLDER_H_
#define PARALLAX_EXTRACTOR_RENDER_BROWSER_PROFILE_FOLDER_H_

#include "absl/status/statusor.h"
#include "base/file.h"

namespace parallax::extractor {

// Makes a folder for one browser's files among the temporary ones. It counts as in use for as long
// as the result is open. Removing it is up to the caller.
absl::StatusOr<base::File> MakeProfileFolder();

// Removes this user's profile folders that no process uses: what a power cut leaves, or a kill of a
// whole container.
void RemoveAbandonedProfileFolders();

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_BROWSER_PROFILE_FOLDER_H_
