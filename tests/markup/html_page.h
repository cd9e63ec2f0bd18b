#ifndef PARALLAX_TESTS_MARKUP_HTML_PAGE_H_
#define PARALLAX_TESTS_MARKUP_HTML_PAGE_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "auditor/engine/reporter.h"

namespace parallax {

// A response, and the DOM that a browser would make of it.
struct HtmlPage {
  std::string head;
  std::string body;
  // The page is rendered if either is set; the other then stays as it was.
  std::optional<std::string> rendered_head;
  std::optional<std::string> rendered_body;
  bool render_fails = false;
  std::optional<std::string> navigates_to;

  std::string url = "https://shop.example/page";
  int status = 200;
  std::string type = "text/html";
  // With lower-case names.
  std::vector<std::pair<std::string, std::string>> headers;
  // AuditSettings in Protobuf's text format.
  std::string settings;
};

// Takes a page through the extractor, and then through all the page and request rules.
auditor::Verdicts AuditHtml(const HtmlPage& page);

}  // namespace parallax

#endif  // PARALLAX_TESTS_MARKUP_HTML_PAGE_H_
