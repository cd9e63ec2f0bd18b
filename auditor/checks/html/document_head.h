#ifndef PARALLAX_AUDITOR_CHECKS_HTML_DOCUMENT_HEAD_H_
#define PARALLAX_AUDITOR_CHECKS_HTML_DOCUMENT_HEAD_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What a document declares about itself: viewport, encoding, doctype and description.
std::vector<Check> DocumentHeadChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_HTML_DOCUMENT_HEAD_H_
