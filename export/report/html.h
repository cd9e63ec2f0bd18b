#ifndef PARALLAX_EXPORT_REPORT_HTML_H_
#define PARALLAX_EXPORT_REPORT_HTML_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::exports {

// The whole file, given an `internal::Report` as JSON. Its content security policy lets only its
// own script and style run, and lets it load nothing.
std::string ReportHtml(absl::string_view json);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_HTML_H_
