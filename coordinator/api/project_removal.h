#ifndef PARALLAX_COORDINATOR_API_PROJECT_REMOVAL_H_
#define PARALLAX_COORDINATOR_API_PROJECT_REMOVAL_H_

#include <functional>

#include "absl/status/statusor.h"
#include "coordinator/api/project_view.h"
#include "parallax/v1/crawl_service.pb.h"

namespace parallax::coordinator {

// These run a job on every site of a project, and wait for it. `pause` is called between two polls
// of a job; its error ends the waiting.
using PollPause = std::function<absl::Status()>;

absl::StatusOr<v1::PruneProjectResponse> PruneProject(const ProjectView& view,
                                                      const v1::PruneProjectRequest& request,
                                                      absl::Time now, const PollPause& pause);

absl::StatusOr<v1::DeleteProjectResponse> DeleteProject(const ProjectView& view, absl::Time now,
                                                        const PollPause& pause);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_API_PROJECT_REMOVAL_H_
