#include "extractor/render/chromium_check.h"

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "extractor/render/browser/browser_provider.h"
#include "extractor/render/find_chromium.h"
#include "re2/re2.h"

namespace parallax::extractor {
namespace {

// An older one leaves shadow roots out of the DOM without an error.
constexpr int kOldestVersion = 140;
constexpr char kWayOut[] = "; name another with --chromium, or pass --render never";

}  // namespace

absl::Status CheckChromium(const RendererOptions& options) {
  ASSIGN_OR_RETURN(const std::string program, FindChromium(options));
  ASSIGN_OR_RETURN(std::unique_ptr<BrowserProcess> process,
                   BrowserProcess::Launch(program, {.sandbox = !options.no_sandbox}));
  Browser browser(std::move(process));
  if (browser.Product().empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat(browser.StartFailure(program).message(), kWayOut));
  }
  int version = 0;
  RE2::PartialMatch(browser.Product(), R"(/(\d+)\.)", &version);
  if (version >= kOldestVersion) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the browser ", program, " is too old: it is Chromium ", version,
                   ", and rendering needs ", kOldestVersion, " or later", kWayOut));
}

}  // namespace parallax::extractor
