#ifndef PARALLAX_AUDITOR_INDEX_TWINS_H_
#define PARALLAX_AUDITOR_INDEX_TWINS_H_

#include <cstdint>
#include <functional>

#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"

namespace parallax::auditor {

// Twins are indexable pages with equal title and main text, whose URLs differ only in one of these.
enum class TwinKind : uint8_t { kCase, kSlash, kIndexFile, kQuery };

// Sets the context's `copies` and `family_parents`. The hreflang clusters must be known.
IncrementalTask FindTwins(SiteAuditContext& site);

// The same number for pages that are no duplicates of one another: twins and hreflang alternates.
UrlId FamilyOf(UrlId url, SiteAuditContext& site);

// Calls `visit` for each page that has twins of this kind, with the group that it is in. Pages that
// `may_be_shell` have groups of their own, and may be no twins at all.
IncrementalTask EachTwin(SiteAuditContext& site, TwinKind kind,
                         std::function<void(UrlId, const UrlSample& group)> visit);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_TWINS_H_
