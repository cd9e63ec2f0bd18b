#ifndef PARALLAX_EXTRACTOR_RENDER_FOREIGN_FRAMES_H_
#define PARALLAX_EXTRACTOR_RENDER_FOREIGN_FRAMES_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace parallax::extractor {

// Knows which frames of a page have another origin than the page, or lie within one that has. A
// frame that has been foreign stays so, wherever it goes next.
class ForeignFrames {
 public:
  ForeignFrames(absl::string_view page_url, const std::string& main_frame);

  void OnAttached(const std::string& frame, const std::string& parent);
  // The frame has asked for the document at `url`, or shows it.
  void OnDocument(const std::string& frame, absl::string_view url);

  // Whether a request comes from one of them. `frame` may be a worker's id, or one that has not
  // been announced yet: then only the request's Referer can vouch for it.
  bool Sent(const std::string& frame, absl::string_view referrer) const;
  bool any() const { return any_; }

 private:
  const std::string origin_;
  absl::flat_hash_map<std::string, bool> is_foreign_;
  bool any_ = false;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_FOREIGN_FRAMES_H_
