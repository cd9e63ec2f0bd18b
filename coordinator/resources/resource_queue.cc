#include "coordinator/resources/resource_queue.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "coordinator/frontier/skipping.h"
#include "coordinator/resources/resource_records.h"
#include "runtime/facts/page_resources.h"
#include "web/url/comparison_key.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::coordinator {
namespace {

using internal::Task;

// A stylesheet may import others for ever. One at this depth is read, but what it imports is not.
constexpr uint32_t kMaxImportDepth = 8;
// After so many in a row, the rest is left alone. A pause would hold up a crawl whose pages are
// done.
constexpr uint32_t kMaxRefusals = 20;

std::string IdOf(absl::string_view url, absl::string_view use = "") {
  return base::MakeId({"resource", use, web::ComparisonKey(url)});
}

// A folder has only what lies under its base URL.
bool IsInScope(absl::string_view url, const Site& site) {
  return site.options().from_folder() ? site.scope.Contains(url) : site.scope.HasHost(url);
}

bool MayRequest(absl::string_view url, const Site& site) {
  const v1::CrawlOptions& options = site.options();
  return RequestsResources(options) &&
         (IsInScope(url, site) || (options.check_external() && !site.scope.HasHost(url))) &&
         !site.crawl->filter.Excludes(url) && !SignsOut(url, site);
}

// The task of a resource that the crawl has not met before.
std::optional<Task> NewTask(const std::string& url, v1::ResourceKind kind, Site& site,
                            runtime::Step& step) {
  const absl::string_view use = kind == runtime::kPaginationTarget ? "page" : "file";
  if (url.size() > kMaxUrlBytes ||
      site.recent.SeenBefore(site.epoch, absl::StrCat(use, url), false, 0)) {
    return std::nullopt;
  }
  const std::string id = IdOf(url, use);
  const bool is_held = !site.run.admits_resources();
  if (step.Get(site.keys.HeldResource(id)) || (!is_held && step.Get(site.keys.Queued(id)))) {
    return std::nullopt;
  }
  Task task;
  task.set_kind(internal::TASK_KIND_PROBE);
  task.set_url(url);
  task.set_rank(rank::kProbes);
  task.mutable_probe()->set_purpose(internal::PROBE_PURPOSE_RESOURCE);
  task.mutable_probe()->set_kind(kind);
  if (is_held) {
    step.Write(site.keys.HeldResource(id), task);
    return std::nullopt;
  }
  step.Put(site.keys.Queued(id), "");
  return task;
}

// Stores an answer, and adds the tasks for what it names to `tasks`.
void Settle(internal::Probe& probe, std::vector<Task>& tasks, Site& site, runtime::Step& step) {
  probe.set_is_external(
      !site.scope.HasHost(probe.final_url().empty() ? probe.url() : probe.final_url()));
  StoreResource(probe, site, step);
  const uint32_t depth = probe.request().import_depth();
  for (const v1::NamedResource& named : probe.named()) {
    if (named.kind() == v1::RESOURCE_KIND_STYLESHEET && depth >= kMaxImportDepth) continue;
    if (std::optional<Task> task = NewTask(named.url(), named.kind(), site, step)) {
      task->mutable_probe()->set_import_depth(depth + 1);
      tasks.push_back(*std::move(task));
    }
  }
}

bool WasCrawled(const std::string& url, const Site& site, runtime::Step& step) {
  const internal::PageRecord record = ReadPage(url, site, step);
  return record.admitted_in() == site.crawl_id() || record.updated_in() == site.crawl_id();
}

// Puts each task in the frontier, unless its answer is known or it is not for this crawl.
void Admit(std::vector<Task> tasks, Site& site, runtime::Step& step) {
  while (!tasks.empty()) {
    const Task task = std::move(tasks.back());
    tasks.pop_back();
    if (task.probe().kind() == runtime::kPaginationTarget && WasCrawled(task.url(), site, step)) {
      continue;
    }
    internal::SiteEvent event;
    internal::Probe& known = *event.mutable_probe();
    if (step.Read(site.keys.KnownResource(IdOf(task.url())), known)) {
      known.set_url(task.url());
      *known.mutable_request() = task.probe();
      Settle(known, tasks, site, step);
      site.NotifyAuditor(std::move(event), step);
    } else if (MayRequest(task.url(), site)) {
      site.frontier.Add(task, step);
    }
  }
}

void KeepKnownAnswers(const internal::ExtractedPage& page, Site& site, runtime::Step& step) {
  const v1::PageObservation& seen = page.observation();
  const auto keep = [&](const internal::Probe& probe) {
    step.Write(site.keys.KnownResource(IdOf(probe.url())), probe);
  };
  if (const std::optional<internal::Probe> probe = ProbeOfPageRequest(seen)) keep(*probe);
  for (const internal::Probe& probe : page.loaded()) {
    if (probe.status_code() == 304) {
      if (const auto earlier = ConfirmedResource(probe, site, step)) keep(*earlier);
    } else if (site.options().check_external() || site.scope.HasHost(probe.url()) ||
               web::RegistrableDomain(probe.url()) == web::RegistrableDomain(seen.url())) {
      keep(probe);
    }
  }
}

}  // namespace

