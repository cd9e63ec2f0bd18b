#include "cli/flags/gate_flags.h"

#include <string>

#include "base/status_macros.h"
#include "base/text/text_file.h"
#include "cli/input/baseline.h"
#include "cli/print/severity.h"

namespace parallax::cli {

FlagGroup GateFlags() {
  return {"Gate",
          {{.name = "fail-on",
            .type = FlagType::kChoice,
            .choices = {"error", "warning", "notice"},
            .help = "Exit with 1 if a finding is this severe or worse"},
           {.name = "baseline",
            .type = FlagType::kPath,
            .placeholder = "FILE",
            .help = "Count only the findings that this output of `export findings` lacks"},
           {.name = "min-pages",
            .type = FlagType::kCount,
            .help = "With --fail-on: exit with 3 if fewer HTML pages were audited"}}};
}

absl::StatusOr<exports::GateRules> GateRulesOf(const Arguments& arguments) {
  exports::GateRules rules = {.fail_on = SeverityNamed(arguments.Text("fail-on")),
                              .min_pages = arguments.Count("min-pages").value_or(0),
                              .accept_mass_changes = arguments.Switch("accept-mass-changes")};
  if (!rules.fail_on && arguments.SourceOf("min-pages") == Source::kCommandLine) {
    return absl::InvalidArgumentError("--min-pages needs --fail-on");
  }
  if (const std::string path = arguments.Text("baseline"); !path.empty()) {
    ASSIGN_OR_RETURN(const std::string text, base::ReadTextFile(path));
    ASSIGN_OR_RETURN(rules.baseline, ParseBaseline(text, path));
  }
  return rules;
}

}  // namespace parallax::cli
