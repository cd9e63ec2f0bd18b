#ifndef PARALLAX_EXTRACTOR_FACTS_FACT_EXTRACTOR_H_
#define PARALLAX_EXTRACTOR_FACTS_FACT_EXTRACTOR_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "extractor/content/blocks/content_reader.h"
#include "extractor/content/body_text.h"
#include "extractor/facts/details/document_form.h"
#include "extractor/facts/details/link_details.h"
#include "extractor/facts/element_context.h"
#include "extractor/facts/element_text.h"
#include "extractor/facts/fact_lists.h"
#include "extractor/facts/head_signals.h"
#include "extractor/facts/items/markup_items.h"
#include "extractor/facts/links.h"
#include "extractor/facts/named_resources.h"
#include "extractor/facts/uncrawlable_links.h"
#include "extractor/html/element.h"
#include "parallax/internal/parser.pb.h"
#include "web/url/url.h"

namespace parallax::extractor {

// Turns the events of one document, from any parser, into its facts. It tracks where each event
// stands and hands it to the readers of head signals, fact lists, links, text, JSON-LD and
// resources.
class FactExtractor final : public DocumentEvents {
 public:
  explicit FactExtractor(ContentMarks marks = {});
  FactExtractor(const FactExtractor&) = delete;
  FactExtractor& operator=(const FactExtractor&) = delete;

  void HeadWrittenUpTo(size_t offset) override { head_.HeadWrittenUpTo(offset); }
  void Open(const Element& element) override;
  void Text(absl::string_view text) override;
  void Close() override;

  // Call it once, after the last event. `url` is the request's.
  internal::ParsedDocument Finish(const web::Url& url, const internal::ParseRequest& request,
                                  const DocumentSource& source) &&;

 private:
  // What an element's text is gathered for.
  enum class Capture : uint8_t { kNothing, kTitle, kJsonLd };

  struct OpenElement {
    ElementContext context;
    bool separates_words = false;
    Capture capture = Capture::kNothing;
  };

  void OpenAny(const Element& element);
  Capture ReadHtmlElement(const Element& element, const ElementContext& context);
  void KeepText(const OpenElement& closing);
  void SeparateWords();

  internal::ParsedDocument document_;
  v1::Pass& pass_;
  HeadSignals head_;
  FactLists lists_;
  MarkupItems items_;
  Links links_;
  Anchors anchors_;
  UncrawlableLinks uncrawlable_;
  NamedResources resources_{document_};
  BodyText text_;
  ContentReader content_;
  ElementText h1_;

  // The first entry stands for the document.
  std::vector<OpenElement> open_;
  // The depth within an inert <template>, whose content counts for nothing.
  size_t inert_depth_ = 0;
  bool body_is_empty_ = true;
  std::string captured_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_FACT_EXTRACTOR_H_
