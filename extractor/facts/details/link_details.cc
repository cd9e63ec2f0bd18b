#include "extractor/facts/details/link_details.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"
#include "extractor/facts/details/href_flaw.h"
#include "web/url/fragment.h"
#include "web/url/percent_decode.h"
#include "web/url/site_host.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxAnchors = 65'536;
constexpr size_t kMaxFragmentBytes = size_t{1} << 20;
constexpr int kMaxListed = 100;
constexpr size_t kMaxHrefBytes = 500;

bool IsBlank(absl::string_view text) {
  while (absl::ConsumePrefix(&text, "\u00a0") || absl::ConsumePrefix(&text, "\u200b") ||
         absl::ConsumePrefix(&text, " ")) {
  }
  return text.empty();
}

// The bytes of a no-break space, a guillemet, a dash, an ellipsis, an arrow or the like at the
// start of UTF-8 `text`; else 0.
size_t SymbolBytes(absl::string_view text) {
  return text[0] == '\xc2' ? 2 : text[0] == '\xe2' ? 3 : 0;
}

bool IsGeneric(absl::string_view text) {
  static constexpr absl::string_view kPhrases[] = {"clickhere", "here", "readmore", "learnmore",
                                                   "more",      "link", "thispage"};
  std::array<char, sizeof "clickhere"> letters;
  size_t count = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!absl::ascii_isascii(text[i])) {
      const size_t bytes = SymbolBytes(text.substr(i));
      if (bytes == 0) return false;
      i += bytes - 1;
    } else if (absl::ascii_isalnum(text[i])) {
      if (count == letters.size()) return false;
      letters[count++] = absl::ascii_tolower(text[i]);
    }
  }
  // In a manual, "link()" names a function.
  return absl::c_linear_search(kPhrases, absl::string_view(letters.data(), count)) &&
         !absl::EndsWith(text, "()");
}

bool IsOnSiteOf(absl::string_view page_url, absl::string_view url) {
  return web::HostAndPort(url) == web::HostAndPort(page_url) ||
         web::RegistrableDomain(url) == web::RegistrableDomain(page_url);
}

}  // namespace

void LinkTraits::Read(const Element& element) {
  has_tooltip |=
      element.space == Namespace::kSvg && (element.name == "title" || element.name == "text");
  for (const auto& [name, value] : element.attributes) {
    if (name == "title") {
      has_tooltip |= !absl::StripAsciiWhitespace(value).empty();
    } else if (name == "aria-label" || name == "aria-labelledby") {
      has_label |= !absl::StripAsciiWhitespace(value).empty();
    } else if (name == "role" && element.kind.tag == Tag::kA) {
      is_button |= HasToken(value, "button");
    }
  }
}

void Anchors::Open(const Element& element) {
  for (const auto& [name, value] : element.attributes) {
    if (name == "id" || (element.kind.tag == Tag::kA && name == "name")) {
      hashes_.push_back(web::AnchorHash(value));
    }
  }
}

std::vector<uint32_t> Anchors::Finish() && {
  std::ranges::sort(hashes_);
  hashes_.erase(std::unique(hashes_.begin(), hashes_.end()), hashes_.end());
  return std::move(hashes_);
}

LinkDetails::LinkDetails(absl::string_view page_url, Anchors anchors,
                         internal::ParsedDocument& document)
    : page_url_(page_url),
      anchors_(std::move(anchors).Finish()),
      document_(document),
      details_(*document.mutable_pass()->mutable_link_details()) {}

void LinkDetails::AddHref(absl::string_view href, const std::string* url) {
  const v1::MalformedLink::Flaw flaw = FlawOfHref(href, url != nullptr);
  if (flaw == v1::MalformedLink::FLAW_UNSPECIFIED) return;
  if (details_.malformed_links_size() == kMaxListed) return NoteCut("malformedLinks");
  v1::MalformedLink& link = *details_.add_malformed_links();
  link.set_written_href(base::CollapseWhitespace(base::TruncateUtf8(href, kMaxHrefBytes)));
  if (url != nullptr) link.set_url(*url);
  link.set_flaw(flaw);
}

void LinkDetails::AddLink(size_t number, absl::string_view url, absl::string_view href,
                          absl::string_view text, LinkTraits traits) {
  if (number == targets_.size()) targets_.push_back({.url = url});
  if (const size_t mark = href.find('#'); mark != absl::string_view::npos && !traits.is_button) {
    AddFragment(number, absl::StripTrailingAsciiWhitespace(href.substr(mark + 1)));
  }
  Target& target = targets_[number];
  if (target.is_described) return;
  if (traits.has_label) {
    target.is_described = true;
  } else if (IsBlank(text)) {
    target.is_described = traits.has_tooltip;
    target.has_nameless_link |= !traits.is_hidden;
  } else if (!IsGeneric(text)) {
    target.is_described = true;
  } else if (target.generic_text.empty()) {
    target.generic_text = text;
  }
}

void LinkDetails::AddFragment(size_t number, absl::string_view fragment) {
  if (!web::NamesAnAnchor(fragment) || absl::StrContains(fragment, '\n')) return;
  Target& target = targets_[number];
  const uint32_t hash = web::AnchorHash(fragment);
  if (target.url == page_url_ &&
      (std::ranges::binary_search(anchors_, hash) ||
       std::ranges::binary_search(anchors_, web::AnchorHash(web::PercentDecode(fragment))))) {
    return;
  }
  if (!seen_fragments_.insert(uint64_t{number} << 32 | hash).second) return;
  fragment_bytes_ += fragment.size() + (target.fragments.empty() ? target.url.size() : 1);
  if (fragment_bytes_ > kMaxFragmentBytes) return NoteCut("fragmentLinks");
  absl::StrAppend(&target.fragments, target.fragments.empty() ? "" : "\n", fragment);
}

void LinkDetails::NoteCut(const char* json_name) {
  if (!absl::c_linear_search(document_.cut_lists(), json_name)) document_.add_cut_lists(json_name);
}

void LinkDetails::Finish() {
  if (anchors_.size() > kMaxAnchors) {
    anchors_.resize(kMaxAnchors);
    NoteCut("anchorHashes");
  }
  static_assert(std::endian::native == std::endian::little);
  if (!anchors_.empty())
    details_.set_anchor_hashes(anchors_.data(), anchors_.size() * sizeof(uint32_t));

  for (Target& target : targets_) {
    const bool is_vague = !target.is_described && target.url != page_url_ &&
                          (target.has_nameless_link || !target.generic_text.empty());
    if ((!is_vague && target.fragments.empty()) || !IsOnSiteOf(page_url_, target.url)) continue;
    if (!target.fragments.empty()) {
      v1::FragmentLinks& links = *details_.add_fragment_links();
      links.set_url(std::string(target.url));
      links.set_fragments(std::move(target.fragments));
    }
    if (!is_vague) continue;
    if (details_.vague_links_size() == kMaxListed) {
      NoteCut("vagueLinks");
      continue;
    }
    v1::VagueLink& link = *details_.add_vague_links();
    link.set_url(std::string(target.url));
    link.set_text(std::string(target.generic_text));
  }
}

}  // namespace parallax::extractor
