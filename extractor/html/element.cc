#include "extractor/html/element.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace parallax::extractor {
namespace {

using KindTable = absl::flat_hash_map<absl::string_view, ElementKind>;

constexpr std::pair<absl::string_view, Tag> kTags[] = {
    {"a", Tag::kA},
    {"area", Tag::kArea},
    {"article", Tag::kArticle},
    {"aside", Tag::kAside},
    {"audio", Tag::kAudio},
    {"base", Tag::kBase},
    {"body", Tag::kBody},
    {"canvas", Tag::kCanvas},
    {"dialog", Tag::kDialog},
    {"embed", Tag::kEmbed},
    {"footer", Tag::kFooter},
    {"form", Tag::kForm},
    {"frame", Tag::kFrame},
    {"h1", Tag::kH1},
    {"h2", Tag::kH2ToH6},
    {"h3", Tag::kH2ToH6},
    {"h4", Tag::kH2ToH6},
    {"h5", Tag::kH2ToH6},
    {"h6", Tag::kH2ToH6},
    {"head", Tag::kHead},
    {"header", Tag::kHeader},
    {"iframe", Tag::kIframe},
    {"img", Tag::kImg},
    {"link", Tag::kLink},
    {"main", Tag::kMain},
    {"math", Tag::kMath},
    {"meta", Tag::kMeta},
    {"nav", Tag::kNav},
    {"noscript", Tag::kNoscript},
    {"object", Tag::kObject},
    {"script", Tag::kScript},
    {"search", Tag::kSearch},
    {"section", Tag::kSection},
    {"source", Tag::kSource},
    {"style", Tag::kStyle},
    {"svg", Tag::kSvg},
    {"table", Tag::kTable},
    {"template", Tag::kTemplate},
    {"title", Tag::kTitle},
    {"video", Tag::kVideo},
};

constexpr absl::string_view kBlocks =
    "address article aside blockquote body br caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing "
    "main menu nav ol optgroup option p plaintext pre search section select summary table tbody td "
    "textarea tfoot th thead title tr ul xmp";
constexpr absl::string_view kVoids =
    "area base basefont bgsound br col embed frame hr image img input keygen link meta param "
    "source track wbr";
constexpr absl::string_view kRawTexts =
    "iframe noembed noframes plaintext script style textarea title xmp";
constexpr absl::string_view kOptionalEnds =
    "colgroup dd dt li optgroup option p rp rt tbody td tfoot th thead tr";
constexpr absl::string_view kWordless = "iframe noembed noframes noscript script style svg";

KindTable MakeKindTable() {
  KindTable table;
  for (const auto& [name, tag] : kTags) table[name].tag = tag;
  for (absl::string_view name : absl::StrSplit(kBlocks, ' ')) table[name].is_block = true;
  for (absl::string_view name : absl::StrSplit(kVoids, ' ')) table[name].is_void = true;
  for (absl::string_view name : absl::StrSplit(kRawTexts, ' ')) table[name].is_raw_text = true;
  for (absl::string_view name : absl::StrSplit(kWordless, ' ')) table[name].is_wordless = true;
  for (absl::string_view name : absl::StrSplit(kOptionalEnds, ' ')) {
    table[name].has_optional_end = true;
  }
  return table;
}

}  // namespace

ElementKind KindOf(absl::string_view name) {
  static const KindTable& table = *new KindTable(MakeKindTable());
  const auto found = table.find(name);
  return found == table.end() ? ElementKind{} : found->second;
}

bool Element::IsShadowRoot() const {
  const absl::string_view mode = Find("shadowrootmode").value_or("");
  return absl::EqualsIgnoreCase(mode, "open") || absl::EqualsIgnoreCase(mode, "closed");
}

bool HasToken(absl::string_view list, absl::string_view token) {
  for (size_t start = 0; start < list.size();) {
    size_t end = start;
    while (end < list.size() && !IsHtmlSpace(list[end])) ++end;
    if (absl::EqualsIgnoreCase(list.substr(start, end - start), token)) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace parallax::extractor
