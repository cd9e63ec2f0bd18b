#include "extractor/content/blocks/block_builder.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"

#include "base/text/utf8.h"

namespace parallax::extractor {
namespace {

// Markdown's item numbers have nine digits at most, and a list counts on from here.
constexpr uint32_t kMaxListStart = 99'999'999;
// A longer hidden stretch is more likely the rest of a folded text than a label.
constexpr size_t kMaxLabelBytes = 60;
// Of the title, and of the JSON-LD.
constexpr size_t kMaxHeadBytes = 16 << 10;

bool IsPermalinkSign(absl::string_view text) {
  return text == "¶" || text == "#" || text == "§" || text == "🔗" || text == "\u200b";
}

// Whether text that ends in `last` and an element that starts with `next` are two labels that only
// a style sheet sets apart, as in <span>Price</span><span>£4</span>.
bool StartsAnotherLabel(char last, char next) {
  return absl::ascii_islower(last) ? absl::ascii_isupper(next) || next == '$'
                                   : absl::ascii_isdigit(last) && absl::ascii_isupper(next);
}

}  // namespace

BlockBuilder::BlockBuilder() : text_(model_), traits_(model_), open_(1) {
  model_.boxes.emplace_back();
}

void BlockBuilder::Open(const Element& element, Mark mark) {
  if (skipped_depth_ > 0 || Skips(element, mark)) {
    ++skipped_depth_;
    return;
  }
  const bool is_marked = mark == Mark::kContent;
  if (!open_.back().inherited.in_code) return OpenOutsideCode(element, is_marked);
  // Code is one block, so it is marked whole.
  open_.back().box.is_marked |= is_marked;
  OpenInCode(element);
}

bool BlockBuilder::Skips(const Element& element, Mark mark) {
  const Tag tag = element.kind.tag;
  if (tag == Tag::kMeta || tag == Tag::kScript ||
      (tag == Tag::kTitle && open_.back().inherited.boundary == 0)) {
    ReadHeadElement(element);
    return true;
  }
  if (mark == Mark::kDropped) {
    if (element.kind.is_block) text_.BreakWord();
    if (!grids_.empty() && (element.name == "td" || element.name == "th")) {
      grids_.back().PlaceCell(element);
    }
    return true;
  }
  return element.kind.is_wordless || (tag == Tag::kTemplate && !element.IsShadowRoot()) ||
         (element.space == Namespace::kMathMl && element.name == "annotation");
}

void BlockBuilder::ReadHeadElement(const Element& element) {
  if (element.kind.tag == Tag::kTitle) {
    if (model_.head.title.empty()) head_text_ = &model_.head.title;
  } else if (element.kind.tag == Tag::kScript) {
    if (element.Trimmed("type") == "application/ld+json") head_text_ = &model_.head.linked_data;
  } else if (element.Trimmed("property") == "og:type") {
    model_.head.open_graph_type = std::string(element.Trimmed("content"));
  } else if (element.Trimmed("name") == "description") {
    model_.head.description = std::string(element.Trimmed("content"));
  }
}

void BlockBuilder::OpenInCode(const Element& element) {
  if (element.name == "button") {
    skipped_depth_ = 1;
    return;
  }
  ++code_depth_;
  if (element.name == "br") return text_.AddCode("\n");
  if (element.kind.is_block) text_.BreakLine();
  if (element.name != "code") return;
  if (const absl::string_view language = CodeLanguageOf(element); !language.empty()) {
    open_.back().inherited.language = model_.KeepAttribute(language);
  }
}

void BlockBuilder::OpenOutsideCode(const Element& element, bool is_marked) {
  if (element.kind.is_void && element.name != "hr") {
    if (element.kind.tag == Tag::kImg) ReadImage(element);
    if (element.name == "br") BreakLine();
    skipped_depth_ = 1;
    return;
  }
  follows_sibling_ = follows_close_;
  const ElementTraits traits = traits_.Read(element, open_.back().inherited.in_bare_section);
  const bool is_boundary = element.kind.is_block || is_marked ||
                           element.kind.tag == Tag::kTemplate ||
                           traits.hints.HasAny({Hint::kControl, Hint::kNavLandmark, Hint::kDialog});
  if (is_boundary) EndBlock();

  const Inherited from_parent = open_.back().inherited;
  OpenElement& opened = open_.emplace_back();
  opened.inherited = from_parent;
  opened.text_begin = static_cast<uint32_t>(model_.text.size());
  opened.is_boundary = is_boundary;
  opened.box.shape = traits.shape;
  opened.box.classes = traits.classes;
  opened.box.id = traits.id;
  opened.box.hints = traits.hints;
  opened.box.is_marked = is_marked;
  Inherited& inherited = opened.inherited;
  if (traits.style > inherited.style) inherited.style = traits.style;
  inherited.inline_hints.Add(traits.hints);
  if (traits.classes.size() > 0) inherited.inline_classes = traits.classes;
  if (element.kind.tag == Tag::kA) ReadLink(element, opened);
  if (!is_boundary) return;
  inherited.boundary = static_cast<uint32_t>(open_.size() - 1);
  inherited.inline_hints = {};
  inherited.inline_classes = {};
  inherited.in_bare_section = traits.is_bare_section;
  opened.box.kind = traits.kind;
  ReadStructure(element, opened);
}

void BlockBuilder::ReadStructure(const Element& element, OpenElement& opened) {
  Inherited& inherited = opened.inherited;
  Box& box = opened.box;
  if (box.kind == BoxKind::kCode || box.hints.Has(Hint::kManual) ||
      (box.kind == BoxKind::kGeneric && element.Find("data-language"))) {
    const absl::string_view language = CodeLanguageOf(element);
    if (!language.empty()) inherited.language = model_.KeepAttribute(language);
  }
  switch (box.kind) {
    case BoxKind::kHeading:
      box.number = inherited.heading_level = static_cast<uint8_t>(element.name[1] - '0');
      break;
    case BoxKind::kCode:
      inherited.in_code = true;
      break;
    case BoxKind::kList:
      inherited.list = inherited.boundary;
      if (element.name == "ol") opened.next_number = NumberOf(element, "start", 1, kMaxListStart);
      break;
    case BoxKind::kItem:
      if (uint32_t& next = open_[inherited.list].next_number; next > 0) box.number = next++;
      break;
    case BoxKind::kTable:
      grids_.emplace_back();
      opened.has_grid = true;
      break;
    case BoxKind::kRow:
      if (!grids_.empty()) grids_.back().StartRow();
      break;
    case BoxKind::kCell:
      if (!grids_.empty()) box.number = grids_.back().PlaceCell(element);
      box.is_header_cell = element.name == "th";
      break;
    default:
      break;
  }
}

void BlockBuilder::ReadLink(const Element& element, OpenElement& opened) {
  const absl::string_view href = element.Trimmed("href");
  if (href.empty()) return;
  opened.links_within_page = href[0] == '#';
  // A heading's link within the page leads to that heading, or back to the contents.
  if (opened.links_within_page && opened.inherited.heading_level > 0) return;
  opened.inherited.href = model_.KeepAttribute(href);
}

void BlockBuilder::ReadImage(const Element& element) {
  const absl::string_view source = ImageSourceOf(element);
  if (source.empty()) return;
  text_.AddImage(model_.KeepAttribute(source),
                 model_.KeepAttribute(base::CollapseWhitespace(element.Trimmed("alt"))),
                 open_.back().inherited.href);
}

// Two line breaks in a row end a paragraph.
void BlockBuilder::BreakLine() {
  if (open_.back().inherited.heading_level > 0) return text_.BreakWord();
  text_.ends_in_line_break() ? EndBlock() : text_.BreakLine();
}

void BlockBuilder::Text(absl::string_view text) {
  if (head_text_ != nullptr) {
    head_text_->append(text.data(), std::min(text.size(), kMaxHeadBytes - head_text_->size()));
  }
  const Inherited& inherited = open_.back().inherited;
  if (!takes_text() || text.empty()) return;
  if (inherited.in_code) return text_.AddCode(text);
  if (!text_.has_words()) {
    block_hints_ = inherited.inline_hints;
    block_classes_ = inherited.inline_classes;
  } else if (follows_sibling_ && inherited.style != Style::kCode &&
             StartsAnotherLabel(model_.text.back(), text[0])) {
    text_.BreakWord();
  }
  follows_close_ = follows_sibling_ = false;
  // Links would cut a signature into many pieces of code.
  const bool is_signature = open_[inherited.boundary].inherited.style == Style::kCode;
  text_.AddWords(text, inherited.style, is_signature ? Range() : inherited.href);
}

void BlockBuilder::Close() {
  if (skipped_depth_ > 0) {
    --skipped_depth_;
    head_text_ = nullptr;
    return;
  }
  if (code_depth_ > 0) {
    --code_depth_;
    return;
  }
  const OpenElement& closing = open_.back();
  follows_close_ = true;
  if (closing.is_boundary) {
    EndBlock();
  } else if (IsDecoration(closing)) {
    text_.Truncate(closing.text_begin);
  }
  if (closing.has_grid) grids_.pop_back();
  if (boxed_ == open_.size()) {
    model_.boxes[closing.box_index].blocks.end = static_cast<uint32_t>(model_.blocks.size());
    --boxed_;
  }
  open_.pop_back();
}

// Whether the inline element is a permalink's sign, a label for screen readers or a button after a
// heading's words. The first text of a page is never one, so a page with any text has a block.
bool BlockBuilder::IsDecoration(const OpenElement& closing) const {
  const Hints hints = closing.box.hints;
  const bool ends_heading =
      closing.inherited.heading_level > 0 && closing.text_begin > text_.begin();
  const bool is_label = hints.Has(Hint::kUnseen) || (ends_heading && hints.Has(Hint::kButton));
  if (closing.text_begin == 0 || !(is_label || ends_heading || closing.links_within_page))
    return false;
  absl::string_view text = absl::ClippedSubstr(model_.text, closing.text_begin);
  if (is_label) return text.size() <= kMaxLabelBytes;
  text = absl::StripAsciiWhitespace(text);
  return text == "[edit]" || (closing.links_within_page && IsPermalinkSign(text));
}

void BlockBuilder::EndBlock() {
  const uint32_t boundary = open_.back().inherited.boundary;
  const Inherited& inherited = open_[boundary].inherited;
  Block block = {.language = inherited.language,
                 .hints = std::exchange(block_hints_, {}),
                 .classes = std::exchange(block_classes_, {}),
                 .heading_level = inherited.heading_level,
                 .is_code = inherited.in_code};
  if (!text_.Finish(block)) return;
  for (; boxed_ <= boundary; ++boxed_) {
    OpenElement& element = open_[boxed_];
    element.box.parent = open_[boxed_ - 1].box_index;
    element.box.blocks.begin = static_cast<uint32_t>(model_.blocks.size());
    element.box_index = static_cast<uint32_t>(model_.boxes.size());
    model_.boxes.push_back(element.box);
  }
  // Text that follows a block within an inline element belongs to that element's box.
  block.box = open_[boxed_ - 1].box_index;
  model_.blocks.push_back(block);
}

BlockModel BlockBuilder::Finish() && {
  model_.boxes[0].blocks.end = static_cast<uint32_t>(model_.blocks.size());
  TellDataFromLayout(model_);
  return std::move(model_);
}

}  // namespace parallax::extractor
