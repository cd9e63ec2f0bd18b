#ifndef PARALLAX_EXTRACTOR_CONTENT_TESTING_READ_CONTENT_H_
#define PARALLAX_EXTRACTOR_CONTENT_TESTING_READ_CONTENT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/content/blocks/content_reader.h"
#include "extractor/facts/link_base.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// The model of `html` as Gumbo reads it. A document that is refused fails the test.
BlockModel ModelOf(absl::string_view html, ContentMarks marks = {});

// The text in the content of a document that was parsed with a chunk size.
std::string MainTextOf(const internal::ParsedDocument& document);

// That of a page at https://shop.example/a/b.
LinkBase TestBase();

std::string Repeated(absl::string_view text, int times);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_TESTING_READ_CONTENT_H_
