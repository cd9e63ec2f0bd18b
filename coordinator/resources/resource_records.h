#ifndef PARALLAX_COORDINATOR_RESOURCES_RESOURCE_RECORDS_H_
#define PARALLAX_COORDINATOR_RESOURCES_RESOURCE_RECORDS_H_

#include <optional>

#include "coordinator/site/site.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Keeps a good answer for the site's next crawl, and forgets one that no longer holds.
void StoreResource(const internal::Probe& probe, const Site& site, runtime::Step& step);

// Makes a resource's request conditional or needless, where an earlier crawl's answer allows that.
void OfferStoredResource(internal::FetchRequest& request, const Site& site, runtime::Step& step);

// What a request for a page shows of the same URL as a resource, as when a thumbnail links to its
// image. Nothing if the checks would need the body.
std::optional<internal::Probe> ProbeOfPageRequest(const v1::PageObservation& seen);

// The stored answer that a render's 304 has confirmed, if the two have the same validators.
std::optional<internal::Probe> ConfirmedResource(const internal::Probe& not_modified,
                                                 const Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESOURCES_RESOURCE_RECORDS_H_
