#ifndef PARALLAX_AUDITOR_NORMAL_FORMS_TEXT_H_
#define PARALLAX_AUDITOR_NORMAL_FORMS_TEXT_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::auditor {

// The form in which checks compare UTF-8 text: NFC, trimmed, and with one space for each run of
// Unicode whitespace.
std::string NormalizeText(absl::string_view text);

// Counts code points.
int CountCharacters(absl::string_view utf8);

// Unicode case folding.
std::string FoldCase(absl::string_view text);

// A fetch error without the milliseconds and byte counts that differ from one attempt to the next.
std::string WithoutTimings(std::string fetch_error);

// Whether a title or heading announces a missing page, in one of the commoner languages.
bool SaysNotFound(absl::string_view text);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_NORMAL_FORMS_TEXT_H_
