// The input is an HTML document, and also the text of a JSON-LD script. The streaming pass
// must agree with Gumbo on it.

#include <algorithm>
#include <exception>
#include <string>

#include "absl/strings/match.h"
#include "base/text/utf8.h"
#include "extractor/facts/document.h"
#include "extractor/facts/json_ld.h"
#include "extractor/testing/parser_comparison.h"
#include "nlohmann/json.hpp"
#include "parallax/internal/parser.pb.h"
#include "tests/fuzz/fuzz_target.h"

namespace parallax {

// In a crawl, an assertion of Gumbo's costs a parser process. Here it must not end the run, so this
// takes the place of the C library's handler. Gumbo's memory is in an arena, and nothing leaks.
struct GumboGaveUp : std::exception {};
void AssertionFailed(const char* condition, const char* file, unsigned line) asm("__assert_fail");
void AssertionFailed(const char* condition, const char* file, unsigned line) {
  if (absl::EndsWith(file, ".c")) throw GumboGaveUp();
  Broken(file, static_cast<int>(line), condition);
}

namespace {

// nlohmann refuses a number that no double holds, though it is valid JSON.
bool IsJson(const std::string& text) {
  try {
    return nlohmann::json::parse(text).is_structured();
  } catch (const nlohmann::json::out_of_range&) {
    return true;
  } catch (const nlohmann::json::parse_error&) {
    return false;
  }
}

void CheckBlock(const v1::StructuredDataBlock& block) {
  REQUIRE(base::IsValidUtf8(block.type()) && base::IsValidUtf8(block.parse_error()));
  REQUIRE(absl::StartsWith(block.raw(), "{") && !absl::StrContains(block.raw(), '\n'));
  REQUIRE(IsJson(block.raw()));
}

void CheckDocument(const internal::ParsedDocument& document) {
  // This fails on a string that is not UTF-8.
  REQUIRE(internal::ParsedDocument().ParseFromString(document.SerializeAsString()));
  REQUIRE(document.has_error() != document.has_pass());
  const v1::Pass& pass = document.pass();
  REQUIRE(base::IsValidUtf8(document.body_text()));
  v1::PageObservation seen;
  REQUIRE(seen.ParseFromString(document.links()));
  for (const v1::Link& link : seen.external_links()) REQUIRE(IsNormalHref(link.href()));
  for (const v1::CanonicalTag& tag : pass.canonicals()) {
    REQUIRE(!tag.has_url() || IsNormalHref(tag.url()));
  }
  REQUIRE(!pass.has_refresh_url() || IsNormalHref(pass.refresh_url()));
  for (const v1::StructuredDataBlock& block : pass.structured_data()) CheckBlock(block);
}

}  // namespace

void Fuzz(absl::string_view input) {
  CheckBlock(extractor::ReadJsonLd(base::RepairUtf8(input)));

  internal::ParseRequest request;
  request.set_url("https://shop.example/gear/");
  request.set_encoding("UTF-8");
  request.set_is_xhtml(absl::StartsWith(input, "<?"));
  request.set_want_body_text(true);
  request.set_chunk_size(200);
  try {
    CheckDocument(extractor::ParseDocument(request, input));
    REQUIRE(extractor::CompareParsers(input).difference.empty());
  } catch (const GumboGaveUp&) {
    return;
  }
}

}  // namespace parallax
