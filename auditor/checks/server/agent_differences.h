#ifndef PARALLAX_AUDITOR_CHECKS_SERVER_AGENT_DIFFERENCES_H_
#define PARALLAX_AUDITOR_CHECKS_SERVER_AGENT_DIFFERENCES_H_

#include <string>
#include <vector>

#include "auditor/engine/audited_page.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::auditor {

// How two fetches of one page differ. The first is always the crawl's own, which may have been
// rendered.

// How the server turned the request away: "403", "a bot challenge" or "a dropped connection". "" if
// it did not.
std::string RefusalOf(const v1::PageObservation& seen);

// Both have one status at one URL, and neither is a bot challenge.
bool EndAlike(const v1::PageObservation& ours, const v1::PageObservation& other);

struct HeadDifference {
  // "noindex", "canonical", "title" and so on.
  std::string signal;
  // It decides whether, or where, the page is indexed.
  bool is_decisive = false;
  std::string ours;
  std::string other;
};

// The signals whose value in `other` is that of neither of our passes, the decisive ones first.
// Whether a tag is in the head or the body makes no difference.
std::vector<HeadDifference> HeadDifferences(const AuditedPage& ours, const AuditedPage& other);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SERVER_AGENT_DIFFERENCES_H_
