#ifndef PARALLAX_WEB_HTTP_MEDIA_TYPE_H_
#define PARALLAX_WEB_HTTP_MEDIA_TYPE_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// The lower-case type without parameters, "text/html"; empty if `content_type` names none.
std::string MediaTypeOf(absl::string_view content_type);

// The charset parameter, unquoted; empty if there is none.
std::string CharsetOf(absl::string_view content_type);

// Whether a browser would show this as HTML or XHTML. The body is sniffed if no type is named.
bool IsHtml(absl::string_view content_type, absl::string_view body);

// Whether this is a PDF. The body is sniffed if the type says no more than that it is a download.
bool IsPdf(absl::string_view content_type, absl::string_view body);

// Whether the type is HTML, XML, text (JSON and scripts too, but no event stream) or PDF.
bool IsTextType(absl::string_view content_type);

// Whether no type is named, and a browser would take a body that starts so for one of those.
bool IsSniffedAsText(absl::string_view content_type, absl::string_view start);

// Whether the bytes start like an HTML page, whatever type they were sent as.
bool LooksLikeHtml(absl::string_view body);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_HTTP_MEDIA_TYPE_H_
