#include "extractor/html/gumbo/gumbo_input.h"

#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "extractor/html/element.h"
#include "extractor/html/gumbo/nesting_estimate.h"
#include "extractor/html/gumbo/tag_scanner.h"

namespace parallax::extractor {
namespace {

// Whether the content of the element would read differently outside it.
bool NeedsItsContent(ElementKind kind) {
  return kind.has_optional_end || kind.tag == Tag::kA || kind.tag == Tag::kH1 ||
         kind.tag == Tag::kSvg || kind.tag == Tag::kMath || kind.tag == Tag::kTable ||
         kind.tag == Tag::kTemplate;
}

// Follows the tags with an estimate of the parser's stack of open elements.
class Rewriter {
 public:
  Rewriter(absl::string_view html, MarkupDialect dialect)
      : html_(html), dialect_(dialect), scanner_(html) {
    input_.html.reserve(html.size());
  }

  absl::StatusOr<GumboInput> Run() && {
    while (const std::optional<WrittenTag> tag = scanner_.Next(open_.in_foreign_content())) {
      name_.assign(tag->name.data(), tag->name.size());
      absl::AsciiStrToLower(&name_);
      kind_ = KindOf(name_);
      if (input_.written_head_end == 0 &&
          kind_.tag == (tag->is_end_tag ? Tag::kHead : Tag::kBody)) {
        CopyUpTo(tag->begin);
        input_.written_head_end = input_.html.size();
      }
      tag->is_end_tag ? EndTag(*tag) : StartTag(*tag);
      if (open_.depth() > 2 * kMaxElementDepth) {
        return absl::OutOfRangeError(
            absl::StrCat("elements are nested more than ", kMaxElementDepth, " deep"));
      }
    }
    CopyUpTo(html_.size());
    return std::move(input_);
  }

 private:
  void StartTag(const WrittenTag& tag) {
    const bool is_foreign = open_.MeetStartTag(tag.name, kind_);
    const absl::string_view parsed_name = is_foreign ? absl::string_view(name_) : Rename(tag);
    BlankRepeats(tag);
    if (is_foreign) {
      if (!tag.is_self_closing) Push(tag, name_, /*is_foreign=*/true);
      return;
    }
    if (kind_.is_void) return;
    if (dialect_.is_xhtml && tag.is_self_closing) {
      CloseAtOnce(tag, parsed_name);
    } else if (kind_.tag == Tag::kNoscript && dialect_.scripting) {
      SetNoscriptAside();
    } else if (kind_.is_raw_text) {
      scanner_.SkipRawText(name_);
    } else {
      const size_t depth = open_.depth();
      open_.EndSibling(tag.name, kind_);
      ForgetFlattenedIfLeft(depth);
      Push(tag, parsed_name, /*is_foreign=*/false);
    }
  }

  void EndTag(const WrittenTag& tag) {
    if (const auto found = flattened_.find(name_); found != flattened_.end() && found->second > 0) {
      --found->second;
      CopyUpTo(tag.begin);
      if (kind_.is_block) input_.html += "<br>";
      copied_ = tag.end;
      return;
    }
    if (!open_.in_foreign_content()) Rename(tag);
    BlankRepeats(tag);
    const size_t depth = open_.depth();
    open_.MeetEndTag(tag.name, kind_);
    ForgetFlattenedIfLeft(depth);
  }

  void Push(const WrittenTag& tag, absl::string_view parsed_name, bool is_foreign) {
    if (open_.depth() < kMaxElementDepth || NeedsItsContent(kind_)) {
      open_.Push(tag.name, kind_, is_foreign);
      return;
    }
    CloseAtOnce(tag, parsed_name);
    ++flattened_[name_];
  }

  // Those that were flattened have ended once an element around them has.
  void ForgetFlattenedIfLeft(size_t depth_before) {
    const bool has_left = open_.depth() < depth_before && open_.depth() < kMaxElementDepth;
    if (has_left && !flattened_.empty()) flattened_.clear();
  }

  // Returns the name under which Gumbo will see the tag.
  absl::string_view Rename(const WrittenTag& tag) {
    const bool is_noscript = kind_.tag == Tag::kNoscript && dialect_.scripting;
    if (!is_noscript && kind_.tag != Tag::kDialog && kind_.tag != Tag::kSearch) return name_;
    const absl::string_view stand_in = is_noscript ? "noframes" : "hgroup";
    CopyUpTo(static_cast<size_t>(tag.name.data() - html_.data()));
    if (!tag.is_end_tag) {
      last_renamed_ = input_.html.size();
      input_.renamed[last_renamed_].name = tag.name;
    }
    absl::StrAppend(&input_.html, stand_in);
    copied_ += tag.name.size();
    return stand_in;
  }

  // Browsers drop them. Gumbo would join each to the name of the next attribute.
  void BlankRepeats(const WrittenTag& tag) {
    for (const absl::string_view name : tag.bare_repeats) Blank(name);
  }

  // `part` is a view of `html_`.
  void Blank(absl::string_view part) {
    CopyUpTo(static_cast<size_t>(part.data() - html_.data()));
    input_.html.append(part.size(), ' ');
    copied_ += part.size();
  }

  void SetNoscriptAside() {
    const absl::string_view content = scanner_.SkipRawText(name_);
    input_.renamed[last_renamed_].content = content;
    Blank(content);
  }

  void CloseAtOnce(const WrittenTag& tag, absl::string_view parsed_name) {
    CopyUpTo(tag.end);
    absl::StrAppend(&input_.html, "</", parsed_name, ">");
  }

  void CopyUpTo(size_t offset) {
    input_.html.append(html_.data() + copied_, offset - copied_);
    copied_ = offset;
  }

  absl::string_view html_;
  MarkupDialect dialect_;
  TagScanner scanner_;
  GumboInput input_;
  size_t copied_ = 0;
  size_t last_renamed_ = 0;

  // Of the current tag.
  std::string name_;
  ElementKind kind_;

  NestingEstimate open_;
  // By name, how many end tags are still to come for elements that were closed at once.
  absl::flat_hash_map<std::string, size_t> flattened_;
};

}  // namespace

absl::StatusOr<GumboInput> PrepareForGumbo(absl::string_view html, MarkupDialect dialect) {
  return Rewriter(html, dialect).Run();
}

}  // namespace parallax::extractor
