#include "extractor/facts/head_signals.h"

#include <algorithm>
#include <cstdint>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/text/utf8.h"
#include "web/http/header_values.h"

namespace parallax::extractor {
namespace {

bool IsFeed(const Element& link) {
  const absl::string_view type = link.Trimmed("type");
  return absl::StartsWithIgnoreCase(type, "application/") &&
         !absl::StartsWithIgnoreCase(type, "application/xhtml") &&
         (absl::EndsWithIgnoreCase(type, "xml") || absl::EndsWithIgnoreCase(type, "json"));
}

}  // namespace

v1::Place PlaceOf(const ElementContext& context) {
  return context.in_head ? v1::PLACE_HEAD : v1::PLACE_BODY;
}

bool NamesCrawlers(absl::string_view meta_name) {
  constexpr absl::string_view kNames[] = {"robots", "slurp", "yandex", "teoma", "ia_archiver"};
  constexpr absl::string_view kEndings[] = {"bot", "spider", "crawler", "-extended", "agent"};
  if (absl::StrContains(meta_name, ':')) return false;
  const auto is_named = [&](absl::string_view n) { return absl::EqualsIgnoreCase(meta_name, n); };
  const auto ends_in = [&](absl::string_view e) { return absl::EndsWithIgnoreCase(meta_name, e); };
  return absl::c_any_of(kNames, is_named) || absl::StartsWithIgnoreCase(meta_name, "googlebot") ||
         (absl::c_any_of(kEndings, ends_in) && !is_named("mobile-agent"));
}

void HeadSignals::OpenTitle(const Element& element, const ElementContext& context) {
  if (pass_.titles().empty()) NoteOffset(element);
  NoteIfDisplaced("title", element, context);
  pass_.add_titles()->set_place(PlaceOf(context));
}

void HeadSignals::CloseTitle(absl::string_view text) {
  pass_.mutable_titles()->rbegin()->set_text(base::CollapseWhitespace(text));
}

void HeadSignals::Meta(const Element& element, const ElementContext& context) {
  const absl::string_view name = element.Trimmed("name");
  const absl::string_view content = element.Trimmed("content");
  if (absl::EqualsIgnoreCase(name, "description")) {
    if (pass_.descriptions().empty()) NoteOffset(element);
    NoteIfDisplaced("description", element, context);
    v1::PlacedText& description = *pass_.add_descriptions();
    description.set_text(base::CollapseWhitespace(content));
    description.set_place(PlaceOf(context));
  } else if (NamesCrawlers(name)) {
    NoteOffset(element);
    v1::RobotsTag& tag = *pass_.add_robots_tags();
    tag.set_name(absl::AsciiStrToLower(name));
    tag.set_content(std::string(content));
    tag.set_place(PlaceOf(context));
  }
  OpenGraph(element.Trimmed("property"), content);
  OpenGraph(name, content);
  HttpEquiv(element.Trimmed("http-equiv"), content, context);
}

void HeadSignals::OpenGraph(absl::string_view property, absl::string_view content) {
  if (absl::EqualsIgnoreCase(property, "og:title")) {
    if (!pass_.has_og_title()) pass_.set_og_title(base::CollapseWhitespace(content));
  } else if (absl::EqualsIgnoreCase(property, "og:description")) {
    if (!pass_.has_og_description()) pass_.set_og_description(base::CollapseWhitespace(content));
  } else if (absl::EqualsIgnoreCase(property, "og:image")) {
    if (!pass_.has_written_og_image()) pass_.set_written_og_image(std::string(content));
  }
}

void HeadSignals::HttpEquiv(absl::string_view header, absl::string_view content,
                            const ElementContext& context) {
  if (context.in_noscript) return;
  if (absl::EqualsIgnoreCase(header, "refresh")) {
    if (!written_refresh_) written_refresh_ = web::ParseRefresh(content);
  } else if (absl::EqualsIgnoreCase(header, "content-security-policy")) {
    // Browsers enforce one only in the head.
    if (context.in_head && !content.empty())
      pass_.add_meta_policies(base::CollapseWhitespace(content));
  }
}

void HeadSignals::Link(const Element& element, const ElementContext& context) {
  if (!element.Find("href")) return;
  const absl::string_view href = element.Trimmed("href");
  const absl::string_view rel = element.Trimmed("rel");
  const std::optional<absl::string_view> lang = element.Find("hreflang");
  if (HasToken(rel, "canonical")) {
    if (pass_.canonicals().empty()) NoteOffset(element);
    NoteIfDisplaced("canonical", element, context);
    v1::CanonicalTag& canonical = *pass_.add_canonicals();
    canonical.set_written_href(std::string(href));
    canonical.set_place(PlaceOf(context));
    canonical.set_is_qualified(lang || element.Find("lang") || element.Find("media") ||
                               element.Find("type"));
  }
  if (lang && HasToken(rel, "alternate") && !IsFeed(element)) {
    NoteOffset(element);
    NoteIfDisplaced("hreflang", element, context);
    v1::HreflangAttribute& alternate = *pass_.add_hreflangs();
    alternate.set_lang(std::string(*lang));
    alternate.set_written_href(std::string(href));
    alternate.set_place(PlaceOf(context));
  }
  if (HasToken(rel, "next") || HasToken(rel, "prev") || HasToken(rel, "previous")) {
    pass_.set_is_paginated(true);
  }
}

void HeadSignals::Base(const Element& element) {
  if (base_href_) return;
  if (const std::optional<absl::string_view> href = element.Find("href")) base_href_.emplace(*href);
}

void HeadSignals::NoteOffset(const Element& element) {
  pass_.set_last_signal_offset(std::max<uint64_t>(pass_.last_signal_offset(), element.offset));
}

void HeadSignals::NoteIfDisplaced(absl::string_view signal, const Element& element,
                                  const ElementContext& context) {
  if (context.in_head || element.offset >= written_head_end_) return;
  v1::HeadBreak& head_break = *pass_.mutable_head_break();
  head_break.set_element(first_in_body_);
  if (!absl::c_linear_search(head_break.displaced(), signal)) {
    head_break.add_displaced(std::string(signal));
  }
}

void HeadSignals::Finish(const LinkBase& base) {
  for (v1::CanonicalTag& canonical : *pass_.mutable_canonicals()) {
    if (const auto url = base.Resolve(canonical.written_href())) canonical.set_url(url->href());
  }
  for (v1::HreflangAttribute& alternate : *pass_.mutable_hreflangs()) {
    alternate.set_href(base.ResolveOrKeep(alternate.written_href()));
  }
  if (pass_.has_written_og_image()) {
    const std::string& written = pass_.written_og_image();
    pass_.set_og_image(written.empty() ? "" : base.ResolveOrKeep(written));
  }
  if (written_refresh_) {
    if (const auto url = base.Resolve(*written_refresh_)) pass_.set_refresh_url(url->href());
  }
}

}  // namespace parallax::extractor
