#include "extractor/selectors/custom_extraction.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"
#include "extractor/selectors/css_matcher.h"
#include "extractor/selectors/xpath.h"
#include "re2/re2.h"

namespace parallax::extractor {
namespace {

constexpr int kMaxValues = 100;
constexpr size_t kMaxValueBytes = 4096;

// The start of one element's collapsed text, in which blocks separate words. Scripts and styles
// within the element are no part of it.
class ValueText final : public DocumentEvents {
 public:
  void HeadWrittenUpTo(size_t) override {}
  void Open(const Element& element) override {
    const bool is_code = element.kind.tag == Tag::kScript || element.kind.tag == Tag::kStyle;
    const bool is_hidden = !open_.empty() && (is_code || open_.back().is_hidden);
    open_.push_back({.is_block = element.kind.is_block, .is_hidden = is_hidden});
    needs_space_ |= element.kind.is_block;
  }
  void Text(absl::string_view text) override {
    if (open_.back().is_hidden) return;
    for (size_t i = 0; i < text.size() && text_.size() <= kMaxValueBytes; ++i) {
      if (IsHtmlSpace(text[i])) {
        needs_space_ = true;
        continue;
      }
      if (std::exchange(needs_space_, false) && !text_.empty()) text_ += ' ';
      text_ += text[i];
    }
  }
  void Close() override {
    needs_space_ |= open_.back().is_block;
    open_.pop_back();
  }

  const std::string& text() const { return text_; }

 private:
  struct OpenElement {
    bool is_block;
    bool is_hidden;
  };

  std::vector<OpenElement> open_;
  std::string text_;
  bool needs_space_ = false;
};

// Gathers what one extraction finds. Its functions return false once it is full.
class Values {
 public:
  Values(const v1::Extraction& extraction, const ElementTree& tree)
      : extraction_(extraction), tree_(tree) {}

  bool Add(absl::string_view value) {
    // A regular expression can match half a character.
    const std::string repaired = base::RepairUtf8(base::TruncateUtf8(value, kMaxValueBytes));
    list_.add_values(std::string(base::TruncateUtf8(repaired, kMaxValueBytes)));
    return list_.values_size() < kMaxValues;
  }

  bool AddElement(uint32_t number) {
    if (!extraction_.has_attribute()) {
      ValueText text;
      tree_.Play(number, text);
      return Add(text.text());
    }
    for (const auto& [name, value] : tree_[number].element.attributes) {
      if (absl::EqualsIgnoreCase(name, extraction_.attribute())) return Add(value);
    }
    return true;
  }

  v1::ValueList Finish() && { return std::move(list_); }

 private:
  const v1::Extraction& extraction_;
  const ElementTree& tree_;
  v1::ValueList list_;
};

absl::Status FindByCss(const std::string& css, const ElementTree& tree, Values& values) {
  ASSIGN_OR_RETURN(const SelectorList selector, ParseCssSelector(css));
  for (const uint32_t number : MatchCssSelector(selector, tree)) {
    if (!values.AddElement(number)) break;
  }
  return absl::OkStatus();
}

absl::Status FindByXPath(const std::string& xpath, const XPathDocument& document, Values& values) {
  return document.Evaluate(xpath,
                           {.element = [&](uint32_t number) { return values.AddElement(number); },
                            .value = [&](absl::string_view value) { return values.Add(value); }});
}

absl::Status FindByRegex(const std::string& pattern, absl::string_view html, Values& values) {
  const RE2 regex(pattern, RE2::Quiet);
  if (!regex.ok()) return absl::InvalidArgumentError(regex.error());
  const int group = std::min(regex.NumberOfCapturingGroups(), 1);
  const re2::StringPiece text(html.data(), html.size());
  re2::StringPiece found[2];
  size_t from = 0;
  while (from <= text.size() &&
         regex.Match(text, from, text.size(), RE2::UNANCHORED, found, group + 1)) {
    from = static_cast<size_t>(found[0].end() - text.begin());
    // A pattern such as "\d*" also matches nothing, at every character.
    if (found[0].empty()) {
      ++from;
    } else if (!values.Add({found[group].data(), found[group].size()})) {
      break;
    }
  }
  return absl::OkStatus();
}

}  // namespace

void RunExtractions(const internal::ParseRequest& request, absl::string_view html,
                    const ElementTree& tree, internal::ParsedDocument& document) {
  std::optional<XPathDocument> for_xpath;
  for (const v1::Extraction& extraction : request.extractions()) {
    if (extraction.has_xpath() && !for_xpath) for_xpath.emplace(tree);
    Values values(extraction, tree);
    const absl::Status ran = extraction.has_css() ? FindByCss(extraction.css(), tree, values)
                             : extraction.has_xpath()
                                 ? FindByXPath(extraction.xpath(), *for_xpath, values)
                                 : FindByRegex(extraction.regex(), html, values);
    if (ran.ok()) (*document.mutable_extracted())[extraction.name()] = std::move(values).Finish();
  }
}

}  // namespace parallax::extractor
