#ifndef PARALLAX_CLI_PRINT_PAGE_TEXT_H_
#define PARALLAX_CLI_PRINT_PAGE_TEXT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "cli/print/terminal.h"
#include "parallax/v1/export.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/page.pb.h"

namespace parallax::cli {

// What `page` shows.
struct PageDetails {
  static constexpr size_t kMaxLinksIn = 5000;

  v1::Page page;
  // Oldest first.
  std::vector<v1::PageVersion> versions;
  // Worst first.
  std::vector<v1::Finding> findings;
  // Unset if the crawl did not come to the page.
  std::optional<v1::TableRow> row;
  // From other pages, those with the shortest URLs first, and how many there are in all.
  std::vector<v1::PageLink> links_in;
  uint64_t link_count = 0;
};

// For people. All that comes from the web is made printable.
std::string PageDetailsText(const PageDetails& details, Style style);

// One line: the Page's fields, then "versions", "findings", "row", "extracted" and "linksIn".
std::string PageDetailsJson(const PageDetails& details);

// A body as a terminal may show it: printable but for line breaks and tabs, and ending in one.
std::string BodyForTerminal(absl::string_view body);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_PRINT_PAGE_TEXT_H_
