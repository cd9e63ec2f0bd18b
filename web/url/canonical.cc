#include "web/url/canonical.h"

#include <cstddef>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "web/http/header_values.h"
#include "web/url/url.h"

namespace parallax::web {
namespace {

void AddDistinct(const std::string& url, std::vector<std::string>& urls) {
  // Two are a conflict already, and the bound keeps a page of thousands from being quadratic.
  constexpr size_t kMaxCanonicals = 32;
  if (urls.size() < kMaxCanonicals && !absl::c_linear_search(urls, url)) urls.push_back(url);
}

}  // namespace

std::vector<std::string> TagCanonicals(const v1::Pass& pass) {
  std::vector<std::string> targets;
  for (const v1::CanonicalTag& tag : pass.canonicals()) {
    if (tag.place() == v1::PLACE_HEAD && tag.has_url() && !tag.is_qualified() &&
        !absl::StripAsciiWhitespace(tag.written_href()).empty()) {
      AddDistinct(tag.url(), targets);
    }
  }
  return targets;
}

std::vector<std::string> HeaderCanonicals(const v1::PageObservation& seen) {
  std::vector<std::string> targets;
  if (!seen.has_link_header()) return targets;
  const absl::StatusOr<Url> base = Url::Parse(seen.url());
  if (!base.ok()) return targets;
  for (const HeaderLink& link : ParseLinkHeader(seen.link_header())) {
    if (!absl::c_linear_search(link.rel, "canonical") || link.target.empty()) continue;
    if (const std::optional<Url> url = base->Resolve(link.target)) {
      AddDistinct(url->href(), targets);
    }
  }
  return targets;
}

std::string CanonicalInForce(const v1::PageObservation& seen) {
  std::vector<std::string> targets;
  if (!seen.render_facts().navigated_away()) targets = TagCanonicals(seen.rendered_pass());
  if (targets.empty()) targets = TagCanonicals(seen.raw_pass());
  if (targets.empty()) targets = HeaderCanonicals(seen);
  return targets.empty() ? "" : std::move(targets.front());
}

}  // namespace parallax::web
