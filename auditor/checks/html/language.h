#ifndef PARALLAX_AUDITOR_CHECKS_HTML_LANGUAGE_H_
#define PARALLAX_AUDITOR_CHECKS_HTML_LANGUAGE_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// The language that a page's root element declares.
std::vector<Check> LanguageChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_HTML_LANGUAGE_H_
