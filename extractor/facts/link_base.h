#ifndef PARALLAX_EXTRACTOR_FACTS_LINK_BASE_H_
#define PARALLAX_EXTRACTOR_FACTS_LINK_BASE_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "web/url/origin_mapping.h"
#include "web/url/site_host.h"
#include "web/url/url.h"
#include "web/url/userinfo.h"

namespace parallax::extractor {

// What the URLs of one document are resolved against.
struct LinkBase {
  std::optional<web::Url> Resolve(absl::string_view written) const {
    std::optional<web::Url> resolved = url.Resolve(written, encoding);
    // A URL of the page's own site loses its "user:password@", as the site's seeds do.
    if (resolved && !web::UserinfoOf(resolved->href()).empty() &&
        web::RegistrableDomain(resolved->href()) == web::RegistrableDomain(page_url)) {
      resolved = url.Resolve(web::WithoutUserinfo(resolved->href()));
    }
    if (!resolved || previews == nullptr) return resolved;
    const std::optional<std::string> mapped = web::ToProduction(*previews, resolved->href());
    return mapped ? url.Resolve(*mapped) : resolved;
  }

  // The URL, or `written` if that is no http(s) URL.
  std::string ResolveOrKeep(absl::string_view written) const {
    const std::optional<web::Url> resolved = Resolve(written);
    return resolved ? resolved->href() : std::string(written);
  }

  web::Url url;
  // A WHATWG name.
  absl::string_view encoding = "UTF-8";
  // Differs from `url` under a <base> tag.
  absl::string_view page_url;
  // Their URLs resolve to production's.
  const web::OriginMappings* previews = nullptr;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_LINK_BASE_H_
