#include "extractor/content/selection/furniture.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "extractor/content/selection/text_cues.h"

namespace parallax::extractor {
namespace {

using enum Hint;

// The most text beside its links that a share bar, a menu or a box's label has.
constexpr uint32_t kMaxLabelBytes = 60;
// The least prose of an article on which readers comment.
constexpr uint32_t kShortestArticle = 300;
// More prose than a footer or an advert has.
constexpr uint32_t kLongArticle = 2000;
// How much of a box is searched for the words of a consent notice.
constexpr size_t kNoticeBytes = 400;
constexpr const char* kConsentWords[] = {"use cookies", "uses cookies", "consent", "privacy",
                                         "accept"};

// What the boxes around a box, and the box itself, make of it.
struct Surroundings {
  Hints hints;
  // In an <article> or the main landmark.
  bool in_content = false;
};

class Rules {
 public:
  Rules(const BlockModel& model, const PageMeasures& measures)
      : model_(model), measures_(measures), article_end_(FindArticleEnd()) {}

  Furniture Judge(const Box& box, const Surroundings& around) const {
    if (box.hints.Has(kControl)) return Furniture::kCertain;
    if (WrapsContent(box)) return Furniture::kNo;
    if (IsCertain(box, around)) return Furniture::kCertain;
    return IsLikely(box, around) ? Furniture::kLikely : Furniture::kNo;
  }

 private:
  bool HoldsTitle(const Box& box) const {
    return measures_.title() && box.blocks.Contains(*measures_.title());
  }

  // Whether the box holds the page, whatever it calls itself.
  bool WrapsContent(const Box& box) const {
    const double share = measures_.Of(box.blocks).unlinked() /
                         static_cast<double>(std::max(measures_.whole().unlinked(), 1U));
    const Range main = model_.boxes[measures_.main()].blocks;
    if (measures_.main() != 0 && box.blocks.begin <= main.begin && main.end <= box.blocks.end)
      return true;
    if (HoldsTitle(box) && share > 0.4) return true;
    if (share > 0.6 && measures_.Of(box.blocks).prose > kLongArticle &&
        !box.hints.HasAny({kDialog, kConsent, kComments})) {
      return true;
    }
    const bool is_never_content = box.hints.HasAny({kDialog, kConsent, kFooterLandmark, kFooter});
    return measures_.main() == 0 && !is_never_content && share > 0.9 &&
           (!measures_.title() || measures_.Of(box.blocks).prose > 0);
  }

  bool IsCertain(const Box& box, const Surroundings& around) const {
    const TextAmount amount = measures_.Of(box.blocks);
    const Hints hints = box.hints;
    if (hints.Has(kDialog)) return true;
    if (HoldsTitle(box)) return false;
    if (hints.Has(kNavLandmark)) return !(around.in_content && hints.Has(kContents));
    if (hints.Has(kFooterLandmark) && !around.in_content &&
        !around.hints.HasAny({kQuoteTag, kFigure, kForum})) {
      return true;
    }
    if (hints.Has(kConsent) && !around.hints.Has(kArticleTag) && SpeaksOfConsent(box)) return true;
    if (hints.Has(kShare) && amount.unlinked() <= kMaxLabelBytes && amount.linked > 0) return true;
    if (hints.Has(kBreadcrumb) && amount.prose == 0) return true;
    return IsReadersComments(box) && measures_.genre() == Genre::kArticle;
  }

  bool IsReadersComments(const Box& box) const {
    return box.hints.Has(kComments) && box.blocks.begin >= article_end_;
  }

  // A baker's page has boxes named "cookie" too.
  bool SpeaksOfConsent(const Box& box) const {
    const Range text = {model_.blocks[box.blocks.begin].text.begin,
                        model_.blocks[box.blocks.end - 1].text.end};
    const std::string start = absl::AsciiStrToLower(model_.Text(text).substr(0, kNoticeBytes));
    return std::ranges::any_of(kConsentWords,
                               [&](const char* words) { return absl::StrContains(start, words); });
  }

