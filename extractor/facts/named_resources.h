#ifndef PARALLAX_EXTRACTOR_FACTS_NAMED_RESOURCES_H_
#define PARALLAX_EXTRACTOR_FACTS_NAMED_RESOURCES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "extractor/facts/element_context.h"
#include "extractor/facts/image_markup.h"
#include "extractor/facts/link_base.h"
#include "extractor/html/element.h"
#include "parallax/internal/parser.pb.h"
#include "web/markup/resource_list.h"

namespace parallax::extractor {

// Records the files that a document's elements and inline CSS name, and what its images lack.
class NamedResources {
 public:
  // Writes to `document`, which must outlive it.
  explicit NamedResources(internal::ParsedDocument& document)
      : document_(document), images_(*document.mutable_pass()) {}

  // It need not see an element with nothing but a class, an id and a style that names no URL.
  void Open(const Element& element, const ElementContext& context);
  void Text(absl::string_view text) {
    if (style_depth_ != 0) style_.append(text.data(), text.size());
  }
  void Close(const ElementContext& context) {
    if (context.depth == style_depth_) CloseStyle();
    if (context.depth == hidden_depth_) hidden_depth_ = 0;
    if (context.depth < sources_depth_) ClosePicture();
  }

  // Resolves the URLs.
  void Finish(const LinkBase& base);

 private:
  void OpenHtml(const Element& element, const ElementContext& context);
  void Image(const Element& image, const ElementContext& context);
  void Source(const Element& source, const ElementContext& context);
  void Script(const Element& script);
  void Link(const Element& link);
  void Preload(const Element& link);
  std::vector<absl::string_view> CandidatesOf(const Element& element,
                                              const ElementContext& context);
  void CloseStyle();
  void ClosePicture();

  internal::ParsedDocument& document_;
  web::ResourceList list_;
  ImageMarkup images_;
  // Each depth is 0 outside such an element: a <style>, and the outermost with aria-hidden.
  uint32_t style_depth_ = 0;
  uint32_t hidden_depth_ = 0;
  std::string style_;
  // What the <source> elements at this depth offer to the <img> after them.
  uint32_t sources_depth_ = 0;
  std::vector<std::string> sources_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_NAMED_RESOURCES_H_
