#include "extractor/facts/uncrawlable_links.h"

#include <cstddef>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/text/utf8.h"
#include "re2/re2.h"

namespace parallax::extractor {
namespace {

constexpr int kMaxSamples = 10;
constexpr size_t kMaxSampleBytes = 300;

// Whether a line of script goes to a URL that is written out in it.
bool ScriptNavigates(absl::string_view script) {
  static const RE2& navigation = *new RE2(
      // A change of location, or a call whose name says that it is one.
      R"re((?i)(?:\blocation(?:\.href)?\s*=|\b(?:location\.(?:assign|replace)|window\.open|)re"
      R"re(router\.push|(?:goto|navigate|redirect)(?:to|byurl|url|page|link)?)\s*\())re"
      // A string that starts like a path, a query or an http(s) URL.
      R"re(\s*['"`](?:https?:|[/?]|\.\.?/|[\w-]+(?:/|\.[a-z]{3,4}\b)))re");
  return RE2::PartialMatch(re2::StringPiece(script.data(), script.size()), navigation);
}

// "#/cart" and "/#!cart". A bare "#/" or "#!" is how menus spell "nowhere", and the routes of
// other sites are not this one's fault.
bool IsFragmentRoute(absl::string_view href) {
  const size_t hash = href.find('#');
  if (hash == absl::string_view::npos || href.size() < hash + 3) return false;
  return (href[hash + 1] == '/' || href[hash + 1] == '!') &&
         !absl::StrContains(href.substr(0, hash), "//");
}

bool IsScriptUrl(absl::string_view href) { return absl::StartsWithIgnoreCase(href, "javascript:"); }

bool LeadsToAnotherDocument(absl::string_view href) {
  return !href.empty() && href[0] != '#' && !IsScriptUrl(href) && !IsFragmentRoute(href);
}

bool IsAnchor(const Element& element) {
  return element.kind.tag == Tag::kA || element.kind.tag == Tag::kArea;
}

bool HrefNavigates(const Element& element, absl::string_view href) {
  if (IsAnchor(element)) return IsScriptUrl(href) ? ScriptNavigates(href) : IsFragmentRoute(href);
  // A custom element with an href makes a real link of it when it is rendered.
  const Tag tag = element.kind.tag;
  if (tag == Tag::kLink || tag == Tag::kBase || tag == Tag::kStyle || tag == Tag::kMeta ||
      tag == Tag::kScript || element.name.find_first_of("-:") != absl::string_view::npos) {
    return false;
  }
  return LeadsToAnotherDocument(href) && !absl::StartsWithIgnoreCase(href, "mailto:") &&
         !absl::StartsWithIgnoreCase(href, "tel:");
}

bool Navigates(const Element& element, const Attribute& attribute) {
  if (attribute.name == "href") {
    return HrefNavigates(element, absl::StripAsciiWhitespace(attribute.value));
  }
  if (attribute.name == "onclick") return ScriptNavigates(attribute.value);
  return attribute.name == "routerlink" || attribute.name == "[routerlink]" ||
         attribute.name == "ng-reflect-router-link";
}

// Other attributes are left out: classes and ids differ between the passes and between builds.
std::string StartTag(const Element& element, const Attribute& attribute) {
  const std::string value =
      base::CollapseWhitespace(base::TruncateUtf8(attribute.value, kMaxSampleBytes));
  return absl::StrCat("<", base::TruncateUtf8(element.name, kMaxSampleBytes), " ", attribute.name,
                      "=\"", absl::StrReplaceAll(value, {{"\"", "&quot;"}}), "\">");
}

}  // namespace

void UncrawlableLinks::Open(const Element& element, const ElementContext& context) {
  if (real_link_depth_ != 0) return;
  if (IsAnchor(element) && LeadsToAnotherDocument(element.Trimmed("href"))) {
    real_link_depth_ = context.depth;
    if (sample_depth_ != 0) pass_.mutable_uncrawlable_links()->RemoveLast();
    sample_depth_ = 0;
    return;
  }
  if (sample_depth_ != 0 || pass_.uncrawlable_links_size() == kMaxSamples) return;
  for (const Attribute& attribute : element.attributes) {
    if (!Navigates(element, attribute)) continue;
    pass_.add_uncrawlable_links(StartTag(element, attribute));
    sample_depth_ = context.depth;
    return;
  }
}

}  // namespace parallax::extractor
