#include "extractor/content/body_text.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/text/utf8.h"
#include "extractor/content/chunks/packed_content.h"
#include "extractor/content/undated_text.h"
#include "extractor/content/words.h"
#include "web/url/meaning/date_pattern.h"

namespace parallax::extractor {
namespace {

constexpr size_t kSampleBytes = 300;
constexpr size_t kTypicalWordBytes = 5;

}  // namespace

absl::string_view BodyText::Finish(const MainContent& content, const LinkBase& base,
                                   const internal::ParseRequest& request,
                                   internal::ParsedDocument& document) {
  const absl::string_view body = text_.Finish();
  std::string main = content.AsText();
  v1::Pass& pass = *document.mutable_pass();
  std::vector<uint64_t> words;
  words.reserve(body.size() / kTypicalWordBytes);
  HashWords(main, words);
  // The auditor knows an empty shell by this count.
  pass.set_main_word_count(content.is_stand_in() ? 0 : static_cast<uint32_t>(words.size()));
  pass.set_text_sketch(SketchOf(words));
  pass.set_text_hash(base::Sha256Hex(main));
  pass.set_text_sample(base::CollapseWhitespace(base::TruncateUtf8(main, kSampleBytes)));
  if (web::DatePattern(request.url())) {
    const absl::string_view title =
        pass.titles().empty() ? absl::string_view() : pass.titles(0).text();
    pass.set_undated_text_hash(UndatedTextHash(absl::StrCat(title, "\n", main)));
  }
  pass.set_word_count(static_cast<uint32_t>(CountWords(body)));

  if (request.chunk_size() > 0 && !(request.renders_if_scripted() && pass.can_run_script())) {
    internal::ParsedContent& packed = *document.mutable_content();
    packed = PackContent(main, content.AsMarkdown(base), request.chunk_size());
    packed.set_text_hash(pass.text_hash());
    packed.set_main_word_count(pass.main_word_count());
  }
  if (request.want_body_text()) document.set_body_text(std::string(body));
  return body;
}

}  // namespace parallax::extractor
