#ifndef PARALLAX_CLI_PRINT_AUDIT_RESULT_H_
#define PARALLAX_CLI_PRINT_AUDIT_RESULT_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/exit_code.h"
#include "client/client.h"
#include "client/target.h"
#include "export/gate.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::cli {

// How `crawl` and `audit` end: prints the summary and the gate's verdict.
absl::StatusOr<ExitCode> PrintAuditResult(client::Client& client, const v1::Crawl& crawl,
                                          const client::Target& target,
                                          const exports::GateRules& rules);

// Says on stderr how much a crawl covers, if it did not run to its end.
absl::Status PrintPartialCoverage(client::Client& client, const v1::Crawl& crawl);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_PRINT_AUDIT_RESULT_H_
