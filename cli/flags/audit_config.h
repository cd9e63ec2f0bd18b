#ifndef PARALLAX_CLI_FLAGS_AUDIT_CONFIG_H_
#define PARALLAX_CLI_FLAGS_AUDIT_CONFIG_H_

#include "absl/status/statusor.h"
#include "cli/args/command.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::cli {

// --ignore-noindex and --staging-hosts.
FlagGroup AuditFlags();

// `settings` with what those flags say, and the config file's [checks] and [[agents]]. An error
// gives the file and the line.
absl::StatusOr<v1::AuditSettings> ApplyAuditConfig(const Arguments& arguments,
                                                   v1::AuditSettings settings = {});

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_AUDIT_CONFIG_H_
