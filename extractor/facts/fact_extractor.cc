#include "extractor/facts/fact_extractor.h"

#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "extractor/content/main_content.h"
#include "extractor/facts/details/leftovers.h"
#include "extractor/facts/fingerprint.h"
#include "extractor/facts/json_ld.h"
#include "extractor/facts/link_base.h"
#include "extractor/facts/resources.h"
#include "web/markup/css_resources.h"

namespace parallax::extractor {
namespace {

struct LandmarkName {
  v1::Landmark landmark;
  Tag tag;
  absl::string_view role;
};

constexpr LandmarkName kLandmarks[] = {{v1::LANDMARK_NAV, Tag::kNav, "navigation"},
                                       {v1::LANDMARK_HEADER, Tag::kHeader, "banner"},
                                       {v1::LANDMARK_MAIN, Tag::kMain, "main"},
                                       {v1::LANDMARK_ASIDE, Tag::kAside, "complementary"},
                                       {v1::LANDMARK_FOOTER, Tag::kFooter, "contentinfo"}};

void ApplyTag(Tag tag, ElementContext& context) {
  // The children of <html>.
  constexpr uint32_t kTopLevel = 2;
  for (const LandmarkName& name : kLandmarks) {
    if (tag == name.tag) context.landmark = name.landmark;
  }
  switch (tag) {
    case Tag::kHead:
      context.in_head |= context.depth == kTopLevel;
      break;
    case Tag::kBody:
      context.in_body |= context.depth == kTopLevel;
      break;
    case Tag::kNoscript:
      context.in_noscript = true;
      break;
    case Tag::kTemplate:
      context.in_shadow_tree = true;
      break;
    case Tag::kDialog:
      context.in_dialog = true;
      break;
    case Tag::kNav:
    case Tag::kAside:
    case Tag::kSearch:
      context.in_boilerplate = true;
      break;
    case Tag::kHeader:
    case Tag::kFooter:
      context.in_boilerplate |= !context.in_section;
      break;
    case Tag::kArticle:
    case Tag::kMain:
    case Tag::kSection:
      context.in_section = true;
      break;
    default:
      break;
  }
}

void ApplyRole(absl::string_view role, ElementContext& context) {
  for (const LandmarkName& name : kLandmarks) {
    if (HasToken(role, name.role)) context.landmark = name.landmark;
  }
  context.in_dialog |= HasToken("dialog alertdialog", role);
  context.in_section |= HasToken("main article region", role);
  context.in_boilerplate |= HasToken("navigation banner complementary contentinfo search", role);
}

ElementContext Enter(const Element& element, ElementContext context) {
  ++context.depth;
  if (element.kind.is_wordless) ++context.wordless_depth;
  if (element.space != Namespace::kHtml) return context;
  ApplyTag(element.kind.tag, context);
  if (const std::optional<absl::string_view> role = element.Find("role")) {
    ApplyRole(absl::StripAsciiWhitespace(*role), context);
  }
  return context;
}

// Whether no reader has a use for it, as with most elements.
bool IsOnlyLayout(const Element& element) {
  if (element.kind.tag != Tag::kOther || element.kind.is_wordless) return false;
  for (const auto& [name, value] : element.attributes) {
    if (name != "class" && name != "id" && name != "style") return false;
    if (name == "style" && web::MayNameResources(value)) return false;
  }
  return element.space == Namespace::kHtml;
}

}  // namespace

FactExtractor::FactExtractor(ContentMarks marks)
    : pass_(*document_.mutable_pass()),
      head_(pass_),
      lists_(document_),
      uncrawlable_(pass_),
      content_(std::move(marks)),
      open_(1) {}

void FactExtractor::Open(const Element& element) {
  content_.Open(element);
  if (inert_depth_ == 0 && !element.attributes.empty()) anchors_.Open(element);
  items_.Open(element);
  if (inert_depth_ > 0 || body_is_empty_ || !IsOnlyLayout(element)) return OpenAny(element);
  OpenElement& opened = open_.emplace_back();
  opened.context = open_.end()[-2].context;
  ++opened.context.depth;
  opened.separates_words = element.kind.is_block;
  if (opened.separates_words) SeparateWords();
}

void FactExtractor::OpenAny(const Element& element) {
  const bool is_html = element.space == Namespace::kHtml;
  const bool is_template = is_html && element.kind.tag == Tag::kTemplate;
  if (inert_depth_ > 0) {
    ++inert_depth_;
    return;
  }
  const ElementContext parent = open_.back().context;
  if (parent.depth == 0) ReadRootElement(element, *pass_.mutable_form());
  if (body_is_empty_ && parent.in_body) {
    body_is_empty_ = false;
    head_.BodyStartsWith(element.name);
  }
  if (is_template && !element.IsShadowRoot()) {
    inert_depth_ = 1;
    return;
  }

  OpenElement& opened = open_.emplace_back();
  opened.context = Enter(element, parent);
  const ElementContext& context = opened.context;
  opened.separates_words = (is_html && (element.kind.is_block || is_template)) ||
                           context.in_boilerplate != parent.in_boilerplate;
  if (opened.separates_words) SeparateWords();
  links_.Open(element, context);
  NoteResources(element, context, pass_);
  resources_.Open(element, context);
  if (is_html) opened.capture = ReadHtmlElement(element, context);
}

FactExtractor::Capture FactExtractor::ReadHtmlElement(const Element& element,
                                                      const ElementContext& context) {
  if (!element.attributes.empty()) uncrawlable_.Open(element, context);
  lists_.Open(element, context);
  if (h1_.is_open()) h1_.Open(element);
  switch (element.kind.tag) {
    case Tag::kTitle:
      if (context.in_shadow_tree) break;
      head_.OpenTitle(element, context);
      return Capture::kTitle;
    case Tag::kScript:
      return TypeOfScript(element) == ScriptType::kJsonLd ? Capture::kJsonLd : Capture::kNothing;
    case Tag::kMeta:
      head_.Meta(element, context);
      break;
    case Tag::kLink:
      head_.Link(element, context);
      break;
    case Tag::kBase:
      if (!context.in_shadow_tree && !context.in_noscript) head_.Base(element);
      break;
    case Tag::kH1:
      if (!h1_.is_open() && !context.in_dialog && context.wordless_depth == 0) h1_.Start(context);
      break;
    default:
      break;
  }
  return Capture::kNothing;
}

void FactExtractor::Text(absl::string_view text) {
  content_.Text(text);
  items_.Text(text);
  if (inert_depth_ > 0) return;
  const OpenElement& parent = open_.back();
  if (parent.capture != Capture::kNothing) captured_.append(text.data(), text.size());
  if (body_is_empty_ && parent.context.in_body && !absl::StripAsciiWhitespace(text).empty()) {
    body_is_empty_ = false;
    head_.BodyStartsWith("#text");
  }
  text_.Text(text, parent.context);
  links_.Text(text, parent.context);
  lists_.Text(text, parent.context);
  resources_.Text(text);
  if (h1_.is_open()) h1_.Text(text, parent.context);
}

void FactExtractor::Close() {
  content_.Close();
  items_.Close();
  if (inert_depth_ > 0) {
    --inert_depth_;
    return;
  }
  const OpenElement& closing = open_.back();
  if (closing.separates_words) SeparateWords();
  links_.Close(closing.context);
  lists_.Close(closing.context);
  uncrawlable_.Close(closing.context);
  resources_.Close(closing.context);
  if (h1_.EndsAt(closing.context) || closing.capture != Capture::kNothing) KeepText(closing);
  captured_.clear();
  open_.pop_back();
}

void FactExtractor::KeepText(const OpenElement& closing) {
  if (h1_.EndsAt(closing.context)) pass_.add_h1s(std::string(h1_.Stop()));
  if (closing.capture == Capture::kTitle) head_.CloseTitle(captured_);
  if (closing.capture == Capture::kJsonLd) *pass_.add_structured_data() = ReadJsonLd(captured_);
}

void FactExtractor::SeparateWords() {
  // A block in <noscript> does not come between the words around that.
  if (open_.back().context.wordless_depth == 0) text_.BreakLine();
  links_.BreakWord();
  lists_.BreakWord();
  h1_.BreakWord();
}

internal::ParsedDocument FactExtractor::Finish(const web::Url& url,
                                               const internal::ParseRequest& request,
                                               const DocumentSource& source) && {
  LinkBase base = {.url = url, .encoding = request.encoding(), .page_url = url.href()};
  if (!request.map_origins().empty()) base.previews = &request.map_origins();
  if (const std::optional<std::string>& href = head_.base_href()) {
    base.url = base.Resolve(*href).value_or(url);
  }
  std::move(items_).Finish(document_);
  head_.Finish(base);
  lists_.Finish(base);
  resources_.Finish(base);
  ForgetPreviewResources(request.map_origins(), pass_);
  const MainContent content(std::move(content_).Finish());
  const absl::string_view body_text = text_.Finish(content, base, request, document_);
  if (!request.is_decoded() && !request.is_pdf()) {
    ReadSource(source, request.encoding(), body_text, pass_);
  }
  FindLeftovers(content.model(), content.selection(), pass_);
  Fingerprint fingerprint(pass_, body_text);
  links_.Finish(base, std::move(anchors_), document_,
                [&](const ResolvedLink& link) { fingerprint.AddLink(link); });
  pass_.set_fingerprint(fingerprint.Finish());
  return std::move(document_);
}

}  // namespace parallax::extractor
