#ifndef PARALLAX_AUDITOR_CHECKS_HTML_LEFTOVER_TEXT_H_
#define PARALLAX_AUDITOR_CHECKS_HTML_LEFTOVER_TEXT_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Placeholders, filler and error messages that were not meant to be published.
std::vector<Check> LeftoverTextChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_HTML_LEFTOVER_TEXT_H_
