#include "extractor/facts/resources.h"

#include <algorithm>
#include <optional>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "web/url/url.h"

namespace parallax::extractor {
namespace {

// For each kind, so that many images do not hide one script.
constexpr int kMaxSamples = 5;

void NoteIfInsecure(absl::string_view written, v1::ResourceKind kind, v1::Pass& pass) {
  if (!absl::StartsWithIgnoreCase(written, "http://")) return;
  const auto& noted = pass.insecure_resources();
  if (absl::c_count_if(noted, [&](const auto& r) { return r.kind() == kind; }) >= kMaxSamples) {
    return;
  }
  const absl::StatusOr<web::Url> url = web::Url::Parse(written);
  if (!url.ok() || absl::c_any_of(noted, [&](const auto& r) { return r.url() == url->href(); })) {
    return;
  }
  v1::Resource& resource = *pass.add_insecure_resources();
  resource.set_url(url->href());
  resource.set_kind(kind);
}

void NoteImages(const Element& element, v1::Pass& pass) {
  NoteIfInsecure(element.Trimmed("src"), v1::RESOURCE_KIND_IMAGE, pass);
  const absl::string_view candidates = element.Trimmed("srcset");
  if (!absl::StrContains(candidates, "http://")) return;
  for (absl::string_view part : absl::StrSplit(candidates, absl::ByAnyChar(" \t\n\f\r"))) {
    // A descriptor and the next URL may have only a comma between them.
    if (!part.empty() && absl::ascii_isdigit(part[0])) part.remove_prefix(part.find(',') + 1);
    NoteIfInsecure(absl::StripSuffix(part, ","), v1::RESOURCE_KIND_IMAGE, pass);
  }
}

bool HasEventHandler(const Element& element) {
  constexpr absl::string_view kShortest = "oncut";
  return absl::c_any_of(element.attributes, [&](const Attribute& attribute) {
    return attribute.name.size() >= kShortest.size() && attribute.name[0] == 'o' &&
           attribute.name[1] == 'n' && !attribute.value.empty();
  });
}

bool FrameCanRunScript(const Element& frame) {
  const std::optional<absl::string_view> sandbox = frame.Find("sandbox");
  if (sandbox && !HasToken(*sandbox, "allow-scripts")) return false;
  const absl::string_view source = frame.Trimmed("src");
  return frame.Find("srcdoc") || (!source.empty() && source != "about:blank");
}

// React streams late content, metadata included, in hidden elements with ids such as "S:0", and
// Next.js has done so for titles and meta tags since version 15.2.
bool MarksStreaming(const Element& element) {
  if (element.kind.tag == Tag::kScript) {
    return absl::StrContains(element.Trimmed("src"), "/_next/static/chunks/main-app");
  }
  return element.kind.is_block && element.Find("hidden") &&
         absl::StartsWith(element.Trimmed("id"), "S:");
}

// An image that is not declared as small as an icon or a tracking pixel.
bool IsPicture(const Element& image) {
  constexpr int kMinWidth = 100;
  int width = 0;
  return !absl::SimpleAtoi(image.Trimmed("width"), &width) || width >= kMinWidth;
}

bool IsMediaOrForm(const Element& element) {
  const Tag tag = element.kind.tag;
  if (tag == Tag::kImg) return IsPicture(element);
  return tag == Tag::kAudio || tag == Tag::kVideo || tag == Tag::kEmbed || tag == Tag::kObject ||
         tag == Tag::kIframe || tag == Tag::kCanvas || tag == Tag::kForm;
}

}  // namespace

ScriptType TypeOfScript(const Element& script) {
  const absl::string_view written = script.Trimmed("type");
  const absl::string_view type = absl::StripAsciiWhitespace(written.substr(0, written.find(';')));
  if (absl::EqualsIgnoreCase(type, "application/ld+json")) return ScriptType::kJsonLd;
  constexpr absl::string_view kExecutable =
      "module text/javascript application/javascript text/ecmascript application/ecmascript "
      "text/x-javascript application/x-javascript text/x-ecmascript application/x-ecmascript "
      "text/jscript text/livescript";
  return type.empty() || HasToken(kExecutable, type) ||
                 absl::StartsWithIgnoreCase(type, "text/javascript1.")
             ? ScriptType::kExecutable
             : ScriptType::kData;
}

void ForgetPreviewResources(const web::OriginMappings& previews, v1::Pass& pass) {
  auto& resources = *pass.mutable_insecure_resources();
  const auto is_on_preview = [&](const v1::Resource& resource) {
    return web::ToProduction(previews, resource.url()).has_value();
  };
  resources.erase(std::remove_if(resources.begin(), resources.end(), is_on_preview),
                  resources.end());
}

void NoteResources(const Element& element, const ElementContext& context, v1::Pass& pass) {
  // A browser that runs scripts loads nothing from there.
  if (context.in_noscript) return;
  if (!pass.can_run_script() && HasEventHandler(element)) pass.set_can_run_script(true);
  if (MarksStreaming(element)) pass.set_streams_metadata(true);
  const Tag tag = element.kind.tag;
  if (context.in_body && !context.in_boilerplate && IsMediaOrForm(element)) {
    pass.set_has_media_or_form(true);
  }
  switch (tag) {
    case Tag::kScript:
      if (TypeOfScript(element) != ScriptType::kExecutable) break;
      pass.set_can_run_script(true);
      NoteIfInsecure(element.Trimmed("src"), v1::RESOURCE_KIND_SCRIPT, pass);
      break;
    case Tag::kLink:
      if (!HasToken(element.Trimmed("rel"), "stylesheet")) break;
      NoteIfInsecure(element.Trimmed("href"), v1::RESOURCE_KIND_STYLESHEET, pass);
      break;
    case Tag::kIframe:
    case Tag::kFrame:
      if (FrameCanRunScript(element)) pass.set_can_run_script(true);
      NoteIfInsecure(element.Trimmed("src"), v1::RESOURCE_KIND_FRAME, pass);
      break;
    case Tag::kEmbed:
    case Tag::kObject:
      NoteIfInsecure(element.Trimmed(tag == Tag::kEmbed ? "src" : "data"), v1::RESOURCE_KIND_FRAME,
                     pass);
      break;
    // Browsers treat insecure audio and video as they do images.
    case Tag::kImg:
    case Tag::kSource:
    case Tag::kAudio:
    case Tag::kVideo:
      NoteImages(element, pass);
      break;
    default:
      break;
  }
}

}  // namespace parallax::extractor
