#ifndef PARALLAX_WEB_URL_FRAGMENT_H_
#define PARALLAX_WEB_URL_FRAGMENT_H_

#include <cstdint>

#include "absl/strings/string_view.h"

namespace parallax::web {

// FNV-1a of an id, an <a name> or a fragment. Observations store it, so it never changes.
constexpr uint32_t AnchorHash(absl::string_view name) {
  uint32_t hash = 0x811c9dc5;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x01000193;
  return hash;
}

// Whether a fragment, without its "#", is meant to name an element. Others are read by the browser
// itself, as "top" is, or by a script, as "/route" and "tab=2" are.
bool NamesAnAnchor(absl::string_view fragment);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_FRAGMENT_H_
