#include "extractor/render/foreign_frames.h"

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "web/url/site_host.h"

namespace parallax::extractor {

ForeignFrames::ForeignFrames(absl::string_view page_url, const std::string& main_frame)
    : origin_(web::OriginOf(page_url)), is_foreign_({{main_frame, false}}) {}

void ForeignFrames::OnAttached(const std::string& frame, const std::string& parent) {
  const bool parent_is_foreign = Sent(parent, "");
  is_foreign_[frame] |= parent_is_foreign;
}

void ForeignFrames::OnDocument(const std::string& frame, absl::string_view url) {
  // A blank or inline document has its parent's origin, and a blob that of its maker.
  if (absl::StartsWith(url, "about:") ||
      web::OriginOf(absl::StripPrefix(url, "blob:")) == origin_) {
    return;
  }
  is_foreign_[frame] = any_ = true;
}

bool ForeignFrames::Sent(const std::string& frame, absl::string_view referrer) const {
  const auto known = is_foreign_.find(frame);
  if (known != is_foreign_.end()) return known->second;
  return any_ && web::OriginOf(referrer) != origin_;
}

}  // namespace parallax::extractor
