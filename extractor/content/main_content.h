#ifndef PARALLAX_EXTRACTOR_CONTENT_MAIN_CONTENT_H_
#define PARALLAX_EXTRACTOR_CONTENT_MAIN_CONTENT_H_

#include <string>
#include <utility>

#include "extractor/content/blocks/block_model.h"
#include "extractor/content/selection/main_blocks.h"
#include "extractor/content/writers/markdown.h"
#include "extractor/content/writers/plain_text.h"
#include "extractor/facts/link_base.h"

namespace parallax::extractor {

// What a reader came to a page for, chosen once and written in either form.
//
//   ContentReader reader(marks);
//   RETURN_IF_ERROR(ReadWithGumbo(html, /*is_xhtml=*/false, reader));
//   const MainContent content(std::move(reader).Finish());
class MainContent {
 public:
  explicit MainContent(BlockModel model)
      : model_(std::move(model)), main_(SelectMainBlocks(model_)) {}

  std::string AsText() const { return WritePlainText(model_, main_.selected); }
  Markdown AsMarkdown(const LinkBase& base) const {
    return WriteMarkdown(model_, main_.selected, base);
  }

  const BlockModel& model() const { return model_; }
  const Selection& selection() const { return main_.selected; }

  // Whether the body shows no content of its own, and its furniture or <noscript> stands in.
  bool is_stand_in() const { return main_.is_furniture || model_.is_of_noscript; }

 private:
  BlockModel model_;
  MainBlocks main_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_MAIN_CONTENT_H_
