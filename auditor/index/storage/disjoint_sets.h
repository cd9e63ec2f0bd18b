#ifndef PARALLAX_AUDITOR_INDEX_STORAGE_DISJOINT_SETS_H_
#define PARALLAX_AUDITOR_INDEX_STORAGE_DISJOINT_SETS_H_

#include <algorithm>

#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"

namespace parallax::auditor {

// Union-find, with path halving. `parents` has for each URL a lower one in its set, or 0.

inline UrlId SetOf(UrlId url, ScratchArray<UrlId>& parents) {
  while (const UrlId parent = parents[url]) {
    const UrlId grandparent = parents[parent];
    if (grandparent == 0) return parent;
    parents.Edit(url) = grandparent;
    url = grandparent;
  }
  return url;
}

inline void JoinSets(UrlId a, UrlId b, ScratchArray<UrlId>& parents) {
  a = SetOf(a, parents);
  b = SetOf(b, parents);
  if (a != b) parents.Edit(std::max(a, b)) = std::min(a, b);
}

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_STORAGE_DISJOINT_SETS_H_
