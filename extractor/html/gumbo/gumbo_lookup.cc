#include "extractor/html/gumbo/gumbo_lookup.h"

#include <gumbo.h>

#include <array>
#include <cstddef>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxCachedReferences = 4096;

// The tree of a few bytes of markup.
class SmallTree {
 public:
  explicit SmallTree(absl::string_view html) {
    options_.max_errors = 0;
    output_ = gumbo_parse_with_options(&options_, html.data(), html.size());
  }
  SmallTree(const SmallTree&) = delete;
  SmallTree& operator=(const SmallTree&) = delete;
  ~SmallTree() { gumbo_destroy_output(&options_, output_); }

  const GumboDocument& document() const { return output_->document->v.document; }
  const GumboElement& body() const {
    return static_cast<const GumboNode*>(output_->root->v.element.children.data[1])->v.element;
  }

 private:
  GumboOptions options_ = kGumboDefaultOptions;
  GumboOutput* output_;
};

std::string ParseReference(absl::string_view written, bool in_attribute) {
  const std::string html = in_attribute ? absl::StrCat("<body a='", written, "'>")
                                        : absl::StrCat("<body>", written, "<p>");
  const SmallTree tree(html);
  if (in_attribute) return gumbo_get_attribute(&tree.body().attributes, "a")->value;
  return static_cast<const GumboNode*>(tree.body().children.data[0])->v.text.text;
}

}  // namespace

std::vector<absl::string_view> NamesKnownToGumbo() {
  std::vector<absl::string_view> names;
  names.reserve(GUMBO_TAG_UNKNOWN);
  for (int tag = 0; tag < GUMBO_TAG_UNKNOWN; ++tag) {
    names.emplace_back(gumbo_normalized_tagname(static_cast<GumboTag>(tag)));
  }
  return names;
}

bool SetsQuirksMode(absl::string_view prologue) {
  const std::string html = absl::StrCat(prologue, "<p>");
  return SmallTree(html).document().doc_type_quirks_mode == GUMBO_DOCTYPE_QUIRKS;
}

const std::string& DecodeReference(absl::string_view written, bool in_attribute) {
  thread_local std::array<absl::flat_hash_map<std::string, std::string>, 2> caches;
  auto& cache = caches[in_attribute ? 1 : 0];
  if (const auto found = cache.find(written); found != cache.end()) return found->second;
  if (cache.size() == kMaxCachedReferences) cache.clear();
  return cache[written] = ParseReference(written, in_attribute);
}

}  // namespace parallax::extractor
