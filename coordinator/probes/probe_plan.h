#ifndef PARALLAX_COORDINATOR_PROBES_PROBE_PLAN_H_
#define PARALLAX_COORDINATOR_PROBES_PROBE_PLAN_H_

#include <functional>
#include <string>
#include <vector>

#include "parallax/internal/fetch.pb.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::coordinator {

// Whether a crawl with these options probes its sites at all.
bool MakesSiteProbes(const v1::CrawlOptions& options);

struct ProbedSite {
  // A page that a seed led to.
  std::string seed_url;
  // The home page of its origin, abridged; null if the crawl did not read it.
  const v1::PageObservation* home = nullptr;
  std::function<bool(const std::string& url)> is_in_scope;
};

struct PlannedProbe {
  internal::SiteProbe probe;
  // If not, it goes to the auditor as it is.
  bool is_requested = false;
};

// One for each of the four purposes.
std::vector<PlannedProbe> PlanSiteProbes(const ProbedSite& site, const v1::CrawlOptions& options);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PROBES_PROBE_PLAN_H_
