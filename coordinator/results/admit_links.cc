#include "coordinator/results/admit_links.h"

#include <algorithm>
#include <string>

#include "web/robots/robots_directives.h"
#include "web/url/canonical.h"
#include "web/url/url.h"

namespace parallax::coordinator {
namespace {

bool ForbidsFollowing(const v1::PageObservation& seen, const v1::Pass& pass,
                      const v1::CrawlOptions& options) {
  web::RobotsDirectives directives;
  for (const std::string& line : seen.x_robots_tag_lines()) directives.AddHeader(line);
  for (const v1::RobotsTag& tag : pass.robots_tags()) directives.AddMeta(tag.name(), tag.content());
  // A preview's blanket rule is usually "noindex, nofollow".
  return directives.nofollow && !(directives.noindex && options.audit().ignore_noindex());
}

}  // namespace

void ForEachFollowableUrl(const v1::PageObservation& seen, const v1::CrawlOptions& options,
                          absl::FunctionRef<void(absl::string_view href, bool nofollow)> visit) {
  // Search engines take links from both passes, so one pass that allows it is enough.
  const bool page_forbids =
      ForbidsFollowing(seen, seen.raw_pass(), options) &&
      (!seen.has_rendered_pass() || ForbidsFollowing(seen, seen.rendered_pass(), options));
  for (const v1::Link& link : seen.internal_links()) {
    const bool forbidden = page_forbids || std::ranges::count(link.rel(), "nofollow") > 0;
    visit(link.href(), forbidden && !options.follow_nofollow());
  }

  const auto visit_if_url = [&](const std::string& href) {
    if (const absl::StatusOr<web::Url> url = web::Url::Parse(href); url.ok())
      visit(url->href(), false);
  };
  for (const v1::Pass* pass : {&seen.raw_pass(), &seen.rendered_pass()}) {
    for (const v1::CanonicalTag& tag : pass->canonicals()) {
      if (tag.has_url()) visit(tag.url(), false);
    }
  }
  for (const std::string& href : web::HeaderCanonicals(seen)) visit(href, false);
  for (const auto* alternates : {&seen.hreflang_attributes(), &seen.rendered_pass().hreflangs()}) {
    for (const v1::HreflangAttribute& alternate : *alternates) visit_if_url(alternate.href());
  }
  if (seen.has_client_redirect()) visit_if_url(seen.client_redirect());
}

}  // namespace parallax::coordinator
