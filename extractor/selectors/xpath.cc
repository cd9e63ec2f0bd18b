#include "extractor/selectors/xpath.h"

#include <libxml/HTMLtree.h>
#include <libxml/parser.h>
#include <libxml/tree.h>
#include <libxml/xmlerror.h>
#include <libxml/xpath.h>

#include <cstddef>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"

namespace parallax::extractor {
namespace {

// A few seconds' work at most. A step is an operation, or a visit to a node.
constexpr uint64_t kMaxSteps = 50'000'000;

const xmlChar* Xml(const char* text) { return reinterpret_cast<const xmlChar*>(text); }

std::string TakeString(xmlChar* text) {
  std::string copy(absl::NullSafeStringView(reinterpret_cast<const char*>(text)));
  xmlFree(text);
  return copy;
}

xmlDoc* NewDocument() {
  static std::once_flag once;
  std::call_once(once, xmlInitParser);
  // Only in an HTML document does id() know which attribute to look at.
  return htmlNewDocNoDtD(nullptr, nullptr);
}

class DocumentBuilder final : public DocumentEvents {
 public:
  explicit DocumentBuilder(xmlDoc* document)
      : document_(document), innermost_(reinterpret_cast<xmlNode*>(document)) {}

  void HeadWrittenUpTo(size_t) override {}
  void Open(const Element& element) override {
    const std::string name(element.name);
    innermost_ =
        xmlAddChild(innermost_, xmlNewDocNode(document_, nullptr, Xml(name.c_str()), nullptr));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the field is libxml2's room for our own data.
    innermost_->_private = reinterpret_cast<void*>(elements_++);
    for (const auto& [key, value] : element.attributes) {
      xmlNewProp(innermost_, Xml(std::string(key).c_str()), Xml(std::string(value).c_str()));
    }
  }
  void Text(absl::string_view text) override {
    xmlAddChild(innermost_,
                xmlNewDocTextLen(document_, Xml(text.data()), static_cast<int>(text.size())));
  }
  void Close() override { innermost_ = innermost_->parent; }

 private:
  xmlDoc* const document_;
  xmlNode* innermost_;
  uintptr_t elements_ = 0;
};

bool Deliver(xmlNode& node, const XPathResults& results) {
  if (node.type == XML_ELEMENT_NODE) {
    return results.element(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(node._private)));
  }
  const std::string value = TakeString(xmlXPathCastNodeToString(&node));
  if (node.type == XML_ATTRIBUTE_NODE) return results.value(value);
  const std::string text = base::CollapseWhitespace(value);
  return text.empty() || results.value(text);
}

void IgnoreMessage(void*, const char*, ...) {}

absl::Status ErrorOf(const xmlError& error) {
  switch (error.code - XML_XPATH_EXPRESSION_OK) {
    case XPATH_OP_LIMIT_EXCEEDED:
    case XPATH_MEMORY_ERROR:
      return absl::ResourceExhaustedError("it takes too many steps");
    case XPATH_UNKNOWN_FUNC_ERROR:
      return absl::InvalidArgumentError("XPath 1.0 has no such function");
    case XPATH_INVALID_ARITY:
    case XPATH_INVALID_TYPE:
      return absl::InvalidArgumentError("the arguments are wrong in number or type");
    case XPATH_UNDEF_PREFIX_ERROR:
      return absl::InvalidArgumentError("namespace prefixes are not supported");
    case XPATH_FORBID_VARIABLE_ERROR:
      return absl::InvalidArgumentError("variables are not supported");
    default:
      return absl::InvalidArgumentError("it is not an expression of XPath 1.0");
  }
}

bool IsNameCharacter(char c) { return absl::ascii_isalnum(c) || absl::StrContains("-_.:", c); }

// The function's name that `text` ends in; empty if it ends in an operator or anything else.
absl::string_view NameAtEnd(absl::string_view text) {
  text = absl::StripTrailingAsciiWhitespace(text);
  size_t start = text.size();
  while (start > 0 && IsNameCharacter(text[start - 1])) --start;
  while (start < text.size() && !absl::ascii_isalpha(text[start])) ++start;
  const absl::string_view name = text.substr(start);
  return HasToken("and or div mod", name) ? absl::string_view() : name;
}

// Each "name(arguments)", inner ones first.
absl::StatusOr<std::vector<absl::string_view>> CallsIn(absl::string_view expression) {
  std::vector<absl::string_view> calls;
  std::vector<absl::string_view> open;
  char quote = 0;
  for (size_t i = 0; i < expression.size(); ++i) {
    const char c = expression[i];
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '(') {
      open.push_back(NameAtEnd(expression.substr(0, i)));
    } else if (c == ')' && !open.empty()) {
      const absl::string_view name = open.back();
      if (!name.empty()) calls.emplace_back(name.data(), &expression[i] + 1 - name.data());
      open.pop_back();
    }
  }
  // libxml2 forgives this at the very end.
  if (!open.empty()) return absl::InvalidArgumentError("expected \")\" at the end");
  return calls;
}

}  // namespace

XPathDocument::XPathDocument(const ElementTree& tree) : document_(NewDocument(), xmlFreeDoc) {
  DocumentBuilder builder(document_.get());
  tree.Play(builder);
  xmlXPathOrderDocElems(document_.get());
}

absl::Status XPathDocument::Evaluate(const std::string& expression,
                                     const XPathResults& results) const {
  const std::unique_ptr<xmlXPathContext, decltype(&xmlXPathFreeContext)> context(
      xmlXPathNewContext(document_.get()), xmlXPathFreeContext);
  context->node = reinterpret_cast<xmlNode*>(document_.get());
  context->contextSize = context->proximityPosition = 1;
  context->flags = XML_XPATH_CHECKNS | XML_XPATH_NOVAR;
  context->opLimit = kMaxSteps;
  // Without these two, errors go to standard error. The second holds for this thread.
  context->error = [](void*, auto) {};
  xmlSetGenericErrorFunc(nullptr, IgnoreMessage);

  const std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)> found(
      xmlXPathEval(Xml(expression.c_str()), context.get()), xmlXPathFreeObject);
  if (found == nullptr) return ErrorOf(context->lastError);
  if (found->type != XPATH_NODESET) {
    results.value(TakeString(xmlXPathCastToString(found.get())));
    return absl::OkStatus();
  }
  for (int i = 0; i < xmlXPathNodeSetGetLength(found->nodesetval); ++i) {
    if (!Deliver(*found->nodesetval->nodeTab[i], results)) break;
  }
  return absl::OkStatus();
}

absl::Status ValidateXPath(const std::string& expression) {
  const XPathDocument empty{ElementTree()};
  const XPathResults ignored = {.element = [](uint32_t) { return false; },
                                .value = [](absl::string_view) { return false; }};
  // libxml2 checks a call only when it makes it, and in an empty document no predicate runs.
  ASSIGN_OR_RETURN(const std::vector<absl::string_view> calls, CallsIn(expression));
  for (const absl::string_view call : calls) {
    if (const absl::Status made = empty.Evaluate(std::string(call), ignored); !made.ok()) {
      return absl::InvalidArgumentError(absl::StrCat("in ", call, ", ", made.message()));
    }
  }
  return empty.Evaluate(expression, ignored);
}

}  // namespace parallax::extractor
