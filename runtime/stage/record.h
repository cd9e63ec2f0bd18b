#ifndef PARALLAX_RUNTIME_STAGE_RECORD_H_
#define PARALLAX_RUNTIME_STAGE_RECORD_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace parallax::runtime {

// The values are stored: add new ones at the end.
enum class Topic : uint8_t {
  kFrontier,       // internal::FrontierMessage, by site or project, to coordinators
  kFetchRequests,  // internal::FetchRequest, by registrable domain, to fetchers
  kRawResponses,   // internal::RawResponse, by URL, to extractors
  kExtracted,      // internal::Extracted, by site, to coordinators
  kObservations,   // v1::PageObservation, by site, to auditors; public
  kSiteEvents,     // internal::SiteEvent, by site, to auditors
  kPageChanges,    // v1::PageChange, by site; public
  kCrawlEvents,    // v1::CrawlEvent, by project; public
  kFindings,       // v1::Finding, by site; public
};

// "fetch-requests" and so on, without a prefix.
absl::string_view TopicName(Topic topic);

// One message on the bus. Records of one sender with the same topic and route arrive in order.
struct Record {
  Topic topic = Topic::kFrontier;
  // It goes to partition, and so to shard, `route % shard count`. Not set on receipt.
  uint64_t route = 0;
  // Set on public topics: the record's id, and its project.
  std::string key;
  std::string project;
  // A serialised protobuf message.
  std::string value;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STAGE_RECORD_H_
