#include "coordinator/site/site_files.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "coordinator/frontier/skipping.h"
#include "coordinator/pages/page_ids.h"
#include "web/robots/robots_txt.h"
#include "web/url/comparison_key.h"
#include "web/url/origin_mapping.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::coordinator {
namespace {

// Indexes that name further indexes can go on for ever.
constexpr uint32_t kMaxSitemaps = 50'000;

// True the first time that the crawl asks. A file of seeds may be read again as a sitemap.
bool IsNewTask(const internal::Task& task, Site& site, runtime::Step& step) {
  const std::string name = absl::StrCat(task.kind(), task.rank() == rank::kSeeds ? " seeds " : " ",
                                        web::ComparisonKey(task.url()));
  if (task.url().size() > kMaxUrlBytes || site.recent.SeenBefore(site.epoch, name, false, 0)) {
    return false;
  }
  const std::string key = site.keys.Queued(base::MakeId({name}));
  if (step.Get(key)) return false;
  step.Put(key, "");
  return true;
}

internal::Task TaskOf(internal::TaskKind kind, std::string url) {
  internal::Task task;
  task.set_kind(kind);
  task.set_url(std::move(url));
  task.set_rank(kind == internal::TASK_KIND_PROBE ? rank::kProbes : rank::kSiteFiles);
  return task;
}

internal::Task OriginTask(absl::string_view href) {
  return TaskOf(internal::TASK_KIND_ORIGIN, web::OriginOf(href) + "/");
}

void QueueOnce(const internal::Task& task, Site& site, runtime::Step& step) {
  const bool is_sitemap = task.kind() == internal::TASK_KIND_SITEMAP;
  if (is_sitemap && site.run.sitemap_count() >= kMaxSitemaps) return;
  if (SignsOut(task.url(), site) || !IsNewTask(task, site, step)) return;
  if (is_sitemap) site.run.set_sitemap_count(site.run.sitemap_count() + 1);
  site.frontier.Add(task, step);
}

}  // namespace

void QueueSitemap(const std::string& url, Site& site, runtime::Step& step) {
  if (ReadsSitemaps(site.options()))
    QueueOnce(TaskOf(internal::TASK_KIND_SITEMAP, url), site, step);
}

void QueueSeedList(const std::string& url, Site& site, runtime::Step& step) {
  internal::Task task = TaskOf(internal::TASK_KIND_SITEMAP, url);
  task.set_rank(rank::kSeeds);
  QueueOnce(task, site, step);
}

bool ReadsSitemaps(const v1::CrawlOptions& options) {
  return !options.list() && !options.no_sitemaps();
}

void QueueOriginFiles(absl::string_view href, Site& site, runtime::Step& step) {
  QueueOnce(OriginTask(href), site, step);
}

internal::OriginFiles UnreadOriginFiles(absl::string_view href, const runtime::FetchError& error) {
  internal::OriginFiles files;
  files.set_origin(web::OriginOf(href));
  files.mutable_robots_txt()->set_url(files.origin() + "/robots.txt");
  runtime::SetFetchError(error, *files.mutable_robots_txt());
  files.mutable_llms_txt()->set_url(files.origin() + "/llms.txt");
  runtime::SetFetchError(error, *files.mutable_llms_txt());
  return files;
}

bool MarkOriginFilesKnown(absl::string_view href, Site& site, runtime::Step& step) {
  return IsNewTask(OriginTask(href), site, step);
}

internal::OriginFiles UnreachableOriginFiles(const internal::ExtractedPage& page) {
  const v1::PageObservation& seen = page.observation();
  internal::OriginFiles files = UnreadOriginFiles(seen.url(), {});
  runtime::CopyFetchError(seen, *files.mutable_llms_txt());
  *files.mutable_robots_txt() = page.unreachable_robots_txt();
  return files;
}

void QueueSitemapsOf(const internal::OriginFiles& files, Site& site, runtime::Step& step) {
  if (!ReadsSitemaps(site.options())) return;
  const internal::SiteFile& file = files.robots_txt();
  const absl::StatusOr<web::Url> base = web::Url::Parse(files.origin());
  // While robots.txt cannot be read, nothing may be fetched.
  const bool unreachable =
      file.has_fetch_error() || file.status_code() == 429 || file.status_code() >= 500;
  if (!base.ok() || (unreachable && !site.options().ignore_robots())) return;
  bool declared = false;
  if (file.status_code() / 100 == 2) {
    const web::RobotsTxt robots(file.body());
    for (const std::string& written : robots.sitemaps()) {
      if (const std::optional<web::Url> url = base->Resolve(written)) {
        QueueSitemap(
            web::ToProduction(site.options().map_origins(), url->href()).value_or(url->href()),
            site, step);
        declared = true;
      }
    }
  }
  if (declared) return;
  internal::Task guess = TaskOf(internal::TASK_KIND_SITEMAP, base->origin() + "/sitemap.xml");
  guess.set_guessed(true);
  QueueOnce(guess, site, step);
}

void QueueProbes(const v1::PageObservation& seen, Site& site, runtime::Step& step) {
  for (const v1::Pass* pass : {&seen.raw_pass(), &seen.rendered_pass()}) {
    // It is otherwise requested with the resources.
    if (site.options().list() || !site.options().no_resources()) break;
    if (pass->written_og_image().empty()) continue;
    const absl::StatusOr<web::Url> image = web::Url::Parse(pass->og_image());
    if (image.ok() && site.scope.Contains(image->href()) &&
        site.crawl->filter.Allows(image->href())) {
      QueueOnce(TaskOf(internal::TASK_KIND_PROBE, image->href()), site, step);
    }
  }
  if (!site.options().check_external()) return;
  for (const v1::Link& link : seen.external_links()) {
    QueueOnce(TaskOf(internal::TASK_KIND_PROBE, link.href()), site, step);
  }
}

void QueueSitemapEntries(const internal::SitemapChunk& chunk, Site& site, runtime::Step& step) {
  for (const std::string& url : chunk.sitemaps()) QueueSitemap(url, site, step);
  internal::SitemapEntry listed;
  listed.set_sitemap_url(chunk.url());
  for (const internal::SitemapUrl& page : chunk.pages()) {
    if (!site.scope.HasHost(page.url())) continue;
    const std::string key = site.keys.SitemapEntry(PageIdOf(site.id(), page.url()));
    // Of several sitemaps that list a page, the first by name counts, whichever is answered first.
    if (internal::SitemapEntry rival; step.Read(key, rival) && rival.sitemap_url() <= chunk.url()) {
      continue;
    }
    listed.set_url(page.url());
    listed.clear_lastmod();
    if (page.has_lastmod()) *listed.mutable_lastmod() = page.lastmod();
    step.Write(key, listed);
  }
}

}  // namespace parallax::coordinator
