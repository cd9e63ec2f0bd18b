#include "coordinator/api/project_removal.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/status_macros.h"

namespace parallax::coordinator {
namespace {

constexpr uint32_t kDefaultKeptCrawls = 10;

// Repeats `call` until it is done, or unless `wait_if_busy` finds the site busy.
absl::StatusOr<internal::PruneProgress> Await(const ProjectView& view, absl::string_view owner,
                                              const internal::CoordinatorCall& call,
                                              bool wait_if_busy, const PollPause& pause) {
  while (true) {
    internal::PruneProgress progress;
    RETURN_IF_ERROR(view.Call(owner, call, progress));
    if (!progress.error().empty()) {
      return absl::InternalError(absl::StrCat("the body store failed: ", progress.error()));
    }
    if (progress.done() || (progress.busy() && !wait_if_busy)) return progress;
    RETURN_IF_ERROR(pause());
  }
}

internal::CoordinatorCall NewPruning(uint32_t keep, absl::Time now) {
  internal::CoordinatorCall call;
  call.mutable_prune()->set_job_id(absl::StrCat(absl::ToUnixNanos(now)));
  call.mutable_prune()->set_keep(keep);
  return call;
}

}  // namespace

absl::StatusOr<v1::PruneProjectResponse> PruneProject(const ProjectView& view,
                                                      const v1::PruneProjectRequest& request,
                                                      absl::Time now, const PollPause& pause) {
  if (request.has_keep() && request.keep() == 0) {
    return absl::InvalidArgumentError("keep must be at least 1; to remove all, delete the project");
  }
  const uint32_t default_keep = request.has_older_than() ? 1 : kDefaultKeptCrawls;
  internal::CoordinatorCall call =
      NewPruning(request.has_keep() ? request.keep() : default_keep, now);
  internal::PruneJob& job = *call.mutable_prune();
  job.set_dry_run(request.dry_run());
  if (request.has_older_than()) {
    *job.mutable_ended_before() = base::ToProto(now - base::FromProto(request.older_than()));
  }
  ASSIGN_OR_RETURN(const std::vector<internal::CrawlRecord> crawls, view.Records());
  v1::PruneProjectResponse total;
  RETURN_IF_ERROR(view.ForEachSite([&](const std::string& site_id) -> absl::Status {
    job.set_site_id(site_id);
    ASSIGN_OR_RETURN(const std::vector<std::string> whole, view.LastWholeCrawls(site_id, crawls));
    job.mutable_whole_crawl_ids()->Assign(whole.begin(), whole.end());
    ASSIGN_OR_RETURN(const internal::PruneProgress site,
                     Await(view, site_id, call, /*wait_if_busy=*/false, pause));
    total.set_crawls(total.crawls() + site.crawls());
    total.set_versions(total.versions() + site.versions());
    total.set_bodies(total.bodies() + site.bodies());
    total.set_busy_sites(total.busy_sites() + (site.busy() ? 1 : 0));
    return absl::OkStatus();
  }));
  return total;
}

absl::StatusOr<v1::DeleteProjectResponse> DeleteProject(const ProjectView& view, absl::Time now,
                                                        const PollPause& pause) {
  internal::CoordinatorCall call;
  call.set_cancel_crawls(true);
  RETURN_IF_ERROR(Await(view, view.project(), call, /*wait_if_busy=*/true, pause).status());

  v1::DeleteProjectResponse total;
  call = NewPruning(/*keep=*/0, now);
  RETURN_IF_ERROR(view.ForEachSite([&](const std::string& site_id) {
    call.mutable_prune()->set_site_id(site_id);
    total.set_sites(total.sites() + 1);
    return Await(view, site_id, call, /*wait_if_busy=*/true, pause).status();
  }));

  call.set_delete_project(true);
  RETURN_IF_ERROR(Await(view, view.project(), call, /*wait_if_busy=*/true, pause).status());
  return total;
}

}  // namespace parallax::coordinator
