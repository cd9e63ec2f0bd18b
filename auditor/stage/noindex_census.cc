#include "auditor/stage/noindex_census.h"

#include <string>

#include "web/robots/robots_directives.h"

namespace parallax::auditor {

void CountNoindex(const v1::PageObservation& seen, internal::NoindexCensus& census) {
  if (seen.status_code() != 200 || !seen.has_raw_pass() || !EndsOnSite(seen)) return;
  web::RobotsDirectives header;
  for (const std::string& line : seen.x_robots_tag_lines()) header.AddHeader(line);
  web::RobotsDirectives tags;
  for (const v1::Pass* pass : {&seen.raw_pass(), &seen.rendered_pass()}) {
    for (const v1::RobotsTag& tag : pass->robots_tags()) tags.AddMeta(tag.name(), tag.content());
  }
  census.set_pages(census.pages() + 1);
  if (header.noindex) census.set_with_header(census.with_header() + 1);
  if (tags.noindex) census.set_with_tag(census.with_tag() + 1);
}

BlanketNoindex BlanketOf(const internal::NoindexCensus& census) {
  if (census.pages() == 0) return {};
  return {.in_header = census.with_header() > census.pages() / 2,
          .in_tags = census.with_tag() > census.pages() / 2};
}

}  // namespace parallax::auditor
