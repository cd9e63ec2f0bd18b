#include "extractor/facts/named_resources.h"

#include <utility>

#include "absl/strings/match.h"
#include "extractor/facts/resources.h"
#include "web/markup/css_resources.h"
#include "web/markup/srcset.h"

namespace parallax::extractor {
namespace {

constexpr v1::NamedBy kByElement = v1::NAMED_BY_UNSPECIFIED;

// By the "as" attribute.
constexpr std::pair<absl::string_view, v1::ResourceKind> kPreloadKinds[] = {
    {"image", v1::RESOURCE_KIND_IMAGE},      {"script", v1::RESOURCE_KIND_SCRIPT},
    {"style", v1::RESOURCE_KIND_STYLESHEET}, {"font", v1::RESOURCE_KIND_FONT},
    {"audio", v1::RESOURCE_KIND_MEDIA},      {"video", v1::RESOURCE_KIND_MEDIA},
    {"track", v1::RESOURCE_KIND_MEDIA}};

bool NamesIcon(absl::string_view rel) {
  return HasToken(rel, "icon") || HasToken(rel, "apple-touch-icon") ||
         HasToken(rel, "apple-touch-icon-precomposed") || HasToken(rel, "mask-icon");
}

// As opposed to a preprocessor's source, which a script compiles.
bool IsCss(const Element& element) {
  const absl::string_view type = element.Trimmed("type");
  return type.empty() || absl::StartsWithIgnoreCase(type, "text/css");
}

}  // namespace

void NamedResources::Open(const Element& element, const ElementContext& context) {
  for (const auto& [name, value] : element.attributes) {
    if (name == "style") {
      web::AddCssResources(value, list_);
    } else if (name == "aria-hidden" && hidden_depth_ == 0 &&
               !absl::EqualsIgnoreCase(value, "false")) {
      hidden_depth_ = context.depth;
    }
  }
  if (element.name == "style") {
    if (style_depth_ == 0 && IsCss(element)) style_depth_ = context.depth;
  } else if (element.space == Namespace::kHtml) {
    OpenHtml(element, context);
  }
}

void NamedResources::OpenHtml(const Element& element, const ElementContext& context) {
  switch (element.kind.tag) {
    case Tag::kImg:
      return Image(element, context);
    case Tag::kSource:
      return Source(element, context);
    case Tag::kScript:
      // Without scripts nothing runs it, and with them it is text.
      if (!context.in_noscript) Script(element);
      return;
    case Tag::kLink:
      return Link(element);
    case Tag::kVideo:
      list_.Add(element.Trimmed("poster"), v1::RESOURCE_KIND_IMAGE, kByElement);
      return list_.Add(element.Trimmed("src"), v1::RESOURCE_KIND_MEDIA, kByElement);
    case Tag::kAudio:
      return list_.Add(element.Trimmed("src"), v1::RESOURCE_KIND_MEDIA, kByElement);
    default:
      break;
  }
  if (element.name == "track") {
    list_.Add(element.Trimmed("src"), v1::RESOURCE_KIND_MEDIA, kByElement);
  } else if (element.name == "input" && absl::EqualsIgnoreCase(element.Trimmed("type"), "image")) {
    list_.Add(element.Trimmed("src"), v1::RESOURCE_KIND_IMAGE, kByElement);
  }
}

std::vector<absl::string_view> NamedResources::CandidatesOf(const Element& element,
                                                            const ElementContext& context) {
  const absl::string_view written = element.Trimmed("srcset");
  web::Srcset srcset = web::ParseSrcset(written);
  if (srcset.is_invalid && !context.in_noscript) images_.InvalidSrcset(written);
  return std::move(srcset.urls);
}

void NamedResources::Image(const Element& image, const ElementContext& context) {
  const v1::NamedBy named_by = IsDecorative(image) ? v1::NAMED_BY_DECORATIVE_IMG : v1::NAMED_BY_IMG;
  const uint32_t choice = list_.NewChoice();
  const auto add = [&](absl::string_view url) {
    list_.Add(url, v1::RESOURCE_KIND_IMAGE, named_by, choice);
  };
  add(image.Trimmed("src"));
  for (const absl::string_view url : CandidatesOf(image, context)) add(url);
  for (const std::string& url : sources_) add(url);
  images_.Image(image, context,
                {.is_aria_hidden = hidden_depth_ != 0, .has_sources = !sources_.empty()});
  ClosePicture();
}

void NamedResources::Source(const Element& source, const ElementContext& context) {
  if (!source.Find("srcset")) {
    return list_.Add(source.Trimmed("src"), v1::RESOURCE_KIND_MEDIA, kByElement);
  }
  sources_depth_ = context.depth;
  for (const absl::string_view url : CandidatesOf(source, context)) sources_.emplace_back(url);
}

void NamedResources::Script(const Element& script) {
  if (TypeOfScript(script) != ScriptType::kExecutable) return;
  v1::NamedBy named_by = script.Find("nomodule") ? v1::NAMED_BY_NOMODULE : kByElement;
  if (absl::EqualsIgnoreCase(script.Trimmed("type"), "module")) named_by = v1::NAMED_BY_MODULE;
  list_.Add(script.Trimmed("src"), v1::RESOURCE_KIND_SCRIPT, named_by);
}

void NamedResources::Link(const Element& link) {
  const absl::string_view rel = link.Trimmed("rel");
  const absl::string_view href = link.Trimmed("href");
  if (HasToken(rel, "stylesheet")) {
    if (IsCss(link)) list_.Add(href, v1::RESOURCE_KIND_STYLESHEET, kByElement);
  } else if (NamesIcon(rel)) {
    list_.Add(href, v1::RESOURCE_KIND_ICON, kByElement);
  } else if (HasToken(rel, "modulepreload")) {
    list_.Add(href, v1::RESOURCE_KIND_SCRIPT, v1::NAMED_BY_MODULE);
  } else if (HasToken(rel, "preload")) {
    Preload(link);
  }
}

void NamedResources::Preload(const Element& link) {
  for (const auto& [destination, kind] : kPreloadKinds) {
    if (!absl::EqualsIgnoreCase(link.Trimmed("as"), destination)) continue;
    const uint32_t choice = list_.NewChoice();
    list_.Add(link.Trimmed("href"), kind, v1::NAMED_BY_PRELOAD, choice);
    const web::Srcset srcset = web::ParseSrcset(link.Trimmed("imagesrcset"));
    for (const absl::string_view url : srcset.urls)
      list_.Add(url, kind, v1::NAMED_BY_PRELOAD, choice);
  }
}

void NamedResources::CloseStyle() {
  web::AddCssResources(style_, list_);
  style_.clear();
  style_depth_ = 0;
}

void NamedResources::ClosePicture() {
  sources_.clear();
  sources_depth_ = 0;
}

void NamedResources::Finish(const LinkBase& base) {
  images_.Finish();
  const auto resolve = [&](absl::string_view written) { return base.Resolve(written); };
  if (!list_.Resolve(resolve, base.page_url, *document_.mutable_pass()->mutable_resources())) {
    document_.add_cut_lists("resources");
  }
}

}  // namespace parallax::extractor
