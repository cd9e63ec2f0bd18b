#ifndef PARALLAX_EXTRACTOR_CONTENT_BLOCKS_HINTS_H_
#define PARALLAX_EXTRACTOR_CONTENT_BLOCKS_HINTS_H_

#include <cstdint>
#include <initializer_list>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// What an element's tag, role or names suggest about its purpose. Each is a feature of the trained
// model, so a change here needs new training.
enum class Hint : uint8_t {
  // From tags, roles and other attributes.
  kNavLandmark,
  kHeaderLandmark,
  kFooterLandmark,
  kAsideLandmark,
  kMainLandmark,
  kArticleTag,
  kSectionTag,
  kDialog,
  kForm,
  kButton,
  kControl,
  kFigure,
  kDetails,
  kHidden,
  kAriaHidden,
  kAnchor,
  kListTag,
  kTableTag,
  kQuoteTag,
  kTime,
  // From the words of classes, ids and the like.
  kMenu,
  kBreadcrumb,
  kHeader,
  kFooter,
  kSidebar,
  kWidget,
  kConsent,
  kPopup,
  kShare,
  kRelated,
  kComments,
  kAdvert,
  kSignup,
  kAction,
  kByline,
  kMetadata,
  kCaption,
  kContents,
  kFilter,
  kUnseen,
  kContent,
  kArticle,
  kArticleBody,
  kText,
  kTitle,
  kDescription,
  kProduct,
  kPrice,
  kReview,
  kForum,
  kCard,
  kCarousel,
  kAccordion,
  kHero,
  kManual,
};
inline constexpr int kHintCount = static_cast<int>(Hint::kManual) + 1;

// A set of hints.
struct Hints {
  constexpr Hints() = default;
  constexpr Hints(std::initializer_list<Hint> hints) {
    for (const Hint hint : hints) Add(hint);
  }

  constexpr void Add(Hint hint) { bits |= uint64_t{1} << static_cast<int>(hint); }
  constexpr void Add(Hints others) { bits |= others.bits; }
  constexpr bool Has(Hint hint) const { return HasAny({hint}); }
  constexpr bool HasAny(Hints others) const { return (bits & others.bits) != 0; }

  uint64_t bits = 0;
};

// The hints of a class list, an id or a label, whose words may be joined by any punctuation or in
// camel case.
Hints HintsOfNames(absl::string_view names);

// The hints of an ARIA role.
Hints HintsOfRole(absl::string_view role);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BLOCKS_HINTS_H_
