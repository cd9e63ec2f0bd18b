#ifndef PARALLAX_WEB_ROBOTS_AGENTS_H_
#define PARALLAX_WEB_ROBOTS_AGENTS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::web {

// Parallax's own token in robots.txt.
inline constexpr absl::string_view kRobotsToken = "Parallax";

// The crawlers whose access is recorded: the built-in ones, then `extra`. One of those with a
// built-in token, in any case, replaces it.
std::vector<v1::Agent> TrackedAgents(const google::protobuf::RepeatedPtrField<v1::Agent>& extra);

// The crawler that a value of --compare-agent stands for.
struct ComparedAgent {
  // The tracked agent whose token the value is, or holds. With no token, it obeys "*".
  v1::Agent agent;
  // The User-Agent header.
  std::string user_agent;
};

ComparedAgent ComparedAgentOf(absl::string_view value,
                              const google::protobuf::RepeatedPtrField<v1::Agent>& extra = {});

}  // namespace parallax::web

#endif  // PARALLAX_WEB_ROBOTS_AGENTS_H_
