#include "extractor/facts/items/markup_items.h"

#include <functional>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"
#include "web/schema/vocabulary.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxValueBytes = 512;
constexpr size_t kMaxJsonBytes = size_t{256} << 10;
constexpr size_t kMaxKeptBytes = 16 * kMaxJsonBytes;
// What an item or a property costs besides its names and its value.
constexpr size_t kRecordBytes = 64;

size_t HashOfId(absl::string_view id) {
  return std::hash<std::string_view>()({id.data(), id.size()});
}

std::vector<absl::string_view> WordsOf(absl::string_view list) {
  return absl::StrSplit(list, absl::ByAnyChar(" \t\n\f\r"), absl::SkipEmpty());
}

std::string Bounded(absl::string_view text) {
  return std::string(base::TruncateUtf8(absl::StripAsciiWhitespace(text), kMaxValueBytes));
}

std::optional<absl::string_view> FirstOf(const Element& element,
                                         std::initializer_list<absl::string_view> attributes) {
  for (const absl::string_view attribute : attributes) {
    if (const std::optional<absl::string_view> value = element.Find(attribute)) return value;
  }
  return std::nullopt;
}

// HTML, "Microdata", "Values". Search engines also take "content" on any element.
std::optional<absl::string_view> MicrodataValue(const Element& element) {
  if (const auto written = FirstOf(element, {"content", "datetime"})) return written;
  if (HasToken("audio embed iframe img source track video", element.name)) {
    return element.Trimmed("src");
  }
  if (HasToken("a area link", element.name)) return element.Trimmed("href");
  if (HasToken("data meter input", element.name)) return element.Trimmed("value");
  return element.name == "object" ? std::optional(element.Trimmed("data")) : std::nullopt;
}

// A Microdata type less its last name.
absl::string_view VocabularyOf(absl::string_view type) {
  return absl::StrContains(type, "://") ? type.substr(0, type.find_last_of("/#") + 1) : "";
}

}  // namespace

void MarkupItems::ReadElement(const Element& element) {
  const absl::string_view* id = nullptr;
  bool has_microdata = false;
  bool has_rdfa = false;
  for (const auto& [name, value] : element.attributes) {
    if (name == "id") id = &value;
    has_microdata |= name == "itemscope" || name == "itemprop";
    has_rdfa |= name == "typeof" || name == "vocab" || name == "prefix" || name == "about";
  }
  const bool is_inert = element.kind.tag == Tag::kTemplate && !element.IsShadowRoot();
  has_rdfa |= frames_.back().rdfa.item && FirstOf(element, {"property", "resource", "rel"});
  // The root may declare prefixes in the older way, as namespaces.
  has_rdfa |= depth_ == 1;
  if ((id == nullptr && !has_microdata && !has_rdfa && !is_inert) || frames_.back().is_inert ||
      bytes_ > kMaxKeptBytes) {
    return;
  }
  Frame frame = {.depth = depth_,
                 .id = id == nullptr ? std::nullopt : std::optional(HashOfId(*id)),
                 .is_inert = is_inert,
                 .microdata = frames_.back().microdata,
                 .rdfa = frames_.back().rdfa};
  if (has_microdata) ReadMicrodata(element, frame);
  if (has_rdfa) ReadRdfa(element, frame.rdfa);
  frames_.push_back(frame);
  innermost_ = depth_;
}

void MarkupItems::ReadMicrodata(const Element& element, Frame& frame) {
  const Scope outer = frame.microdata;
  std::optional<uint32_t> item;
  if (element.Find("itemscope")) {
    const absl::string_view types = element.Trimmed("itemtype");
    if (!types.empty()) frame.microdata.vocabulary = AddVocabulary(VocabularyOf(WordsOf(types)[0]));
    item = AddItem(microdata_, Expand(types, {}), element.Trimmed("itemid"));
    frame.microdata.item = item;
    for (const absl::string_view id : WordsOf(element.Trimmed("itemref"))) {
      microdata_.items.back().references.push_back(HashOfId(id));
    }
  }
  // Outside any item, a property may yet be claimed by itemref, and is taken for schema.org's.
  const Scope names_in =
      outer.item ? outer : Scope{.vocabulary = AddVocabulary("https://schema.org/")};
  std::vector<std::string> names = Expand(element.Trimmed("itemprop"), names_in);
  if (names.empty()) return;
  const uint32_t property =
      AddProperty(microdata_, std::move(names), item, MicrodataValue(element));
  if (outer.item) microdata_.items[*outer.item].properties.push_back(property);
  IndexForItemref(property, frame);
}

void MarkupItems::IndexForItemref(uint32_t property, const Frame& frame) {
  const auto add = [&](const Frame& around) {
    bytes_ += sizeof(property);
    if (around.id) microdata_.properties_by_id[*around.id].push_back(property);
  };
  add(frame);
  // Up to the element of the item that it is in.
  for (size_t i = frames_.size() - 1;
       i > 0 && frames_[i].microdata.item == frames_[i - 1].microdata.item; --i) {
    add(frames_[i]);
  }
}