  bool IsLikely(const Box& box, const Surroundings& around) const {
    const TextAmount amount = measures_.Of(box.blocks);
    const Hints hints = box.hints;
    if (HoldsTitle(box)) return false;
    const bool is_links = amount.linked > 0 && amount.linked >= amount.unlinked();
    if (IsReadersComments(box) || (hints.Has(kConsent) && !around.in_content)) return true;
    if (hints.Has(kShare) && amount.unlinked() <= kMaxLabelBytes) return true;
    // A class such as "popular" also marks one entry of a listing, or one plan of a price list.
    if (hints.Has(kRelated) && amount.linked > 0 && box.kind != BoxKind::kItem) return true;
    if (hints.HasAny({kAdvert, kSignup, kPopup}) && !hints.Has(kManual)) return true;
    if (hints.HasAny({kMenu, kAsideLandmark, kSidebar, kFooterLandmark, kShare}) && is_links &&
        !hints.HasAny({kManual, kContents}) && !around.hints.Has(kManual)) {
      return true;
    }
    if (!around.in_content && !around.hints.HasAny({kQuoteTag, kFigure, kForum, kCard, kArticle}) &&
        (hints.Has(kFooter) || (hints.Has(kHeaderLandmark) && !around.hints.Has(kSectionTag)))) {
      return true;
    }
    // A manual's section may be about anything, related modules too.
    const bool is_subsection = hints.Has(kSectionTag) && around.hints.Has(kSectionTag);
    return !is_subsection && IsLabelledFurniture(box, amount);
  }

  // Whether the box starts with words such as "Related articles" or "Share", and links follow.
  bool IsLabelledFurniture(const Box& box, const TextAmount& amount) const {
    const Block& label = model_.blocks[box.blocks.begin];
    if (box.kind != BoxKind::kGeneric || amount.linked == 0 ||
        label.text.size() - label.linked_bytes > kMaxLabelBytes || box.hints.Has(kManual)) {
      return false;
    }
    const Cue cue = CueOf(model_.Text(label.text));
    if (cue == Cue::kShare) return amount.unlinked() <= kMaxLabelBytes;
    return cue == Cue::kRelated && label.links == 0 && 4 * amount.linked > amount.text;
  }

  // The block by which the page has shown an article, so that later comments are its readers'. In a
  // thread the comments are the content, and there is no such block.
  uint32_t FindArticleEnd() const {
    const auto end = static_cast<uint32_t>(model_.blocks.size());
    uint32_t in_thread = 0, counted_to = 0;
    for (const Box& box : model_.boxes) {
      if (!box.hints.Has(kForum) || box.blocks.begin < counted_to) continue;
      in_thread += measures_.Of(box.blocks).prose;
      counted_to = box.blocks.end;
    }
    const uint32_t start = measures_.title().value_or(0);
    for (const Box& box : model_.boxes) {
      if (!box.hints.Has(kComments) || box.blocks.begin <= start) continue;
      const TextAmount amount = measures_.Of(box.blocks);
      if (amount.prose == 0) continue;
      const uint32_t article = measures_.Of({start, box.blocks.begin}).prose;
      const bool is_thread = 2 * in_thread > measures_.whole().prose;
      return article >= kShortestArticle && !is_thread ? box.blocks.begin : end;
    }
    return end;
  }

  const BlockModel& model_;
  const PageMeasures& measures_;
  const uint32_t article_end_;
};

}  // namespace

std::vector<Furniture> FindFurniture(const BlockModel& model, const PageMeasures& measures) {
  constexpr Hints kSuspect = {kControl, kDialog, kNavLandmark, kHeaderLandmark, kFooterLandmark,
                              kConsent, kShare,  kBreadcrumb,  kAsideLandmark,  kComments,
                              kRelated, kAdvert, kSignup,      kPopup,          kMenu,
                              kFooter,  kSidebar};
  const Rules rules(model, measures);
  std::vector<Furniture> verdicts(model.boxes.size());
  std::vector<Surroundings> surroundings(model.boxes.size());
  for (uint32_t i = 1; i < model.boxes.size(); ++i) {
    const Box& box = model.boxes[i];
    const Surroundings& around = surroundings[box.parent];
    verdicts[i] = verdicts[box.parent];
    if (box.kind == BoxKind::kGeneric || box.hints.HasAny(kSuspect)) {
      verdicts[i] = std::max(verdicts[i], rules.Judge(box, around));
    }
    surroundings[i] = around;
    surroundings[i].hints.Add(box.hints);
    surroundings[i].in_content |= box.hints.HasAny({kArticleTag, kMainLandmark, kArticleBody});
  }
  return verdicts;
}

}  // namespace parallax::extractor
