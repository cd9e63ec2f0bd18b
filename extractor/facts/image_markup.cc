#include "extractor/facts/image_markup.h"

#include <cstddef>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"

namespace parallax::extractor {
namespace {

void Count(absl::string_view source, v1::ElementSample& sample) {
  constexpr int kMaxSources = 5;
  constexpr size_t kMaxSourceBytes = 200;
  sample.set_count(sample.count() + 1);
  if (sample.sources_size() < kMaxSources) {
    sample.add_sources(std::string(base::TruncateUtf8(source, kMaxSourceBytes)));
  }
}

bool IsData(absl::string_view source) { return absl::StartsWithIgnoreCase(source, "data:"); }

bool IsPixel(const Element& image) {
  const auto is_tiny = [&](absl::string_view side) {
    const absl::string_view length = absl::StripSuffix(image.Trimmed(side), "px");
    return length == "1" || length == "0";
  };
  return is_tiny("width") && is_tiny("height");
}

absl::string_view DeferredSourceOf(const Element& image) {
  const absl::string_view source = image.Trimmed("data-src");
  return source.empty() ? image.Trimmed("data-srcset") : source;
}

// What best tells a reader which image is meant.
absl::string_view SourceOf(const Element& image) {
  const absl::string_view source = image.Trimmed("src");
  if (!source.empty() && !IsData(source)) return source;
  for (const absl::string_view other : {image.Trimmed("srcset"), DeferredSourceOf(image)}) {
    if (!other.empty()) return other;
  }
  return source;
}

bool LacksAlt(const Element& image) {
  const absl::string_view role = image.Trimmed("role");
  return !image.Find("alt") && image.Trimmed("aria-label").empty() &&
         image.Trimmed("aria-labelledby").empty() && !HasToken(role, "presentation") &&
         !HasToken(role, "none") && !IsPixel(image);
}

bool ReservesRoom(const Element& image) {
  bool has_width = !image.Trimmed("width").empty();
  bool has_height = !image.Trimmed("height").empty();
  if (has_width && has_height) return true;
  const std::string style = absl::AsciiStrToLower(image.Trimmed("style"));
  for (const absl::string_view declaration : absl::StrSplit(style, ';')) {
    const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(declaration, ':');
    const absl::string_view property = absl::StripAsciiWhitespace(parts.first);
    const bool is_out_of_flow =
        property == "position" &&
        (absl::StrContains(parts.second, "absolute") || absl::StrContains(parts.second, "fixed"));
    if (property == "aspect-ratio" || is_out_of_flow) return true;
    has_width |= property == "width";
    has_height |= property == "height";
  }
  return has_width && has_height;
}

bool LacksSize(const Element& image) {
  if (ReservesRoom(image) || IsData(image.Trimmed("src"))) return false;
  const absl::string_view source = SourceOf(image);
  return !source.empty() &&
         !absl::EndsWithIgnoreCase(source.substr(0, source.find_first_of("?#")), ".svg");
}

bool IsDeferred(const Element& image) {
  const absl::string_view source = image.Trimmed("src");
  return (source.empty() || IsData(source)) && image.Trimmed("srcset").empty() &&
         !DeferredSourceOf(image).empty();
}

}  // namespace

bool IsDecorative(const Element& image) {
  return (image.Find("alt") && image.Trimmed("alt").empty()) || IsPixel(image);
}

void ImageMarkup::Image(const Element& image, const ElementContext& context, Setting setting) {
  const bool follows_deferred = std::exchange(last_was_deferred_, false);
  if (context.in_noscript) {
    if (IsPixel(image)) return;
    // A copy usually comes next, and may name another size of the file.
    if (follows_deferred) deferred_.pop_back();
    in_noscript_.emplace(image.Trimmed("src"));
    return;
  }
  if (!setting.is_aria_hidden && LacksAlt(image)) {
    Count(SourceOf(image), *pass_.mutable_images_without_alt());
  }
  if (LacksSize(image)) Count(SourceOf(image), *pass_.mutable_images_without_size());
  if (!setting.has_sources && IsDeferred(image)) {
    deferred_.emplace_back(DeferredSourceOf(image));
    last_was_deferred_ = true;
  }
}

void ImageMarkup::InvalidSrcset(absl::string_view srcset) {
  Count(srcset, *pass_.mutable_invalid_srcsets());
}

void ImageMarkup::Finish() {
  for (const std::string& source : deferred_) {
    if (!in_noscript_.contains(source)) Count(source, *pass_.mutable_images_without_source());
  }
}

}  // namespace parallax::extractor