// RDFa Lite 1.1, with "about" and the prefixed names in "rel" that older themes write.
void MarkupItems::ReadRdfa(const Element& element, Scope& scope) {
  if (element.Find("vocab")) scope.vocabulary = AddVocabulary(element.Trimmed("vocab"));
  ReadPrefixes(element);
  std::vector<std::string> names = Expand(element.Trimmed("property"), scope);
  std::vector<std::string> relations = Expand(element.Trimmed("rel"), {});
  const std::optional<absl::string_view> about = element.Find("about");
  const std::optional<absl::string_view> target = FirstOf(element, {"resource", "href", "src"});
  const std::optional<absl::string_view> written = FirstOf(element, {"content", "datetime"});
  const bool is_property = !names.empty() || !relations.empty();

  std::optional<uint32_t> subject = scope.item;
  std::optional<uint32_t> value;
  if (about || element.Find("typeof") || (!is_property && element.Find("resource"))) {
    scope.item = AddItem(rdfa_, Expand(element.Trimmed("typeof"), scope),
                         about.value_or(target.value_or("")));
    (about || written ? subject : value) = scope.item;
  }
  if (!subject) return;
  const auto add = [&](std::vector<std::string> list, std::optional<absl::string_view> text) {
    if (list.empty()) return;
    const uint32_t property = AddProperty(rdfa_, std::move(list), value, text);
    rdfa_.items[*subject].properties.push_back(property);
  };
  add(std::move(names), written ? written : target);
  add(std::move(relations), target);
}

void MarkupItems::ReadPrefixes(const Element& element) {
  const std::vector<absl::string_view> words = WordsOf(element.Trimmed("prefix"));
  const auto add = [&](absl::string_view prefix, absl::string_view iri) {
    bytes_ += kRecordBytes + prefix.size() + iri.size();
    prefixes_[prefix] = Bounded(iri);
  };
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    add(absl::StripSuffix(words[i], ":"), words[i + 1]);
  }
  for (auto [name, value] : element.attributes) {
    if (absl::ConsumePrefix(&name, "xmlns:")) add(name, value);
  }
}

uint32_t MarkupItems::AddVocabulary(absl::string_view iri) {
  // Many pages leave out the slash after "schema.org".
  std::string vocabulary = web::schema::NameIn(iri) == "" ? "https://schema.org/" : Bounded(iri);
  if (vocabularies_.empty() || vocabularies_.back() != vocabulary) {
    bytes_ += kRecordBytes + vocabulary.size();
    vocabularies_.push_back(std::move(vocabulary));
  }
  return vocabularies_.size() - 1;
}

std::vector<std::string> MarkupItems::Expand(absl::string_view list, const Scope& scope) {
  std::vector<std::string> names;
  for (const absl::string_view word : WordsOf(list)) {
    std::string iri(word);
    if (const size_t colon = word.find(':'); colon == absl::string_view::npos) {
      if (!scope.vocabulary || vocabularies_[*scope.vocabulary].empty()) continue;
      iri = absl::StrCat(vocabularies_[*scope.vocabulary], word);
    } else if (const auto known = prefixes_.find(word.substr(0, colon)); known != prefixes_.end()) {
      iri = absl::StrCat(known->second, word.substr(colon + 1));
    } else if (word.substr(0, colon) == "schema") {
      iri = absl::StrCat("https://schema.org/", word.substr(colon + 1));
    }
    const absl::string_view name = web::schema::NameIn(iri).value_or(iri);
    // In JSON-LD such a name would be a keyword.
    if (name.empty() || name[0] == '@') continue;
    bytes_ += sizeof(std::string) + names.emplace_back(Bounded(name)).size();
    if (bytes_ > kMaxKeptBytes) break;
  }
  return names;
}

uint32_t MarkupItems::AddItem(ItemTree& tree, std::vector<std::string> types,
                              absl::string_view id) {
  tree.items.push_back({.types = std::move(types), .id = Bounded(id)});
  bytes_ += kRecordBytes + tree.items.back().id.size();
  return tree.items.size() - 1;
}

uint32_t MarkupItems::AddProperty(ItemTree& tree, std::vector<std::string> names,
                                  std::optional<uint32_t> item,
                                  std::optional<absl::string_view> text) {
  const auto number = static_cast<uint32_t>(tree.properties.size());
  tree.properties.push_back(
      {.names = std::move(names), .item = item, .text = Bounded(text.value_or(""))});
  bytes_ += kRecordBytes + tree.properties.back().text.size();
  if (!item && !text) {
    captures_.push_back(
        {.depth = depth_, .tree = &tree, .property = number, .start = text_.size()});
  }
  return number;
}

void MarkupItems::CaptureText(absl::string_view text) {
  if (frames_.back().is_inert) return;
  // The other captures began earlier, so they are full when the last is. The margin is for a
  // leading space, and lets the cut fall between two characters.
  const size_t end = captures_.back().start + kMaxValueBytes + 8;
  for (size_t i = 0; i < text.size() && text_.size() < end; ++i) {
    if (!IsHtmlSpace(text[i])) {
      text_.push_back(text[i]);
    } else if (!text_.empty() && text_.back() != ' ') {
      text_.push_back(' ');
    }
  }
}

void MarkupItems::EndElement() {
  for (; !captures_.empty() && captures_.back().depth == innermost_; captures_.pop_back()) {
    const Capture& capture = captures_.back();
    std::string& text = capture.tree->properties[capture.property].text;
    text = Bounded(absl::string_view(text_).substr(capture.start));
    bytes_ += text.size();
  }
  if (captures_.empty()) text_.clear();
  frames_.pop_back();
  innermost_ = frames_.back().depth;
}

void MarkupItems::Finish(internal::ParsedDocument& document) && {
  v1::Pass& pass = *document.mutable_pass();
  size_t budget = kMaxJsonBytes;
  if (bytes_ <= kMaxKeptBytes &&
      WriteAsJsonLd(std::move(microdata_), budget, *pass.mutable_microdata()) &&
      WriteAsJsonLd(std::move(rdfa_), budget, *pass.mutable_rdfa())) {
    return;
  }
  pass.clear_microdata();
  pass.clear_rdfa();
  document.add_cut_lists("markupItems");
}

}  // namespace parallax::extractor