bool RequestsResources(const v1::CrawlOptions& options) {
  return !options.list() && !options.no_resources();
}

void QueueResourcesOf(const internal::ExtractedPage& page, Site& site, runtime::Step& step) {
  const bool requests = RequestsResources(site.options());
  if (!requests && site.options().render() == v1::RENDER_MODE_NEVER) return;
  KeepKnownAnswers(page, site, step);
  const v1::PageObservation& seen = page.observation();
  if (!site.scope.Contains(seen.url())) return;

  std::vector<Task> tasks;
  const auto queue = [&](const std::string& url, v1::ResourceKind kind) {
    const bool is_code = kind == v1::RESOURCE_KIND_SCRIPT || kind == v1::RESOURCE_KIND_STYLESHEET;
    // A render may have loaded code from anywhere.
    if (!is_code && !(requests && (site.options().check_external() || site.scope.HasHost(url)))) {
      return;
    }
    if (std::optional<Task> task = NewTask(url, kind, site, step))
      tasks.push_back(*std::move(task));
  };
  runtime::ForEachResource(
      seen, [&](const v1::NamedResource& named) { queue(named.url(), named.kind()); });
  for (const v1::Pass* pass : {&seen.raw_pass(), &seen.rendered_pass()}) {
    if (seen.status_code() != 200 || pass->written_og_image().empty()) continue;
    const absl::StatusOr<web::Url> image = web::Url::Parse(pass->og_image());
    if (image.ok() && site.scope.HasHost(image->href()))
      queue(image->href(), v1::RESOURCE_KIND_IMAGE);
  }
  Admit(std::move(tasks), site, step);
}

void SettleResource(internal::Probe& probe, Site& site, runtime::Step& step) {
  std::vector<Task> tasks;
  Settle(probe, tasks, site, step);
  Admit(std::move(tasks), site, step);
}

bool AdmitHeldResources(Site& site, runtime::Step& step) {
  if (site.run.admits_resources() && !site.run.has_resource_cursor()) return false;
  site.run.set_admits_resources(true);
  if (VisitBatch<Task>(site.keys.HeldResource(), *site.run.mutable_resource_cursor(), step,
                       [&](const Task& task) { Admit({task}, site, step); })) {
    site.run.clear_resource_cursor();
  }
  return true;
}

bool IsDroppedResource(const Task& task, const Site& site) {
  if (task.probe().purpose() != internal::PROBE_PURPOSE_RESOURCE) return false;
  return !MayRequest(task.url(), site) ||
         (site.refused_resources >= kMaxRefusals && site.scope.HasHost(task.url()));
}

}  // namespace parallax::coordinator
