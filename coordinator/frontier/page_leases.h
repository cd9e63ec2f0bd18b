#ifndef PARALLAX_COORDINATOR_FRONTIER_PAGE_LEASES_H_
#define PARALLAX_COORDINATOR_FRONTIER_PAGE_LEASES_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::coordinator {

// How far a leased page has come. A lease lasts through all the requests that its page needs.
struct PageLease {
  // The URL that is asked for now.
  const std::string& url() const { return handover ? handover->next_url() : lease.url(); }

  internal::Lease lease;
  // Set once it has been redirected.
  std::optional<internal::Handover> handover;
  // It is not with a worker, but waits for another page.
  bool waits = false;
  // Its request is answered with another task's response.
  bool is_repeat = false;
  // Set once it has come back unrendered under RENDER_MODE_SAMPLE; the response if that can be
  // rendered as it is stored.
  uint64_t template_id = 0;
  std::optional<internal::StoredResponse> unrendered;
  bool is_sample = false;
};

// A site's leased pages, and what they wait for. Like leases it lives only in memory: after a
// restart each page starts again at its own URL. page_route.h drives it.
struct PageLeases {
  // The lease that is requesting a URL, and the keys of those that wait for its answer.
  struct Download {
    std::string key;
    std::vector<std::string> waiting;
  };
  // A template's samples that are under way, and the keys of the pages that wait for them.
  struct Samples {
    int under_way = 0;
    std::deque<std::string> waiting;
  };

  absl::node_hash_map<std::string, PageLease> by_key;
  absl::flat_hash_map<std::string, Download> downloads;
  absl::node_hash_map<uint64_t, Samples> samples;
};

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_PAGE_LEASES_H_
