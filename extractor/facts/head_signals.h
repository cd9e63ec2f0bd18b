#ifndef PARALLAX_EXTRACTOR_FACTS_HEAD_SIGNALS_H_
#define PARALLAX_EXTRACTOR_FACTS_HEAD_SIGNALS_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "extractor/facts/element_context.h"
#include "extractor/facts/link_base.h"
#include "extractor/html/element.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

v1::Place PlaceOf(const ElementContext& context);

// Whether a <meta> of this name holds rules for crawlers, as "robots" and "googlebot" do.
bool NamesCrawlers(absl::string_view meta_name);

// Reads what belongs in the head, wherever it stands: <title>, <meta>, <link> and <base>.
class HeadSignals {
 public:
  // Writes to `pass`, which must outlive it.
  explicit HeadSignals(v1::Pass& pass) : pass_(pass) {}

  void HeadWrittenUpTo(size_t offset) { written_head_end_ = offset; }
  // Names the first thing in the body, which may be what ended the head.
  void BodyStartsWith(absl::string_view name) { first_in_body_ = std::string(name); }

  void OpenTitle(const Element& element, const ElementContext& context);
  void CloseTitle(absl::string_view text);
  void Meta(const Element& element, const ElementContext& context);
  void Link(const Element& element, const ElementContext& context);
  void Base(const Element& element);

  // The href of the first <base> that has one. It holds for the URLs before it too.
  const std::optional<std::string>& base_href() const { return base_href_; }

  // Resolves the URLs.
  void Finish(const LinkBase& base);

 private:
  void OpenGraph(absl::string_view property, absl::string_view content);
  void HttpEquiv(absl::string_view header, absl::string_view content,
                 const ElementContext& context);
  void NoteOffset(const Element& element);
  void NoteIfDisplaced(absl::string_view signal, const Element& element,
                       const ElementContext& context);

  v1::Pass& pass_;
  size_t written_head_end_ = 0;
  std::string first_in_body_;
  std::optional<std::string> base_href_;
  std::optional<std::string> written_refresh_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_HEAD_SIGNALS_H_
