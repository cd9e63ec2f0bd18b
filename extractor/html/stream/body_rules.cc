#include "extractor/html/stream/body_rules.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "extractor/html/element.h"
#include "extractor/html/gumbo/gumbo_lookup.h"

namespace parallax::extractor {
namespace {

using enum TagGroup;

bool LimitsScope(const TagRule& rule) { return rule.limits_scope; }
bool IsSpecial(const TagRule& rule) { return rule.is_special; }
bool LimitsTableScope(const TagRule& rule) {
  return rule.group == kTable || rule.group == kTemplate;
}
bool LimitsListScope(const TagRule& rule) {
  return rule.limits_scope || rule.name == "ul" || rule.name == "ol";
}

auto HasIdOf(const TagRule& rule) {
  return [id = rule.id](const TagRule& open) { return open.id == id; };
}
auto IsIn(TagGroup group) {
  return [group](const TagRule& open) { return open.group == group; };
}

bool IsHiddenInput(const MarkupToken& tag) {
  const Element element = {.attributes = tag.attributes};
  return tag.rule->name == "input" &&
         absl::EqualsIgnoreCase(element.Find("type").value_or(""), "hidden");
}

// Whether the name is sure to make a plain element in SVG and MathML.
bool StaysForeign(const TagRule& rule) {
  return rule.id == 0 || rule.group == kForeignRoot || rule.group == kIntegrationPoint ||
         rule.group == kHeadText || rule.kind.tag == Tag::kA || rule.name == "image";
}

}  // namespace

void BodyRules::TextElsewhere(absl::string_view text) {
  if (IsBetweenCells()) {
    if (!absl::c_all_of(text, IsHtmlSpace)) return open_.GiveUp();
  } else if (!open_.in_foreign_content()) {
    open_.ReopenFormatting();
  }
  open_.Text(text);
}

void BodyRules::StartElsewhere(const MarkupToken& tag) {
  if (open_.in_foreign_content()) return StartInForeignContent(tag);
  if (open_.top().in_select) return StartInSelect(tag);
  tag.rule->is_table_part() ? StartTablePart(tag) : StartInTable(tag);
}

void BodyRules::StartInBody(const MarkupToken& tag) {
  switch (tag.rule->group) {
    case kHtml:
      return StartRootAgain(tag, roots_.html);
    case kBody:
      return StartRootAgain(tag, roots_.body);
    case kHead:
      return;
    case kHeadVoid:
    case kMediaVoid:
      return PushAndPop(tag);
    case kTemplate:
      if (Element{.attributes = tag.attributes}.IsShadowRoot()) open_.GiveUp();
      return open_.Push(tag);
    case kRubyText:
      if (open_.top().rule->has_implied_end) open_.GiveUp();
      return open_.Push(tag);
    case kHeadText:
    case kBodyText:
      return open_.Push(tag);
    case kForm:
      return StartForm(tag);
    case kBlock:
    case kParagraph:
    case kHeading:
    case kPre:
    case kListItem:
    case kDefinition:
    case kRule:
    case kTable:
      return StartBlock(tag);
    case kFormatting:
      return open_.PushFormatting(tag);
    case kLeftToGumbo:
      return open_.GiveUp();
    default:
      return StartInline(tag);
  }
}

void BodyRules::StartRootAgain(const MarkupToken& tag, RootAttributes& root) {
  if (!open_.top().in_template && !root.MeetLateTag(tag.attributes)) open_.GiveUp();
}

void BodyRules::StartBlock(const MarkupToken& tag) {
  const TagGroup group = tag.rule->group;
  if (group == kListItem || group == kDefinition) EndItem(group);
  if (open_.top().has_paragraph_in_scope && (group != kTable || !IsInQuirksMode())) EndParagraph();
  if (group == kHeading && open_.TopIs(kHeading)) open_.Pop();
  group == kRule ? PushAndPop(tag) : open_.Push(tag);
}

void BodyRules::StartInline(const MarkupToken& tag) {
  const TagRule& rule = *tag.rule;
  if (rule.group == kButton) open_.PopThrough(open_.FindInScope(kButton));
  if ((rule.group == kOption || rule.group == kOptionGroup) && open_.TopIs(kOption)) open_.Pop();
  open_.ReopenFormatting();
  if (rule.group == kForeignRoot) {
    return PushForeign(tag, rule.kind.tag == Tag::kSvg ? Namespace::kSvg : Namespace::kMathMl);
  }
  rule.group == kInlineVoid ? PushAndPop(tag) : open_.Push(tag);
}

void BodyRules::StartForm(const MarkupToken& tag) {
  if (open_.top().in_template) return open_.GiveUp();
  if (form_) return;
  form_ = tag.offset;
  if (IsBetweenCells()) return PushAndPop(tag);
  EndParagraph();
  open_.Push(tag);
}

void BodyRules::StartTablePart(const MarkupToken& tag) {
  const std::optional<size_t> table = open_.Find(IsIn(kTable), IsIn(kTemplate));
  if (!table) {
    if (open_.top().in_template) open_.GiveUp();
    return;
  }
  EndCell();
  const TagGroup group = tag.rule->group;
  if (group == kColumn) {
    EnsureTablePart(*table + 1, "colgroup");
    return PushAndPop(tag);
  }
  if (group == kRow) {
    EnsureTablePart(*table + 1, "tbody");
  } else if (group != kCell) {
    open_.PopThrough(*table + 1);
  } else if (!open_.TopIs(kRow)) {
    EnsureTablePart(*table + 1, "tbody");
    EnsureTablePart(*table + 2, "tr");
  }
  open_.Push(tag);
}

void BodyRules::EnsureTablePart(size_t index, absl::string_view name) {
  const TagRule& rule = rules_.Of(name);
  const bool is_open = index < open_.size() && open_[index].rule->group == rule.group;
  open_.PopThrough(is_open ? index + 1 : index);
  if (!is_open) open_.PushImplied(rule);
}

void BodyRules::StartInTable(const MarkupToken& tag) {
  const TagRule& rule = *tag.rule;
  if (open_.TopIs(kColumnGroup)) open_.Pop();
  if (rule.group == kForm) return StartForm(tag);
  if (rule.kind.tag == Tag::kScript || rule.kind.tag == Tag::kStyle) return open_.Push(tag);
  if (IsHiddenInput(tag)) return PushAndPop(tag);
  // Most else is moved to before the table.
  if (rule.group != kTable) return open_.GiveUp();
  EndTablePart(rule);
  StartInBody(tag);
}

void BodyRules::StartInSelect(const MarkupToken& tag) {
  const TagGroup group = tag.rule->group;
  if (group != kOption && group != kOptionGroup) return open_.GiveUp();
  if (open_.TopIs(kOption)) open_.Pop();
  if (group == kOptionGroup && open_.TopIs(kOptionGroup)) open_.Pop();
  open_.Push(tag);
}

void BodyRules::StartInForeignContent(const MarkupToken& tag) {
  const bool may_hold_html =
      open_.TopIs(kIntegrationPoint) || open_.top().rule->kind.tag == Tag::kTitle;
  if (may_hold_html || !StaysForeign(*tag.rule)) return open_.GiveUp();
  PushForeign(tag, open_.top().space);
}

void BodyRules::PushAndPop(const MarkupToken& tag) {
  open_.Push(tag);
  open_.Pop();
}

void BodyRules::PushForeign(const MarkupToken& tag, Namespace space) {
  open_.Push(tag, space);
  if (tag.is_self_closing) open_.Pop();
}

void BodyRules::EndAny(const MarkupToken& tag) {
  const TagRule& rule = *tag.rule;
  if (open_.in_foreign_content()) return EndInForeignContent(tag);
  if (open_.top().in_select) return EndInSelect(rule);
  if (rule.group == kTable || rule.is_table_part()) return EndTablePart(rule);
  if (IsBetweenCells() && (rule.group == kParagraph || rule.name == "br")) return open_.GiveUp();
  EndInBody(rule);
}

void BodyRules::EndInBody(const TagRule& rule) {
  switch (rule.group) {
    case kHtml:
    case kBody:
      return;
    case kTemplate:
      return open_.PopThrough(open_.Find(IsIn(kTemplate), IsIn(kHtml)));
    case kObject:
      return open_.PopThrough(open_.Find(HasIdOf(rule), LimitsTableScope));
    case kBlock:
    case kButton:
    case kPre:
    case kDefinition:
      return open_.PopThrough(open_.Find(HasIdOf(rule), LimitsScope));
    case kListItem:
      return open_.PopThrough(open_.Find(HasIdOf(rule), LimitsListScope));
    case kHeading:
      return open_.PopThrough(open_.FindInScope(kHeading));
    case kParagraph:
      if (!open_.top().has_paragraph_in_scope) open_.PushImplied(rule);
      return EndParagraph();
    case kForm:
      return EndForm();
    case kFormatting:
      return open_.EndFormatting(rule);
    case kInlineVoid:
      if (rule.name != "br") return;
      open_.ReopenFormatting();
      open_.PushImplied(rule);
      return open_.Pop();
    default:
      return open_.PopThrough(open_.Find(HasIdOf(rule), IsSpecial));
  }
}

void BodyRules::EndTablePart(const TagRule& rule) {
  const std::optional<size_t> index = open_.Find(HasIdOf(rule), LimitsTableScope);
  if (!index) return;
  EndCell();
  open_.PopThrough(index);
}

void BodyRules::EndInSelect(const TagRule& rule) {
  if (rule.group != kOption && rule.group != kOptionGroup && rule.group != kSelect) {
    return open_.GiveUp();
  }
  open_.PopThrough(open_.Find(HasIdOf(rule), IsIn(kSelect)));
}

void BodyRules::EndInForeignContent(const MarkupToken& tag) {
  // Here Gumbo takes all that is between "</" and ">" for the name.
  if (!tag.is_bare) return open_.GiveUp();
  for (size_t i = open_.size() - 1; open_[i].space != Namespace::kHtml; --i) {
    if (open_[i].rule == tag.rule) return open_.PopThrough(i);
  }
  open_.GiveUp();
}

void BodyRules::EndForm() {
  if (open_.top().in_template) return open_.GiveUp();
  const std::optional<size_t> index = open_.FindInScope(kForm);
  if (index && open_[*index].offset == form_) {
    while (open_.top().rule->has_implied_end) open_.Pop();
    open_.RemoveForm(*index);
  }
  form_.reset();
}

void BodyRules::EndParagraph() {
  if (open_.top().has_paragraph_in_scope) open_.PopThrough(open_.FindInScope(kParagraph));
}

void BodyRules::EndItem(TagGroup group) {
  open_.PopThrough(open_.Find(IsIn(group), [](const TagRule& open) {
    return open.is_special && open.group != kParagraph && open.name != "div" &&
           open.name != "address";
  }));
}

void BodyRules::EndCell() {
  const auto is_cell = [](const TagRule& open) {
    return open.group == kCell || open.group == kCaption;
  };
  open_.PopThrough(open_.Find(is_cell, LimitsTableScope));
}

bool BodyRules::IsInQuirksMode() {
  if (!is_in_quirks_mode_) is_in_quirks_mode_ = SetsQuirksMode(prologue_);
  return *is_in_quirks_mode_;
}

}  // namespace parallax::extractor
