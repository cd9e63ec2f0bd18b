#include "cli/args/crawl_flags.h"

#include <cstdint>

#include "cli/args/audit_config.h"
#include "cli/args/extractor_flags.h"
#include "cli/args/target_flags.h"
#include "cli/gate.h"
#include "client/target.h"

namespace parallax::cli {
namespace {

using enum FlagType;

FlagGroup ScopeFlags() {
  return {
      "What to crawl",
      {{.name = "seeds-file",
        .type = kPath,
        .placeholder = "FILE",
        .repeat = Repeat::kYes,
        .help = "A list of URLs, or a CSV or TSV table with a column of them; - is standard input"},
       {.name = "list", .help = "Fetch only the seeds"},
       {.name = "base-url",
        .type = kText,
        .placeholder = "URL",
        .fallback = "http://localhost/",
        .help = "Where a folder is meant to be served"},
       {.name = "scope",
        .type = kChoice,
        .choices = {"host", "prefix", "domain"},
        .fallback = "host",
        .help = "The seed's host with its www twin, only what is below the seed's directory, or "
                "all subdomains"},
       {.name = "include",
        .type = kText,
        .placeholder = "RE",
        .repeat = Repeat::kYes,
        .help = "Follow only URLs that contain a match"},
       {.name = "exclude",
        .type = kText,
        .placeholder = "RE",
        .repeat = Repeat::kYes,
        .help = "Leave out URLs that contain a match"},
       {.name = "no-sitemaps", .help = "Do not read sitemaps"},
       {.name = "follow-nofollow", .help = "Follow nofollow links too"},
       {.name = "ignore-robots", .help = "Fetch what robots.txt disallows"},
       {.name = "check-external", .help = "Request each external link's target once"}}};
}

FlagGroup LimitFlags() {
  return {"Limits",
          {{.name = "max-pages",
            .type = kCount,
            .least = 1,
            .most = UINT64_MAX,
            .help = "Pages for each site"},
           {.name = "max-depth", .type = kCount, .help = "Links away from a seed"},
           {.name = "max-duration",
            .type = kDuration,
            .help = "Pause after this long; the crawl can be resumed"},
           {.name = "max-query-variants",
            .type = kCount,
            .fallback = "1000",
            .help = "Query strings for each path"}}};
}

FlagGroup RequestFlags() {
  return {"Requests",
          {{.name = "concurrency",
            .type = kCount,
            .least = 1,
            .fallback = "4",
            .help = "Requests at once to one host"},
           {.name = "delay", .type = kDuration, .help = "Time between requests to one host"},
           {.name = "timeout", .type = kDuration, .fallback = "30s", .help = "For one request"},
           {.name = "retries",
            .type = kCount,
            .fallback = "2",
            .help = "After a network failure, 429 or 5xx"},
           {.name = "header",
            .letter = 'H',
            .type = kText,
            .placeholder = "'K: V'",
            .repeat = Repeat::kYes,
            .help = "Sent only to the seeds' own hosts, and never shown"},
           {.name = "user-agent",
            .type = kText,
            .placeholder = "UA",
            .help = "Any string, or googlebot for Googlebot's smartphone one"},
           {.name = "allow-network",
            .type = kText,
            .placeholder = "CIDR",
            .repeat = Repeat::kWithCommas,
            .help = "Non-public addresses that may be reached, besides the seeds' own"}}};
}

FlagGroup RenderFlags() {
  return {
      "Rendering",
      {{.name = "render",
        .type = kChoice,
        .choices = {"auto", "always", "never"},
        .fallback = "auto",
        .help = "auto renders each page that can run a script"},
       {.name = "render-timeout", .type = kDuration, .fallback = "20s", .help = "For one page"}}};
}

FlagGroup RerunFlags() {
  return {"Running again",
          {{.name = "max-age",
            .type = kDuration,
            .help = "Reuse pages crawled this recently, with no request"},
           {.name = "force", .help = "Download every page again, changed or not"},
           {.name = "restart", .help = "Abandon an unfinished crawl instead of resuming it"}}};
}

FlagGroup PipelineFlags() {
  return {"Previews and pipelines",
          {{.name = "map-origin",
            .type = kText,
            .placeholder = "PROD=PREVIEW",
            .repeat = Repeat::kYes,
            .help = "Fetch PROD's URLs from PREVIEW, and report them as PROD's"},
           {.name = "detach", .help = "With --server: submit, print the crawl's id and return"}}};
}

}  // namespace

std::vector<FlagGroup> CrawlFlags() {
  return {ScopeFlags(), LimitFlags(),    RequestFlags(), WithExtractorFlags(RenderFlags()),
          RerunFlags(), PipelineFlags(), AuditFlags(),   GateFlags(),
          TargetFlags()};
}

}  // namespace parallax::cli
