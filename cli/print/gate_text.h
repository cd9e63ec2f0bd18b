#ifndef PARALLAX_CLI_PRINT_GATE_TEXT_H_
#define PARALLAX_CLI_PRINT_GATE_TEXT_H_

#include <string>

#include "cli/print/terminal.h"
#include "export/gate.h"
#include "parallax/v1/summary.pb.h"

namespace parallax::cli {

// The end of a summary: the findings that the baseline lacks, and the gate's verdict. Empty with
// neither a baseline nor a gate.
std::string GateText(const exports::GateRules& rules, const exports::GateVerdict& verdict,
                     const v1::Summary& summary, Style style);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_PRINT_GATE_TEXT_H_
