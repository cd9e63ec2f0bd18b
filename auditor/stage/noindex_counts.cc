#include "auditor/stage/noindex_counts.h"

#include <string>

#include "web/robots/robots_directives.h"

namespace parallax::auditor {

void CountNoindex(const v1::PageObservation& seen, internal::NoindexCounts& counts) {
  if (seen.status_code() != 200 || !seen.has_raw_pass() || !EndsOnSite(seen)) return;
  web::RobotsDirectives header;
  for (const std::string& line : seen.x_robots_tag_lines()) header.AddHeader(line);
  web::RobotsDirectives tags;
  for (const v1::Pass* pass : {&seen.raw_pass(), &seen.rendered_pass()}) {
    for (const v1::RobotsTag& tag : pass->robots_tags()) tags.AddMeta(tag.name(), tag.content());
  }
  counts.set_pages(counts.pages() + 1);
  if (header.noindex) counts.set_with_header(counts.with_header() + 1);
  if (tags.noindex) counts.set_with_tag(counts.with_tag() + 1);
}

SiteWideNoindex SiteWideNoindexOf(const internal::NoindexCounts& counts) {
  if (counts.pages() == 0) return {};
  return {.in_header = counts.with_header() > counts.pages() / 2,
          .in_tags = counts.with_tag() > counts.pages() / 2};
}

}  // namespace parallax::auditor
