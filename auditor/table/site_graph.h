#ifndef PARALLAX_AUDITOR_TABLE_SITE_GRAPH_H_
#define PARALLAX_AUDITOR_TABLE_SITE_GRAPH_H_

#include <cstdint>

#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/url_interner.h"
#include "parallax/internal/auditor_store.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::auditor {

// What a crawl learnt of one URL: by its own request, else as the end of another's redirects, else
// by a probe.
struct GraphUrl {
  // 0 if the crawl never came to it.
  UrlId final_url;
  // The requested URL whose observation describes the page at this very URL, if any.
  UrlId described_by;
  UrlId client_redirect;
  FinalAnswer answer;
  uint16_t first_status;
  bool was_requested : 1;
  bool is_seed : 1;
  bool loops : 1;
  // In `SiteGraph::links`. Empty unless it is a page of the site that answered 2xx.
  Extent links;
};

// One for each page and internal target other than the page itself.
struct GraphLink {
  UrlId target : 30;
  // Only a frame leads there.
  bool is_frame : 1;
  // Every link there is nofollow.
  bool is_nofollow : 1;
};

// The URLs of one site's crawl and the links between them, in flat memory. Only the numbers of URLs
// depend on the order in which segments were read.
class SiteGraph {
 public:
  enum class Links : bool { kLeftOut, kKept };

  explicit SiteGraph(Links kept);

  void Read(const internal::Segment& segment);

  // Whether this is the one observation that stands for the page at its final URL.
  bool Describes(const v1::PageObservation& seen);

  Scratch scratch;
  UrlInterner numbers;
  // By `UrlId`.
  ScratchArray<GraphUrl> urls;
  ScratchArray<GraphLink> links;

 private:
  void Add(const v1::PageObservation& seen);
  void Add(const internal::Probe& probe);
  Extent AddLinks(const v1::PageObservation& seen, UrlId source);

  const Links kept_;
};

// Whether the crawl follows the observation's links: it is a page of the site that answered 2xx.
bool IsLinkSource(const v1::PageObservation& seen);

// The status of the first response to an observation or a probe; 0 if there was none.
template <typename Record>
int FirstStatusOf(const Record& record) {
  return record.redirect_chain().empty() ? record.status_code()
                                         : record.redirect_chain(0).status_code();
}

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TABLE_SITE_GRAPH_H_
