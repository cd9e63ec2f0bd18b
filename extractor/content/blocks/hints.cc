#include "extractor/content/blocks/hints.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"

namespace parallax::extractor {
namespace {

using enum Hint;
using Vocabulary = std::pair<Hint, absl::string_view>;
using HintTable = absl::flat_hash_map<absl::string_view, Hints>;

// An entry also matches two words in a row: "sronly" matches "sr-only".
constexpr Vocabulary kNames[] = {
    {kMenu,
     "nav navbar navigation navbox navlinks menu menus menubar submenu megamenu mainmenu "
     "topnav subnav sidenav topbar pagination pager paging skiplink skipto"},
    {kBreadcrumb, "breadcrumb breadcrumbs crumbs"},
    {kHeader, "header masthead head logo branding"},
    {kFooter, "footer foot colophon copyright sitefooter"},
    {kSidebar, "sidebar aside rail sidecolumn"},
    {kWidget, "widget widgets module"},
    {kConsent, "cookie cookies consent gdpr ccpa cookiebar cookiebanner"},
    {kPopup, "modal popup popover overlay drawer dialog tooltip dropdown flyout offcanvas toast"},
    {kShare, "share shares sharing sharebar sharetools social socials"},
    {kRelated,
     "related relatedposts recommended recommendations recommendation similar popular "
     "trending readnext alsolike morestories morefrom mostread recirculation recirc "
     "upsell upsells crosssell recentposts nextpost prevpost"},
    {kComments, "comment comments commentlist respond"},
    {kAdvert, "ad ads advert adverts advertisement advertising sponsor sponsored promo promotion"},
    {kSignup, "newsletter subscribe subscription signup login signin register optin paywall"},
    {kAction,
     "cta btn button buttons actions toolbar tools controls readmore more feedback vote "
     "reactions print contact"},
    {kByline, "author authors byline bio username avatar profile user"},
    {kMetadata,
     "meta metadata date time timestamp published updated tags category categories "
     "stats signature badge disclaimer disclosure legal"},
    {kCaption, "caption credit credits figcaption photo image gallery video player media"},
    {kContents, "toc contents jump"},
    {kFilter, "filter filters facet facets sort search cart minicart"},
    {kUnseen, "sronly visuallyhidden screenreader showfor offscreen"},
    {kHidden, "hidden hide dnone invisible mobile"},
    {kContent, "content main primary"},
    {kArticle, "article post entry story blog hentry"},
    {kArticleBody,
     "articlebody articlecontent articletext entrycontent postcontent postbody "
     "storybody storycontent blogcontent richtext prose markdown rte wysiwyg"},
    {kText, "text body copy paragraph editor"},
    {kTitle, "title heading headline subtitle name"},
    {kDescription,
     "description desc summary excerpt intro overview details features feature specs "
     "specifications abstract"},
    {kProduct, "product products pdp collection"},
    {kPrice, "price prices pricing plan"},
    {kReview, "review reviews rating ratings testimonial testimonials"},
    {kForum, "forum forums thread topic message reply replies discussion answer question"},
    {kCard, "card cards tile teaser item listing result results"},
    {kCarousel, "carousel slider slide slides swiper"},
    {kAccordion, "faq faqs accordion tab tabs tabpanel collapse"},
    {kHero, "hero banner"},
    {kManual,
     "admonition note warning tip caution callout highlight code toctree footnote "
     "footnotes versionadded versionchanged deprecated docutils sig"},
};

constexpr Vocabulary kRoles[] = {
    {kNavLandmark, "navigation search menu menubar"},
    {kHeaderLandmark, "banner"},
    {kFooterLandmark, "contentinfo"},
    {kAsideLandmark, "complementary"},
    {kMainLandmark, "main"},
    {kArticleTag, "article"},
    {kDialog, "dialog alertdialog"},
    {kButton, "button tab"},
    {kAccordion, "tabpanel"},
    {kManual, "note"},
};

const HintTable& NewTable(absl::Span<const Vocabulary> vocabularies) {
  auto& table = *new HintTable;
  for (const auto& [hint, words] : vocabularies) {
    for (const absl::string_view word : absl::StrSplit(words, ' ')) table[word].Add(hint);
  }
  return table;
}

Hints Find(const HintTable& table, absl::string_view word) {
  const auto found = table.find(word);
  return found == table.end() ? Hints() : found->second;
}

// Whether the class tells the subject or state of its element, or is a style rule, and so says
// nothing of its purpose: "tag-cookies", "has-sidebar", "md:hidden".
bool IsIncidental(absl::string_view name) {
  for (const absl::string_view prefix : {"tag-", "category-", "has-", "with-", "no-", "is-"}) {
    if (absl::StartsWith(name, prefix)) return true;
  }
  return std::ranges::any_of(name, [](char c) { return c == ':' || c == '['; });
}

void AddWordsOf(absl::string_view name, Hints& hints) {
  static const HintTable& table = NewTable(kNames);
  std::string letters;
  size_t previous = 0;
  for (size_t at = 0; at < name.size();) {
    if (!absl::ascii_isalpha(name[at])) {
      ++at;
      continue;
    }
    const size_t begin = at;
    const size_t start = letters.size();
    for (; at < name.size() && absl::ascii_isupper(name[at]); ++at) {
      letters += absl::ascii_tolower(name[at]);
    }
    for (; at < name.size() && absl::ascii_islower(name[at]); ++at) letters += name[at];
    // Generated names are full of short words, such as the "ad" of "5ad3".
    const bool is_by_digit = (begin > 0 && absl::ascii_isdigit(name[begin - 1])) ||
                             (at < name.size() && absl::ascii_isdigit(name[at]));
    if (is_by_digit && at - begin <= 3) continue;
    hints.Add(Find(table, absl::string_view(letters).substr(start)));
    if (start > 0) hints.Add(Find(table, absl::string_view(letters).substr(previous)));
    previous = start;
  }
}

}  // namespace

Hints HintsOfNames(absl::string_view names) {
  Hints hints;
  for (const absl::string_view name : absl::StrSplit(names, ' ', absl::SkipEmpty())) {
    if (!IsIncidental(name)) AddWordsOf(name, hints);
  }
  return hints;
}

Hints HintsOfRole(absl::string_view role) {
  static const HintTable& table = NewTable(kRoles);
  return Find(table, absl::AsciiStrToLower(absl::StripAsciiWhitespace(role)));
}

}  // namespace parallax::extractor
