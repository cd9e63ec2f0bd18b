#include "extractor/html/stream/tag_rules.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "extractor/html/gumbo/gumbo_lookup.h"

namespace parallax::extractor {
namespace {

using enum TagGroup;
using RuleTable = absl::flat_hash_map<absl::string_view, TagRule>;

constexpr std::pair<TagGroup, absl::string_view> kGroups[] = {
    {kHtml, "html"},
    {kHead, "head"},
    {kBody, "body"},
    {kHeadVoid, "base basefont bgsound link meta"},
    {kHeadText, "noframes script style title"},
    {kNoscript, "noscript"},
    {kTemplate, "template"},
    {kBlock,
     "address article aside blockquote center details dir div dl fieldset figcaption figure footer "
     "header hgroup main menu nav ol section summary ul"},
    {kParagraph, "p"},
    {kHeading, "h1 h2 h3 h4 h5 h6"},
    {kPre, "listing pre"},
    {kForm, "form"},
    {kListItem, "li"},
    {kDefinition, "dd dt"},
    {kButton, "button"},
    {kFormatting, "a b big code em font i nobr s small strike strong tt u"},
    {kObject, "applet marquee object"},
    {kInlineVoid, "area br embed img input keygen wbr"},
    {kMediaVoid, "param source track"},
    {kRule, "hr"},
    {kBodyText, "iframe noembed textarea"},
    {kSelect, "select"},
    {kOption, "option"},
    {kOptionGroup, "optgroup"},
    {kRubyText, "rp rt"},
    {kForeignRoot, "math svg"},
    {kIntegrationPoint, "annotation-xml desc foreignobject mi mn mo ms mtext"},
    {kLeftToGumbo, "frame frameset image isindex menuitem plaintext rb rtc xmp"},
    {kTable, "table"},
    {kCaption, "caption"},
    {kColumnGroup, "colgroup"},
    {kColumn, "col"},
    {kRowGroup, "tbody tfoot thead"},
    {kRow, "tr"},
    {kCell, "td th"},
};

void ApplyGroup(TagGroup group, TagRule& rule) {
  const auto is = [group](auto... groups) { return ((group == groups) || ...); };
  rule.group = group;
  rule.is_special = rule.name != "main" && !is(kFormatting, kOption, kOptionGroup, kRubyText,
                                               kForeignRoot, kIntegrationPoint);
  rule.sets_marker = is(kObject, kCaption, kCell, kTemplate);
  rule.limits_scope = rule.sets_marker || is(kHtml, kTable);
  rule.has_implied_end = is(kParagraph, kListItem, kDefinition, kOption, kOptionGroup, kRubyText);
  rule.ends_plainly =
      is(kBlock, kParagraph, kHeading, kPre, kListItem, kDefinition, kButton, kCell);
}

RuleTable MakeRuleTable() {
  RuleTable table;
  uint8_t id = 0;
  for (absl::string_view name : NamesKnownToGumbo()) {
    table[name] = {.name = name, .kind = KindOf(name), .id = ++id};
  }
  for (const auto& [group, names] : kGroups) {
    for (absl::string_view name : absl::StrSplit(names, ' ')) ApplyGroup(group, table.at(name));
  }
  // `PrepareForGumbo` renames these.
  for (absl::string_view name : {"dialog", "search"}) {
    TagRule rule = table.at("hgroup");
    rule.name = name;
    rule.kind = KindOf(name);
    table[name] = rule;
  }
  return table;
}

}  // namespace

const TagRule& TagRules::Of(absl::string_view name) {
  static const RuleTable& known = *new RuleTable(MakeRuleTable());
  if (const auto found = known.find(name); found != known.end()) return found->second;
  const auto [entry, is_new] = unknown_.try_emplace(name);
  if (is_new) entry->second = {.name = entry->first, .kind = KindOf(name)};
  return entry->second;
}

}  // namespace parallax::extractor
