#include "extractor/html/stream/stream_source.h"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "extractor/html/gumbo/gumbo_input.h"
#include "extractor/html/gumbo/nesting_estimate.h"
#include "extractor/html/stream/body_rules.h"
#include "extractor/html/stream/markup_reader.h"
#include "extractor/html/stream/open_elements.h"
#include "extractor/html/stream/root_attributes.h"
#include "extractor/html/stream/tag_rules.h"

namespace parallax::extractor {
namespace {

using enum TagGroup;

// That of <head> and <body>.
constexpr size_t kSectionDepth = 2;
// Enough for one late <html> and one late <body>.
constexpr int kMaxPasses = 3;

// One pass over a document. It follows the tokens up to the body, and hands the rest to
// `BodyRules`. The head stays open until the body starts, since what belongs there goes there until
// then.
class StreamPass {
 public:
  // With `noscript_offset`, `html` is "<body>" and the content of the <noscript> there.
  StreamPass(absl::string_view html, std::optional<size_t> noscript_offset, DocumentEvents& events,
             DocumentRoots& roots)
      : html_(html),
        is_in_noscript_(noscript_offset.has_value()),
        events_(events),
        roots_(roots),
        reader_(html, rules_),
        open_(reader_, events, noscript_offset.value_or(0), is_in_noscript_ ? kSectionDepth : 0),
        body_(open_, rules_, roots) {}

  bool Run() {
    while (!open_.gave_up()) {
      const MarkupToken::Type type = reader_.Next();
      if (type == MarkupToken::Type::kEnd) {
        if (!has_body_) OpenImpliedBody();
        open_.PopAll();
        return !open_.gave_up();
      }
      Take(type, reader_.token());
      // Deeper markup is flattened for Gumbo.
      if (type == MarkupToken::Type::kStartTag && nesting_.depth() >= kMaxElementDepth) break;
      if (open_.size() >= kMaxElementDepth) break;
    }
    return false;
  }

 private:
  void Take(MarkupToken::Type type, const MarkupToken& token) {
    const bool follows_pre = std::exchange(follows_pre_, false);
    switch (type) {
      case MarkupToken::Type::kText:
        return Text(follows_pre ? absl::StripPrefix(token.text, "\n") : token.text);
      case MarkupToken::Type::kStartTag:
        return StartTag(token);
      case MarkupToken::Type::kEndTag:
        return EndTag(token);
      case MarkupToken::Type::kComment:
        return;
      case MarkupToken::Type::kCdata:
        if (open_.in_foreign_content() || nesting_.in_foreign_content()) open_.GiveUp();
        return;
      default:
        return open_.GiveUp();
    }
  }

  bool IsInBody() const { return has_body_ || (open_.size() > 0 && open_.top().in_template); }

  void Text(absl::string_view text) {
    if (!IsInBody()) {
      while (!text.empty() && IsHtmlSpace(text[0])) text.remove_prefix(1);
      if (!text.empty()) OpenImpliedBody();
    }
    if (!text.empty()) body_.Text(text);
  }

  void StartTag(const MarkupToken& tag) {
    const TagRule& rule = *tag.rule;
    const bool is_foreign = open_.in_foreign_content() || rule.group == kForeignRoot;
    const bool is_noscript = rule.group == kNoscript && !is_in_noscript_ && !is_foreign;
    const bool is_raw_text = is_noscript || (rule.kind.is_raw_text && !is_foreign);
    EstimateNesting(tag, is_foreign, is_raw_text);
    if (!IsInBody() && StartBeforeBody(tag)) return;
    if (is_noscript) return PlayNoscript(tag);
    body_.StartTag(tag);
    if (is_raw_text && !open_.gave_up()) PlayRawText(rule);
    follows_pre_ = rule.group == kPre;
  }

  // Markup is rewritten for Gumbo by this estimate, so where that errs the routes may differ.
  void EstimateNesting(const MarkupToken& tag, bool is_foreign, bool is_raw_text) {
    const TagRule& rule = *tag.rule;
    if (nesting_.MeetStartTag(rule.name, rule.kind) != is_foreign) return open_.GiveUp();
    if (is_raw_text) return nesting_.MeetEndTag(rule.name, rule.kind);
    if (is_foreign ? tag.is_self_closing : rule.kind.is_void) return;
    if (!is_foreign) nesting_.EndSibling(rule.name, rule.kind);
    nesting_.Push(rule.name, rule.kind, is_foreign);
  }

