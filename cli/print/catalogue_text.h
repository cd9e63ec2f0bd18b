#ifndef PARALLAX_CLI_PRINT_CATALOGUE_TEXT_H_
#define PARALLAX_CLI_PRINT_CATALOGUE_TEXT_H_

#include <cstddef>
#include <string>

#include "cli/print/terminal.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::cli {

// The catalogue of checks, described for people. `width` is in columns.

// Each check's severity, id and summary, by category.
std::string CatalogueText(size_t width, Style style);

// All about one check, with the config that changes it.
std::string CheckExplanation(const v1::Check& check, size_t width, Style style);

// docs/checks.md.
std::string CatalogueMarkdown();

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_PRINT_CATALOGUE_TEXT_H_
