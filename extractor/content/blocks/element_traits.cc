#include "extractor/content/blocks/element_traits.h"

#include <algorithm>
#include <cstddef>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace parallax::extractor {
namespace {

using enum Hint;

struct TagTraits {
  absl::string_view names;
  ElementTraits traits;
};

constexpr TagTraits kTags[] = {
    {"p", {.kind = BoxKind::kParagraph}},
    {"h1 h2 h3 h4 h5 h6", {.kind = BoxKind::kHeading}},
    {"pre listing xmp plaintext", {.kind = BoxKind::kCode}},
    {"blockquote", {.hints = {kQuoteTag}, .kind = BoxKind::kQuote}},
    {"ul ol menu dir", {.hints = {kListTag}, .kind = BoxKind::kList}},
    {"li", {.kind = BoxKind::kItem}},
    {"dl dt dd", {.kind = BoxKind::kDefinition}},
    {"figcaption", {.hints = {kCaption}, .kind = BoxKind::kCaption}},
    {"caption summary legend", {.kind = BoxKind::kCaption}},
    {"table", {.hints = {kTableTag}, .kind = BoxKind::kTable}},
    {"tr", {.kind = BoxKind::kRow}},
    {"td th", {.kind = BoxKind::kCell}},
    {"em i", {.style = Style::kEmphasis}},
    {"strong b", {.style = Style::kStrong}},
    {"code kbd samp tt", {.style = Style::kCode}},
    {"nav search", {.hints = {kNavLandmark}}},
    {"header", {.hints = {kHeaderLandmark}}},
    {"footer", {.hints = {kFooterLandmark}}},
    {"aside", {.hints = {kAsideLandmark}}},
    {"main", {.hints = {kMainLandmark}}},
    {"article", {.hints = {kArticleTag}}},
    {"section", {.hints = {kSectionTag}}},
    {"dialog", {.hints = {kDialog}}},
    {"form label", {.hints = {kForm}}},
    {"button", {.hints = {kButton}}},
    {"select textarea datalist video audio canvas title", {.hints = {kControl}}},
    {"figure", {.hints = {kFigure}}},
    {"details", {.hints = {kDetails}}},
    {"a", {.hints = {kAnchor}}},
    {"time", {.hints = {kTime}}},
};

ElementTraits TraitsOfTag(absl::string_view name) {
  static const auto& table = *[] {
    auto* made = new absl::flat_hash_map<absl::string_view, ElementTraits>;
    for (const auto& [names, traits] : kTags) {
      for (const absl::string_view each : absl::StrSplit(names, ' ')) (*made)[each] = traits;
    }
    return made;
  }();
  const auto found = table.find(name);
  if (found != table.end()) return found->second;
  return absl::StrContains(name, '-') ? ElementTraits{.hints = HintsOfNames(name)}
                                      : ElementTraits{};
}

ElementTraits TraitsOf(const Element& element, absl::string_view classes) {
  ElementTraits traits = TraitsOfTag(element.name);
  traits.hints.Add(HintsOfNames(classes));
  traits.is_bare_section = classes == "section" || (classes.empty() && element.name == "section");
  // These head what follows them. A manual's term of the class "sig" is a function's signature.
  if (element.name == "dt" || HasToken(classes, "admonition-title") ||
      HasToken(classes, "rubric")) {
    traits.style = HasToken(classes, "sig") ? Style::kCode : Style::kStrong;
  }
  return traits;
}

bool HidesByStyle(absl::string_view style) {
  return absl::StrContains(style, "display:none") || absl::StrContains(style, "display: none");
}

Hints HintsOfAttribute(const Attribute& attribute) {
  const auto& [name, value] = attribute;
  if (name == "role") return HintsOfRole(value);
  if (name == "itemprop" || name == "data-testid") return HintsOfNames(value);
  if (name == "hidden" || (name == "style" && HidesByStyle(value))) return {kHidden};
  if (name == "aria-hidden" && value == "true") return {kAriaHidden};
  if (name == "aria-modal" && value == "true") return {kDialog};
  return {};
}

bool IsLanguageName(absl::string_view name) {
  constexpr size_t kLongestName = 24;
  return !name.empty() && name.size() <= kLongestName && !HasToken("default none auto", name) &&
         std::ranges::all_of(
             name, [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("+#-_.", c); });
}

}  // namespace

ElementTraits TraitReader::Read(const Element& element, bool in_bare_section) {
  const absl::string_view classes = element.Find("class").value_or("");
  const uint64_t shape = absl::HashOf(element.name, classes);
  const auto [known, is_new] = known_.try_emplace(shape);
  if (is_new) {
    known->second = TraitsOf(element, classes);
    known->second.classes = model_.KeepAttribute(classes);
  }
  ElementTraits traits = known->second;
  traits.shape = shape;
  if (element.attributes.size() == (classes.empty() ? 0 : 1)) return traits;

  const bool id_names_purpose = element.kind.is_block && traits.kind != BoxKind::kHeading &&
                                traits.kind != BoxKind::kDefinition &&
                                !(traits.is_bare_section && in_bare_section);
  for (const Attribute& attribute : element.attributes) {
    if (attribute.name == "id" && id_names_purpose) {
      traits.hints.Add(HintsOfNames(attribute.value));
      traits.id = model_.KeepAttribute(attribute.value);
    } else {
      traits.hints.Add(HintsOfAttribute(attribute));
    }
  }
  return traits;
}

absl::string_view CodeLanguageOf(const Element& element) {
  for (const auto& [name, value] : element.attributes) {
    if ((name == "data-language" || name == "data-lang") && IsLanguageName(value)) return value;
    if (name != "class") continue;
    for (absl::string_view each : absl::StrSplit(value, ' ')) {
      for (const char* prefix : {"language-", "lang-", "highlight-source-", "highlight-"}) {
        if (absl::ConsumePrefix(&each, prefix) && IsLanguageName(each)) return each;
      }
    }
  }
  return "";
}

absl::string_view ImageSourceOf(const Element& element) {
  constexpr uint32_t kLargestIcon = 32;
  for (const absl::string_view side : {"width", "height"}) {
    const uint32_t pixels = NumberOf(element, side, 0, kLargestIcon + 1);
    if (pixels > 0 && pixels <= kLargestIcon) return "";
  }
  for (const absl::string_view name : {"data-src", "data-lazy-src", "src"}) {
    const absl::string_view source = element.Trimmed(name);
    if (!source.empty() && !absl::StartsWith(source, "data:")) return source;
  }
  return "";
}

uint32_t NumberOf(const Element& element, absl::string_view attribute, uint32_t low,
                  uint32_t high) {
  uint32_t number = 0;
  return absl::SimpleAtoi(element.Trimmed(attribute), &number) ? std::clamp(number, low, high)
                                                               : low;
}

}  // namespace parallax::extractor
