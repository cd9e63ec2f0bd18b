#ifndef PARALLAX_EXTRACTOR_HTML_ELEMENT_H_
#define PARALLAX_EXTRACTOR_HTML_ELEMENT_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace parallax::extractor {

// The elements that extraction tells apart.
enum class Tag : uint8_t {
  kOther,
  kA,
  kArea,
  kArticle,
  kAside,
  kAudio,
  kBase,
  kBody,
  kCanvas,
  kDialog,
  kEmbed,
  kFooter,
  kForm,
  kFrame,
  kH1,
  kH2ToH6,
  kHead,
  kHeader,
  kIframe,
  kImg,
  kLink,
  kMain,
  kMath,
  kMeta,
  kNav,
  kNoscript,
  kObject,
  kScript,
  kSearch,
  kSection,
  kSource,
  kStyle,
  kSvg,
  kTable,
  kTemplate,
  kTitle,
  kVideo,
};

// What an element's name says about it.
struct ElementKind {
  Tag tag = Tag::kOther;
  // It separates words.
  bool is_block : 1 = false;
  // It has no content and no end tag.
  bool is_void : 1 = false;
  // Its content is text, even where that looks like markup.
  bool is_raw_text : 1 = false;
  // The next of its kind ends it, as with <li>.
  bool has_optional_end : 1 = false;
  // Its text does not count as the page's words.
  bool is_wordless : 1 = false;
};

// `name` is lower-case.
ElementKind KindOf(absl::string_view name);

enum class Namespace : uint8_t { kHtml, kSvg, kMathMl };

struct Attribute {
  // Lower-case on an HTML element.
  absl::string_view name;
  // With its entities decoded.
  absl::string_view value;
};

struct Element {
  // The value of the attribute, if the element has it.
  std::optional<absl::string_view> Find(absl::string_view attribute) const {
    for (const Attribute& candidate : attributes) {
      if (candidate.name == attribute) return candidate.value;
    }
    return std::nullopt;
  }
  // The same without the whitespace around it, and "" if it is absent.
  absl::string_view Trimmed(absl::string_view attribute) const {
    return absl::StripAsciiWhitespace(Find(attribute).value_or(""));
  }
  // Whether this <template> is a declarative shadow root.
  bool IsShadowRoot() const;

  // Lower-case.
  absl::string_view name;
  ElementKind kind;
  Namespace space = Namespace::kHtml;
  absl::Span<const Attribute> attributes;
  // The byte offset of its start tag in the document.
  size_t offset = 0;
};

// Takes a document as a browser's tree has it, in order, implied elements included. The content of
// <noscript> comes as elements. All text is valid UTF-8, and views last only for the call.
class DocumentEvents {
 public:
  virtual ~DocumentEvents() = default;

  // The markup's "</head>" or "<body>" is at `offset`. Comes before the body opens, and may be left
  // out if the tree's head ends there too.
  virtual void HeadWrittenUpTo(size_t offset) = 0;
  virtual void Open(const Element& element) = 0;
  // A text node may come in several pieces, cut between any two characters.
  virtual void Text(absl::string_view text) = 0;
  // Ends the innermost open element. Void elements get one too.
  virtual void Close() = 0;
};

// The five characters that HTML calls ASCII whitespace.
constexpr bool IsHtmlSpace(char c) {
  return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
}

// Whether a whitespace-separated `list`, such as a rel attribute, has `token` in any case.
bool HasToken(absl::string_view list, absl::string_view token);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_ELEMENT_H_
