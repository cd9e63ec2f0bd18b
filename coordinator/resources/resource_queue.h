#ifndef PARALLAX_COORDINATOR_RESOURCES_RESOURCE_QUEUE_H_
#define PARALLAX_COORDINATOR_RESOURCES_RESOURCE_QUEUE_H_

#include "coordinator/site/site.h"
#include "parallax/internal/coordinator_store.pb.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/stage/stage.h"

// Resources are held until the site's pages are done. By then it is known which of them a render or
// a link has fetched already, so each is requested once however the answers were timed.
namespace parallax::coordinator {

// Whether the crawl makes requests of its own for resources.
bool RequestsResources(const v1::CrawlOptions& options);

// Queues what an accepted page names, and keeps what its requests have shown of resources.
void QueueResourcesOf(const internal::ExtractedPage& page, Site& site, runtime::Step& step);

// Takes a resource's answer, before it is published: stores it, and queues what it names.
void SettleResource(internal::Probe& probe, Site& site, runtime::Step& step);

// Call it once the pages are done. Admits one batch of the held resources; true if it did so now.
bool AdmitHeldResources(Site& site, runtime::Step& step);

// Whether a queued task is a resource that is not to be requested after all: options that came with
// a resume rule it out, or the site keeps refusing such requests.
bool IsDroppedResource(const internal::Task& task, const Site& site);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESOURCES_RESOURCE_QUEUE_H_
