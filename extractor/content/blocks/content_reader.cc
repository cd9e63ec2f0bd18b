#include "extractor/content/blocks/content_reader.h"

#include <algorithm>

namespace parallax::extractor {
namespace {

// The most text of an empty shell. A request to turn on scripts has less too.
constexpr size_t kMaxShellBytes = 500;

}  // namespace

void ContentReader::Open(const Element& element) {
  const uint32_t number = elements_++;
  Mark mark = Mark::kNone;
  if (!marks_.content.empty() && marks_.content.contains(number)) mark = Mark::kContent;
  if (!marks_.dropped.empty() && marks_.dropped.contains(number)) mark = Mark::kDropped;
  if (noscript_depth_ > 0) {
    ++noscript_depth_;
  } else if (element.kind.tag == Tag::kNoscript && body_.takes_text()) {
    noscript_depth_ = 1;
    return noscript_.Open({.name = "div", .kind = KindOf("div")}, mark);
  }
  // The streaming pass leaves out the attributes that a late <html> or <body> adds to the first.
  if (element.kind.tag == Tag::kBody || element.name == "html") {
    return current().Open({.name = element.name, .kind = element.kind}, mark);
  }
  current().Open(element, mark);
}

void ContentReader::Close() {
  current().Close();
  if (noscript_depth_ > 0) --noscript_depth_;
}

BlockModel ContentReader::Finish() && {
  BlockModel body = std::move(body_).Finish();
  if (body.text.size() > kMaxShellBytes || std::ranges::any_of(body.boxes, &Box::is_marked)) {
    return body;
  }
  BlockModel noscript = std::move(noscript_).Finish();
  if (noscript.text.size() <= kMaxShellBytes + 2 * body.text.size()) return body;
  noscript.head = std::move(body.head);
  noscript.is_of_noscript = true;
  return noscript;
}

}  // namespace parallax::extractor
