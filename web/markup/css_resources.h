#ifndef PARALLAX_WEB_MARKUP_CSS_RESOURCES_H_
#define PARALLAX_WEB_MARKUP_CSS_RESOURCES_H_

#include "absl/strings/string_view.h"
#include "web/markup/resource_list.h"

namespace parallax::web {

// A quick test that rules out most CSS.
bool MayNameResources(absl::string_view css);

// Adds what a stylesheet or a style attribute names by url() and @import. The sources of one
// @font-face rule are one choice. Any input parses.
void AddCssResources(absl::string_view css, ResourceList& resources);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_MARKUP_CSS_RESOURCES_H_
