#include "auditor/index/storage/url_interner.h"

#include "web/url/comparison_key.h"

namespace parallax::auditor {

UrlId UrlInterner::NumberOf(absl::string_view url, Source source) {
  const std::string key = web::ComparisonKey(url);
  const uint32_t known = keys_.count();
  const UrlId number = keys_.NumberOf(key);
  if (url != key) has_other_spelling_ = true;
  if (!has_other_spelling_ && source == Source::kMention) return number;
  if (number <= known) {
    const Spelling kept = spellings_[number];
    if (source < kept.source) return number;
    if (source == kept.source && url >= (kept.text.empty() ? key : texts_[kept.text]))
      return number;
  }
  const Spelling spelling = {.text = url == key ? Extent{} : texts_.Add(url), .source = source};
  spellings_.Edit(number) = spelling;
  return number;
}

std::string UrlInterner::operator[](UrlId url) const {
  const Extent text = has_other_spelling_ ? spellings_[url].text : Extent{};
  return text.empty() ? keys_[url] : texts_[text];
}

}  // namespace parallax::auditor
