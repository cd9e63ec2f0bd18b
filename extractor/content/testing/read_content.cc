#include "extractor/content/testing/read_content.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "extractor/html/gumbo/gumbo_source.h"
#include "gtest/gtest.h"
#include "parallax/internal/content.pb.h"
#include "web/url/url.h"

namespace parallax::extractor {

BlockModel ModelOf(absl::string_view html, ContentMarks marks) {
  ContentReader reader(std::move(marks));
  const absl::Status status = ReadWithGumbo(html, /*is_xhtml=*/false, reader);
  EXPECT_TRUE(status.ok()) << status;
  return std::move(reader).Finish();
}

std::string MainTextOf(const internal::ParsedDocument& document) {
  internal::Content content;
  EXPECT_TRUE(content.ParseFromString(document.content().blob()));
  return content.text();
}

LinkBase TestBase() { return {.url = *web::Url::Parse("https://shop.example/a/b")}; }

std::string Repeated(absl::string_view text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) absl::StrAppend(&repeated, text);
  return repeated;
}

}  // namespace parallax::extractor
