#ifndef PARALLAX_WEB_URL_MEANING_ANALYTICS_H_
#define PARALLAX_WEB_URL_MEANING_ANALYTICS_H_

#include "absl/strings/string_view.h"

namespace parallax::web {

// Whether the resource at a `Url::href()` serves analytics or adverts, and so adds nothing that a
// search engine needs.
bool IsAnalyticsOrAdvert(absl::string_view href);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_MEANING_ANALYTICS_H_