  // False if the tag is still to be handled, where it now stands.
  bool StartBeforeBody(const MarkupToken& tag) {
    NotePrologue(tag);
    switch (tag.rule->group) {
      case kHtml:
        if (open_.size() > 0) return false;
        open_.Open(*tag.rule, roots_.html.Open(tag.attributes), tag.offset);
        return true;
      case kHead:
        EnsureHtml();
        if (open_.size() < kSectionDepth) open_.Push(tag);
        return true;
      case kBody:
        has_written_head_end_ |= tag.offset > 0;
        EndHead();
        open_.Open(*tag.rule, roots_.body.Open(tag.attributes), tag.offset);
        return true;
      case kHeadVoid:
      case kHeadText:
      case kNoscript:
      case kTemplate:
        EnsureHead();
        return false;
      default:
        OpenImpliedBody();
        return false;
    }
  }

  void EndTag(const MarkupToken& tag) {
    const TagRule& rule = *tag.rule;
    if (nesting_.in_foreign_content() && !open_.in_foreign_content()) return open_.GiveUp();
    nesting_.MeetEndTag(rule.name, rule.kind);
    if (!IsInBody()) {
      NotePrologue(tag);
      if (rule.group == kHead) {
        has_written_head_end_ |= tag.offset > 0;
        return EnsureHead();
      }
      if (rule.group != kBody && rule.group != kHtml && rule.name != "br") return;
      OpenImpliedBody();
    }
    body_.EndTag(tag);
  }

  void NotePrologue(const MarkupToken& tag) {
    if (!std::exchange(has_prologue_, true)) body_.set_prologue(html_.substr(0, tag.offset));
  }

  void EnsureHtml() {
    if (open_.size() == 0) open_.Open(rules_.Of("html"), roots_.html.Open({}), 0);
  }

  void EnsureHead() {
    EnsureHtml();
    if (open_.size() < kSectionDepth) open_.PushImplied(rules_.Of("head"));
  }

  void EndHead() {
    NotePrologue(reader_.token());
    EnsureHead();
    while (open_.size() >= kSectionDepth) open_.Pop();
    has_body_ = true;
    if (has_written_head_end_ || is_in_noscript_) return;
    const absl::StatusOr<GumboInput> input = PrepareForGumbo(html_, {});
    input.ok() ? events_.HeadWrittenUpTo(input->written_head_end) : open_.GiveUp();
  }

  void OpenImpliedBody() {
    EndHead();
    open_.Open(rules_.Of("body"), roots_.body.Open({}), 0);
  }

  void PlayRawText(const TagRule& rule) {
    if (reader_.NextRawText() != MarkupToken::Type::kText) return open_.GiveUp();
    const absl::string_view text = reader_.token().text;
    open_.Text(rule.name == "textarea" ? absl::StripPrefix(text, "\n") : text);
    open_.Pop();
  }

  void PlayNoscript(const MarkupToken& tag) {
    const size_t offset = tag.offset;
    if (open_.top().in_select || body_.IsBetweenCells()) return open_.GiveUp();
    open_.Push(tag);
    if (reader_.NextRawText() != MarkupToken::Type::kText) return open_.GiveUp();
    const std::string content = absl::StrCat("<body>", reader_.token().text);
    if (DocumentRoots own; !StreamPass(content, offset, events_, own).Run()) return open_.GiveUp();
    open_.Pop();
  }

  const absl::string_view html_;
  const bool is_in_noscript_;
  DocumentEvents& events_;
  DocumentRoots& roots_;
  TagRules rules_;
  MarkupReader reader_;
  OpenElements open_;
  BodyRules body_;
  NestingEstimate nesting_;
  bool has_prologue_ = false;
  bool has_written_head_end_ = false;
  bool has_body_ = false;
  // A line break right after <pre> is dropped.
  bool follows_pre_ = false;
};

}  // namespace

bool ReadAsStream(absl::string_view html, absl::FunctionRef<DocumentEvents&()> new_events) {
  DocumentRoots roots;
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    if (StreamPass(html, std::nullopt, new_events(), roots).Run()) return true;
    if (!roots.html.TakeGrowth() && !roots.body.TakeGrowth()) break;
  }
  return false;
}

}  // namespace parallax::extractor
