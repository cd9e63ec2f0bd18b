#ifndef PARALLAX_EXTRACTOR_SELECTORS_XPATH_H_
#define PARALLAX_EXTRACTOR_SELECTORS_XPATH_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "extractor/selectors/element_tree.h"

struct _xmlDoc;  // NOLINT(readability-identifier-naming): the name is libxml2's.

namespace parallax::extractor {

// Takes what an XPath finds, in document order. Either function returns false once it has enough.
struct XPathResults {
  // By its number in the tree.
  std::function<bool(uint32_t)> element;
  // An attribute's value, a collapsed text node that is not blank, a string, a number or a boolean.
  std::function<bool(absl::string_view)> value;
};

// A copy of a tree for libxml2's XPath 1.0. No name in it has a namespace.
class XPathDocument {
 public:
  explicit XPathDocument(const ElementTree& tree);

  // INVALID_ARGUMENT for a wrong expression, and RESOURCE_EXHAUSTED for one that takes too many
  // steps. libxml2 does not count all of its work, so the caller still needs a deadline.
  absl::Status Evaluate(const std::string& expression, const XPathResults& results) const;

 private:
  std::unique_ptr<_xmlDoc, void (*)(_xmlDoc*)> document_;
};

// INVALID_ARGUMENT if the expression does not parse, or calls a function wrongly.
absl::Status ValidateXPath(const std::string& expression);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SELECTORS_XPATH_H_
