#ifndef PARALLAX_AUDITOR_INDEX_LINK_NOTES_H_
#define PARALLAX_AUDITOR_INDEX_LINK_NOTES_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/url_interner.h"

namespace parallax::auditor {

// What few of a page's links have, and the link graph has no room for.
struct LinkNote {
  enum class Kind : uint8_t { kFragments, kNofollow, kMalformed };

  Kind kind;
  v1::MalformedLink::Flaw flaw;
  // 0 for an href that does not parse.
  UrlId target;
  // The fragments, one to a line, or the malformed href.
  Extent text;
};

// The notes on the links of one crawl's pages, and the anchors of those pages.
class LinkNotes {
 public:
  explicit LinkNotes(Scratch& scratch)
      : pages_(scratch), notes_(scratch), anchors_(scratch), texts_(scratch) {}

  // Replaces what was known of the page at `url`.
  void Add(const AuditedPage& page, UrlId url, UrlInterner& urls);

  template <typename Visit>
  void ForEach(UrlId page, LinkNote::Kind kind, Visit visit) const {
    const Extent notes = pages_[page].notes;
    for (uint64_t i = notes.begin; i < notes.end(); ++i) {
      if (const LinkNote note = notes_[i]; note.kind == kind) visit(note);
    }
  }
  std::string TextOf(const LinkNote& note) const { return texts_[note.text]; }
  // Whether some of the page's notes of this kind, or some of its anchors, were not recorded.
  bool LacksNotes(UrlId page, LinkNote::Kind kind) const;
  bool LacksAnchors(UrlId page) const { return pages_[page].anchors_are_cut; }
  // In either pass.
  bool HasAnchor(UrlId page, absl::string_view name) const;

 private:
  struct Page {
    Extent notes;
    // Sorted.
    Extent anchors;
    bool anchors_are_cut;
    bool fragments_are_cut;
    bool malformed_are_cut;
  };

  Extent AddAnchors(const AuditedPage& page);

  // By `UrlId`.
  ScratchArray<Page> pages_;
  ScratchArray<LinkNote> notes_;
  ScratchArray<uint32_t> anchors_;
  ScratchTexts texts_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_LINK_NOTES_H_
