#include "extractor/content/body_text.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/text/utf8.h"
#include "extractor/content/undated_text.h"
#include "extractor/content/words.h"
#include "web/url/date_pattern.h"

namespace parallax::extractor {
namespace {

constexpr size_t kSampleBytes = 300;
constexpr size_t kTypicalWordBytes = 5;

}  // namespace

absl::string_view BodyText::Finish(const internal::ParseRequest& request,
                                   internal::ParsedDocument& document) {
  const absl::string_view main = main_.Finish();
  const absl::string_view boilerplate = boilerplate_.Finish();
  v1::Pass& pass = *document.mutable_pass();
  std::vector<uint64_t> words;
  words.reserve((main.size() + boilerplate.size()) / kTypicalWordBytes);
  HashWords(main, words);
  pass.set_main_word_count(static_cast<uint32_t>(words.size()));
  pass.set_text_sketch(SketchOf(words));
  pass.set_text_hash(base::Sha256Hex(main));
  pass.set_text_sample(base::CollapseWhitespace(base::TruncateUtf8(main, kSampleBytes)));
  if (web::DatePattern(request.url())) {
    const absl::string_view title =
        pass.titles().empty() ? absl::string_view() : pass.titles(0).text();
    pass.set_undated_text_hash(UndatedTextHash(absl::StrCat(title, "\n", main)));
  }
  HashWords(boilerplate, words);
  pass.set_word_count(static_cast<uint32_t>(words.size()));

  if (request.want_main_text()) document.set_main_text(main.data(), main.size());
  if (request.want_words()) {
    std::sort(words.begin(), words.end());
    document.mutable_words()->Add(words.begin(), words.end());
  }
  return boilerplate;
}

}  // namespace parallax::extractor
