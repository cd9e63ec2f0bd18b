#ifndef PARALLAX_COORDINATOR_FRONTIER_LINK_ORDER_H_
#define PARALLAX_COORDINATOR_FRONTIER_LINK_ORDER_H_

#include <cstdint>

#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Pages are fetched and published in any order, but their links are admitted in the order in which
// the pages themselves were, once all seeds are known. So the crawl is exactly breadth-first, and
// timing decides neither which pages a limit leaves out nor any page's depth or referrer.

// Admits the links of the page with this turn now, or keeps them until it comes. Every page with a
// turn must come here or be withdrawn.
void AdmitInTurn(uint64_t turn, const internal::Outlinks& links, Site& site, runtime::Step& step);

// Admits a batch of the kept links whose turn has come. True if there may be more.
bool AdmitWaitingLinks(Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_LINK_ORDER_H_
