#ifndef PARALLAX_COORDINATOR_PROBES_SITE_PROBES_H_
#define PARALLAX_COORDINATOR_PROBES_SITE_PROBES_H_

#include "coordinator/site/site.h"
#include "parallax/internal/fetch.pb.h"
#include "parallax/v1/observation.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Site probes and the fetches of --compare-agent. They follow the site's last page, and each goes
// to the auditor with all that is needed to judge it.

// Keeps what the probes will need of an observation.
void NoteForProbes(const v1::PageObservation& seen, Site& site, runtime::Step& step);

// Queues the next batch. True if none is left to queue.
bool QueueSiteProbes(Site& site, runtime::Step& step);

// Whether the probe goes to an address where the site may well have no server.
bool IsOfOtherAddress(const internal::SiteProbe& probe);

// Fits a request for a page's URL to the probe.
void PrepareRequest(const internal::SiteProbe& probe, internal::FetchRequest& request);

// Makes a worker's `result` the whole probe, of which `so_far` is the task's part.
void JoinAnswer(internal::SiteProbe so_far, internal::SiteProbe& result);

// Sends a joined probe to the auditor, or first queues the fetch that must confirm a difference.
void FinishSiteProbe(internal::SiteProbe probe, Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PROBES_SITE_PROBES_H_
