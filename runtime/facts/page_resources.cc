#include "runtime/facts/page_resources.h"

#include <algorithm>
#include <string>

#include "runtime/facts/facts_version.h"
#include "runtime/facts/page_answer.h"
#include "web/url/site_host.h"

namespace parallax::runtime {
namespace {

bool IsPagination(const v1::LinkTag& tag) {
  return std::ranges::any_of(tag.rel(),
                             [](const std::string& rel) { return rel == "next" || rel == "prev"; });
}

}  // namespace

bool IsFailedCode(const v1::Resource& loaded, const v1::PageObservation& seen) {
  return (loaded.kind() == v1::RESOURCE_KIND_SCRIPT ||
          loaded.kind() == v1::RESOURCE_KIND_STYLESHEET) &&
         loaded.status_code() >= 400 && seen.facts_version() >= kContentAndResources &&
         !seen.render_facts().navigated_away() &&
         web::RegistrableDomain(loaded.url()) == web::RegistrableDomain(seen.url());
}

void ForEachResource(const v1::PageObservation& seen,
                     absl::FunctionRef<void(const v1::NamedResource&)> visit) {
  if (seen.status_code() != 200 || !IsHtmlPage(seen)) return;
  const bool is_rendered = seen.has_rendered_pass() && !seen.render_facts().navigated_away();
  for (const v1::NamedResource& resource : seen.raw_pass().resources()) visit(resource);
  if (is_rendered) {
    for (v1::NamedResource resource : seen.rendered_pass().resources()) {
      // Each pass numbers its choices from 1.
      if (resource.choice() != 0)
        resource.set_choice(resource.choice() + seen.raw_pass().resources_size());
      visit(resource);
    }
  }
  v1::NamedResource other;
  const auto visit_other = [&](const std::string& url, v1::ResourceKind kind) {
    other.set_url(url);
    other.set_kind(kind);
    visit(other);
  };
  for (const v1::Resource& loaded : seen.render_facts().resources()) {
    if (IsFailedCode(loaded, seen)) visit_other(loaded.url(), loaded.kind());
  }
  for (const v1::LinkTag& tag :
       (is_rendered ? seen.rendered_pass() : seen.raw_pass()).link_tags()) {
    if (tag.has_url() && IsPagination(tag)) visit_other(tag.url(), kPaginationTarget);
  }
}

}  // namespace parallax::runtime
