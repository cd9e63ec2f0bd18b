#ifndef PARALLAX_COORDINATOR_FRONTIER_STORED_COPY_H_
#define PARALLAX_COORDINATOR_FRONTIER_STORED_COPY_H_

#include <string>

#include "coordinator/site/site.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Adds to a page's request, which has its policy, what is stored of the URL at which it starts.
// That is the answer itself if this crawl has had one, and then the result is true.
bool OfferStoredCopy(internal::FetchRequest& request, const Site& site, runtime::Step& step);

// Lets an accepted page's response serve the crawl's other tasks that lead to its URL.
void KeepAnswer(const internal::ExtractedPage& page, const Site& site, runtime::Step& step);

// For a URL whose stored body is lost.
void ForgetStoredCopy(const std::string& url, const Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_STORED_COPY_H_
