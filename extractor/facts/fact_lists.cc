#include "extractor/facts/fact_lists.h"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/text/utf8.h"
#include "extractor/facts/head_signals.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxTextBytes = 2048;
// The tag and length that an item of a list takes on the wire, at most.
constexpr size_t kItemOverheadBytes = 5;

// Only these tags have their content recorded. Others may hold a CSRF token or an API key.
constexpr absl::string_view kStandardNames[] = {
    "application-name", "author",   "color-scheme", "description", "format-detection", "generator",
    "google",           "keywords", "rating",       "referrer",    "theme-color",      "viewport"};
constexpr absl::string_view kStandardPrefixes[] = {"article:", "og:", "product:", "twitter:"};
constexpr absl::string_view kStandardHttpEquivs[] = {"content-language", "content-security-policy",
                                                     "content-type", "refresh", "x-ua-compatible"};

bool IsStandardName(absl::string_view name) {
  return absl::c_linear_search(kStandardNames, name) || NamesCrawlers(name) ||
         absl::c_any_of(kStandardPrefixes, [name](absl::string_view prefix) {
           return absl::StartsWith(name, prefix);
         });
}

std::string Bounded(absl::string_view text) {
  return std::string(base::TruncateUtf8(text, kMaxTextBytes));
}

std::string Lowered(const Element& element, absl::string_view attribute) {
  return absl::AsciiStrToLower(Bounded(element.Trimmed(attribute)));
}

v1::MetaTag ReadMetaTag(const Element& element, const ElementContext& context) {
  v1::MetaTag tag;
  tag.set_name(Lowered(element, "name"));
  tag.set_property(Lowered(element, "property"));
  tag.set_http_equiv(Lowered(element, "http-equiv"));
  tag.set_charset(Lowered(element, "charset"));
  if (IsStandardName(tag.name()) || IsStandardName(tag.property()) ||
      absl::c_linear_search(kStandardHttpEquivs, tag.http_equiv())) {
    tag.set_content(Bounded(base::CollapseWhitespace(element.Trimmed("content"))));
  }
  tag.set_lang(Bounded(element.Trimmed("lang")));
  tag.set_place(PlaceOf(context));
  tag.set_in_noscript(context.in_noscript);
  return tag;
}

// Leaves `url` as it is written, for `Finish` to resolve.
v1::LinkTag ReadLinkTag(const Element& element, const ElementContext& context) {
  v1::LinkTag tag;
  const std::string rel = Lowered(element, "rel");
  for (const absl::string_view word :
       absl::StrSplit(rel, absl::ByAnyChar(" \t\n\f\r"), absl::SkipEmpty())) {
    tag.add_rel(std::string(word));
  }
  const absl::string_view href = element.Trimmed("href");
  tag.set_written_href(Bounded(href));
  if (element.Find("href") && href.size() <= kMaxTextBytes) tag.set_url(tag.written_href());
  tag.set_hreflang(Bounded(element.Trimmed("hreflang")));
  tag.set_type(Bounded(element.Trimmed("type")));
  tag.set_media(Bounded(element.Trimmed("media")));
  tag.set_place(PlaceOf(context));
  tag.set_in_noscript(context.in_noscript);
  return tag;
}

}  // namespace

void FactLists::Open(const Element& element, const ElementContext& context) {
  if (heading_.is_open()) heading_.Open(element);
  switch (element.kind.tag) {
    case Tag::kMeta:
      if (v1::MetaTag tag = ReadMetaTag(element, context); Spend(tag.ByteSizeLong(), meta_tags_)) {
        *document_.mutable_pass()->add_meta_tags() = std::move(tag);
      }
      break;
    case Tag::kLink:
      if (v1::LinkTag tag = ReadLinkTag(element, context); Spend(tag.ByteSizeLong(), link_tags_)) {
        *document_.mutable_pass()->add_link_tags() = std::move(tag);
      }
      break;
    case Tag::kFrame:
    case Tag::kIframe:
      // A frame with a "srcdoc" shows that, and never its source.
      if (const absl::string_view source = element.Trimmed("src");
          !source.empty() && source.size() <= kMaxTextBytes && !context.in_noscript &&
          !element.Find("srcdoc")) {
        written_frames_.emplace_back(source);
      }
      break;
    case Tag::kH1:
    case Tag::kH2ToH6:
      if (heading_.is_open() || context.in_dialog || context.wordless_depth != 0) break;
      heading_.Start(context);
      heading_level_ = element.name.back() - '0';
      break;
    default:
      break;
  }
}

void FactLists::AddHeading() {
  v1::Heading heading;
  heading.set_level(heading_level_);
  heading.set_text(Bounded(heading_.Stop()));
  if (Spend(heading.ByteSizeLong(), headings_)) {
    *document_.mutable_pass()->add_headings() = std::move(heading);
  }
}

bool FactLists::Spend(size_t bytes, Budget& budget) {
  bytes += kItemOverheadBytes;
  if (bytes <= budget.bytes) {
    budget.bytes -= bytes;
    return true;
  }
  budget.bytes = 0;
  if (!absl::c_linear_search(document_.cut_lists(), budget.json_name)) {
    document_.add_cut_lists(budget.json_name);
  }
  return false;
}

void FactLists::ResolveFrames(const LinkBase& base) {
  for (const std::string& written : written_frames_) {
    const std::optional<web::Url> url = base.Resolve(written);
    if (!url) continue;
    if (!Spend(url->href().size(), frame_urls_)) return;
    document_.mutable_pass()->add_frame_urls(url->href());
  }
}

void FactLists::Finish(const LinkBase& base) {
  ResolveFrames(base);
  // A long base URL makes every tag longer, so the list is measured again.
  Budget resolved = {link_tags_.json_name};
  auto& tags = *document_.mutable_pass()->mutable_link_tags();
  for (auto tag = tags.begin(); tag != tags.end(); ++tag) {
    const std::optional<web::Url> url = tag->has_url() ? base.Resolve(tag->url()) : std::nullopt;
    tag->clear_url();
    if (url && url->href().size() <= kMaxTextBytes) tag->set_url(url->href());
    if (!Spend(tag->ByteSizeLong(), resolved)) {
      tags.erase(tag, tags.end());
      break;
    }
  }
}

}  // namespace parallax::extractor
