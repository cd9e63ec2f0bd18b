#include "extractor/selectors/element_tree.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace parallax::extractor {

void ElementTree::Open(const Element& element) {
  if (inert_depth_ > 0) {
    ++inert_depth_;
    return;
  }
  const size_t count = element.attributes.size();
  Attribute* attributes = std::pmr::polymorphic_allocator<Attribute>(&arena_).allocate(count);
  for (size_t i = 0; const auto& [name, value] : element.attributes) {
    std::construct_at(attributes + i++, Attribute{Keep(name), Keep(value)});
  }
  Node node = {.element = element,
               .parent = std::exchange(innermost_, size()),
               .previous_sibling = std::exchange(last_child_, kNone),
               .text_begin = text_.size()};
  node.element.name = Keep(element.name);
  node.element.attributes = {attributes, count};
  nodes_.push_back(node);
  if (element.kind.tag == Tag::kTemplate && element.space == Namespace::kHtml &&
      !element.IsShadowRoot()) {
    inert_depth_ = 1;
  }
}

void ElementTree::Text(absl::string_view text) {
  if (inert_depth_ == 0) text_.append(text.data(), text.size());
}

void ElementTree::Close() {
  if (inert_depth_ > 0) --inert_depth_;
  if (inert_depth_ > 0) return;
  Node& node = nodes_[innermost_];
  node.end = size();
  node.text_end = text_.size();
  last_child_ = std::exchange(innermost_, node.parent);
}

void ElementTree::Play(DocumentEvents& events) const {
  events.HeadWrittenUpTo(head_end_);
  if (!nodes_.empty()) Play(0, events);
}

void ElementTree::Play(uint32_t number, DocumentEvents& events) const {
  const Node& top = nodes_[number];
  size_t played = top.text_begin;
  const auto play_text_up_to = [&](size_t end) {
    if (end > played) events.Text(absl::string_view(text_).substr(played, end - played));
    played = end;
  };
  uint32_t open = top.parent;
  const auto close_within = [&](uint32_t ancestor) {
    for (; open != ancestor; open = nodes_[open].parent) {
      play_text_up_to(nodes_[open].text_end);
      events.Close();
    }
  };
  for (uint32_t next = number; next < top.end; open = next++) {
    close_within(nodes_[next].parent);
    play_text_up_to(nodes_[next].text_begin);
    events.Open(nodes_[next].element);
  }
  close_within(top.parent);
}

absl::string_view ElementTree::Keep(absl::string_view text) {
  char* copy = static_cast<char*>(arena_.allocate(text.size() + 1, 1));
  std::ranges::copy(text, copy);
  return {copy, text.size()};
}

}  // namespace parallax::extractor
