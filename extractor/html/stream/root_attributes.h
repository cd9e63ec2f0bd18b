#ifndef PARALLAX_EXTRACTOR_HTML_STREAM_ROOT_ATTRIBUTES_H_
#define PARALLAX_EXTRACTOR_HTML_STREAM_ROOT_ATTRIBUTES_H_

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// The attributes of <html> or of <body>, to which each later tag of that name adds its own. They
// are kept from one pass over a document for the next, which opens the element with all of them.
class RootAttributes {
 public:
  // Returns what the element opens with, given the attributes of its first tag.
  absl::Span<const Attribute> Open(absl::Span<const Attribute> written);

  // False if a later tag adds an attribute that extraction reads.
  [[nodiscard]] bool MeetLateTag(absl::Span<const Attribute> written);

  // Whether that has happened since the last call.
  bool TakeGrowth() { return std::exchange(has_grown_, false); }

 private:
  bool AddIfNew(const Attribute& attribute);

  std::deque<std::string> texts_;
  // Views of `texts_`.
  std::vector<Attribute> attributes_;
  bool has_grown_ = false;
};

struct DocumentRoots {
  RootAttributes html;
  RootAttributes body;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_STREAM_ROOT_ATTRIBUTES_H_
