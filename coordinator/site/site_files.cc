#include "coordinator/site/site_files.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "web/robots/robots_txt.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::coordinator {
namespace {

// Indexes that name further indexes can go on for ever.
constexpr uint32_t kMaxSitemaps = 50'000;

// True the first time that the crawl asks.
bool IsNewTask(internal::TaskKind kind, const std::string& url, Site& site, runtime::Step& step) {
  const std::string name = absl::StrCat(kind, " ", url);
  if (url.size() > kMaxUrlBytes || site.recent.SeenBefore(site.epoch, name, false, 0)) return false;
  const std::string key = site.keys.Queued(base::MakeId({name}));
  if (step.Get(key)) return false;
  step.Put(key, "");
  return true;
}

bool QueueOnce(internal::TaskKind kind, const std::string& url, Site& site, runtime::Step& step,
               bool guessed = false) {
  if (!IsNewTask(kind, url, site, step)) return false;
  internal::Task task;
  task.set_kind(kind);
  task.set_url(url);
  task.set_rank(kind == internal::TASK_KIND_PROBE ? rank::kProbes : rank::kSiteFiles);
  task.set_guessed(guessed);
  site.frontier.Add(task, step);
  return true;
}

void QueueSitemap(const std::string& url, bool guessed, Site& site, runtime::Step& step) {
  if (site.run.sitemap_count() < kMaxSitemaps &&
      QueueOnce(internal::TASK_KIND_SITEMAP, url, site, step, guessed)) {
    site.run.set_sitemap_count(site.run.sitemap_count() + 1);
  }
}

}  // namespace

bool ReadsSitemaps(const v1::CrawlOptions& options) {
  return !options.list() && !options.no_sitemaps();
}

void QueueOriginFiles(absl::string_view href, Site& site, runtime::Step& step) {
  QueueOnce(internal::TASK_KIND_ORIGIN, web::OriginOf(href) + "/", site, step);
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
  return IsNewTask(internal::TASK_KIND_ORIGIN, web::OriginOf(href) + "/", site, step);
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
        QueueSitemap(url->href(), /*guessed=*/false, site, step);
        declared = true;
      }
    }
  }
  if (!declared) QueueSitemap(base->origin() + "/sitemap.xml", /*guessed=*/true, site, step);
}

void QueueProbes(const v1::PageObservation& seen, Site& site, runtime::Step& step) {
  for (const v1::Pass* pass : {&seen.raw_pass(), &seen.rendered_pass()}) {
    if (site.options().list() || pass->written_og_image().empty()) continue;
    const absl::StatusOr<web::Url> image = web::Url::Parse(pass->og_image());
    if (image.ok() && site.scope.Contains(image->href()) &&
        site.crawl->filter.Allows(image->href())) {
      QueueOnce(internal::TASK_KIND_PROBE, image->href(), site, step);
    }
  }
  if (!site.options().check_external()) return;
  for (const v1::Link& link : seen.external_links()) {
    QueueOnce(internal::TASK_KIND_PROBE, link.href(), site, step);
  }
}

void QueueSitemapEntries(const internal::SitemapChunk& chunk, Site& site, runtime::Step& step) {
  for (const std::string& url : chunk.sitemaps()) QueueSitemap(url, /*guessed=*/false, site, step);
  internal::SitemapEntry listed;
  listed.set_sitemap_url(chunk.url());
  for (const internal::SitemapUrl& page : chunk.pages()) {
    if (!site.scope.HasHost(page.url())) continue;
    listed.set_url(page.url());
    listed.clear_lastmod();
    if (page.has_lastmod()) *listed.mutable_lastmod() = page.lastmod();
    step.Write(site.keys.SitemapEntry(base::PageId(site.id(), page.url())), listed);
  }
}

}  // namespace parallax::coordinator
