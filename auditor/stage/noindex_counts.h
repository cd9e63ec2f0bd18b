#ifndef PARALLAX_AUDITOR_STAGE_NOINDEX_COUNTS_H_
#define PARALLAX_AUDITOR_STAGE_NOINDEX_COUNTS_H_

#include "auditor/engine/audited_page.h"
#include "parallax/internal/auditor_store.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::auditor {

// Counts an observation of a site, if it is one of the site's 200 HTML pages.
void CountNoindex(const v1::PageObservation& seen, internal::NoindexCounts& counts);

// A noindex is site-wide where more than half of the pages have it: a preview may still serve a few
// static files that its template does not reach.
SiteWideNoindex SiteWideNoindexOf(const internal::NoindexCounts& counts);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_NOINDEX_COUNTS_H_
