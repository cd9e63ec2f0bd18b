#ifndef PARALLAX_WEB_HTTP_PAGE_METHOD_H_
#define PARALLAX_WEB_HTTP_PAGE_METHOD_H_

#include "absl/strings/string_view.h"

namespace parallax::web {

// Whether a rendering page may send a request with this method. Any other is meant to change
// something. POST is allowed because pages also read with it.
inline bool PageMaySend(absl::string_view method) {
  return method == "GET" || method == "HEAD" || method == "OPTIONS" || method == "POST";
}

}  // namespace parallax::web

#endif  // PARALLAX_WEB_HTTP_PAGE_METHOD_H_
