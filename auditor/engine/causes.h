#ifndef PARALLAX_AUDITOR_ENGINE_CAUSES_H_
#define PARALLAX_AUDITOR_ENGINE_CAUSES_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "auditor/engine/check.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::auditor {

// A finding's part in causes. A name stands for one `Cause` at one URL, however that is spelled.
struct CauseRole {
  // The name of the cause that the finding is; "" for none.
  std::string reports;
  // The names of those that it may follow from, the likeliest first.
  std::vector<std::string> follows;
  // Set if it may stand in for the first of `follows`. Among such findings the lowest rank does.
  std::string stand_in_rank;
  // The name that all URLs with the same empty shell share. Its cause is the finding on the first
  // of them that reports one, and a finding whose own page reports none follows from that.
  std::string shared_shell;
};

// `cause_urls` are the places where `check.follows` may lie.
CauseRole RoleOf(const Check& check, const v1::Finding& finding,
                 absl::Span<const std::string> cause_urls);

// The `shared_shell` of a page check's findings; "" unless scripts fill the page's empty HTML.
std::string SharedShellOf(const Check& check, const AuditedPage& page);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_CAUSES_H_
