#include "runtime/facts/reading.h"

#include <cstdint>
#include <set>

#include "absl/strings/str_join.h"
#include "base/ids.h"
#include "parallax/v1/flag.pb.h"
#include "runtime/facts/facts_version.h"

namespace parallax::runtime {
namespace {

uint32_t DefaultChunkSize() {
  const google::protobuf::FieldDescriptor& field =
      *v1::CrawlOptions::descriptor()->FindFieldByNumber(v1::CrawlOptions::kChunkSizeFieldNumber);
  return static_cast<uint32_t>(std::stoul(field.options().GetExtension(v1::flag).default_value()));
}

std::string AsSortedLines(const google::protobuf::RepeatedPtrField<std::string>& selectors) {
  return absl::StrJoin(std::set(selectors.begin(), selectors.end()), "\n");
}

}  // namespace

internal::Reading ReadingOf(const v1::CrawlOptions& options) {
  internal::Reading reading;
  reading.set_facts_version(kCurrentFacts);
  // The options of a crawl that release 0.1.0 began have no size.
  reading.set_chunk_size(options.has_chunk_size() ? options.chunk_size() : DefaultChunkSize());
  *reading.mutable_content_selector() = options.content_selector();
  *reading.mutable_drop_selector() = options.drop_selector();
  *reading.mutable_map_origins() = options.map_origins();
  return reading;
}

bool IsSameReading(const internal::Reading& a, const internal::Reading& b) {
  return a.facts_version() == b.facts_version() && a.chunk_size() == b.chunk_size() &&
         SelectorsId(a) == SelectorsId(b);
}

std::string SelectorsId(const internal::Reading& reading) {
  if (reading.content_selector().empty() && reading.drop_selector().empty()) return "";
  return base::MakeId(
      {AsSortedLines(reading.content_selector()), AsSortedLines(reading.drop_selector())}, 16);
}

}  // namespace parallax::runtime
