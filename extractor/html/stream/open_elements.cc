#include "extractor/html/stream/open_elements.h"

#include <algorithm>
#include <iterator>

namespace parallax::extractor {
namespace {

// With more of one name, the standard may drop the oldest from the list.
constexpr size_t kMaxAlikeFormatting = 3;

}  // namespace

std::optional<size_t> OpenElements::FindInScope(TagGroup group) const {
  return Find([group](const TagRule& rule) { return rule.group == group; },
              [](const TagRule& rule) { return rule.limits_scope; });
}

void OpenElements::Open(const TagRule& rule, absl::Span<const Attribute> attributes, size_t offset,
                        Namespace space) {
  const Entry parent = stack_.empty() ? Entry{} : top();
  const bool hides_paragraph = rule.limits_scope || rule.group == TagGroup::kButton;
  Entry& entry = stack_.emplace_back();
  entry.rule = &rule;
  entry.offset = offset;
  entry.space = space;
  entry.has_paragraph_in_scope =
      rule.group == TagGroup::kParagraph || (parent.has_paragraph_in_scope && !hides_paragraph);
  entry.in_select = parent.in_select || rule.group == TagGroup::kSelect;
  entry.in_template = parent.in_template || rule.group == TagGroup::kTemplate;
  entry.takes_content = space == Namespace::kHtml && !entry.in_select && !rule.holds_only_cells();
  if (rule.sets_marker) formatting_.emplace_back();
  ends_in_words_ = false;
  if (stack_.size() <= silent_depth_) return;
  events_.Open({.name = rule.name,
                .kind = rule.kind,
                .space = space,
                .attributes = attributes,
                .offset = base_offset_ + offset});
}

void OpenElements::Pop() {
  const Entry& closing = top();
  if (closing.rule->sets_marker) {
    while (formatting_.back().rule != nullptr) formatting_.pop_back();
    formatting_.pop_back();
  } else if (closing.rule->group == TagGroup::kFormatting) {
    const auto entry = std::find_if(formatting_.rbegin(), formatting_.rend(), [&](const auto& f) {
      return f.rule == closing.rule && f.offset == closing.offset;
    });
    if (entry != formatting_.rend()) entry->is_open = false;
  }
  if (stack_.size() > silent_depth_) {
    for (uint32_t i = 0; i < closing.closes; ++i) events_.Close();
  }
  stack_.pop_back();
  ends_in_words_ = false;
}

void OpenElements::PopThrough(std::optional<size_t> index) {
  while (index && stack_.size() > *index) {
    // Its marker would stay in the list.
    if (stack_.size() > *index + 1 && top().rule->sets_marker) GiveUp();
    Pop();
  }
}

void OpenElements::PopAll() {
  while (!stack_.empty()) Pop();
}

void OpenElements::RemoveForm(size_t index) {
  if (index + 1 == stack_.size()) {
    // Gumbo puts such text after the form.
    if (ends_in_words_) GiveUp();
    return Pop();
  }
  stack_[index + 1].closes += stack_[index].closes;
  stack_.erase(stack_.begin() + static_cast<ptrdiff_t>(index));
}

size_t OpenElements::CountFormatting(const TagRule& rule) const {
  size_t count = 0;
  for (size_t i = formatting_.size(); i > 0 && formatting_[i - 1].rule != nullptr; --i) {
    if (formatting_[i - 1].rule == &rule) ++count;
  }
  return count;
}

void OpenElements::PushFormatting(const MarkupToken& tag) {
  const TagRule& rule = *tag.rule;
  if (const size_t alike = CountFormatting(rule); alike > 0) {
    if (alike == kMaxAlikeFormatting || rule.name == "nobr") return GiveUp();
    if (rule.kind.tag == Tag::kA) {
      EndFormatting(rule);
      if (CountFormatting(rule) > 0) return GiveUp();
    }
  }
  ReopenFormatting();
  Push(tag);
  formatting_.push_back({.rule = &rule, .offset = tag.offset});
}

// The adoption agency algorithm, as far as it moves nothing.
void OpenElements::EndFormatting(const TagRule& rule) {
  if (top().rule == &rule && !formatting_.empty() && formatting_.back().offset == top().offset &&
      formatting_.back().rule == &rule) {
    Pop();
    return formatting_.pop_back();
  }
  const auto entry = std::find_if(formatting_.rbegin(), formatting_.rend(), [&](const auto& f) {
    return f.rule == &rule || f.rule == nullptr;
  });
  if (entry == formatting_.rend() || entry->rule == nullptr) return;
  if (entry->is_open) {
    const std::optional<size_t> index = Find([&](const TagRule& open) { return &open == &rule; },
                                             [](const TagRule& open) { return open.is_special; });
    if (!index) return GiveUp();
    PopThrough(index);
  }
  formatting_.erase(std::next(entry).base());
}

void OpenElements::ReopenClosed() {
  size_t first = formatting_.size();
  while (first > 0 && !formatting_[first - 1].is_open) --first;
  for (Formatting& entry : absl::MakeSpan(formatting_).subspan(first)) {
    Open(*entry.rule, reader_.AttributesAt(entry.offset), entry.offset, Namespace::kHtml);
    entry.is_open = true;
  }
}

}  // namespace parallax::extractor
