#ifndef PARALLAX_CLI_FLAGS_EXTRACTIONS_H_
#define PARALLAX_CLI_FLAGS_EXTRACTIONS_H_

#include "absl/status/statusor.h"
#include "cli/args/command.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "parallax/v1/extraction.pb.h"

namespace parallax::cli {

// The config file's [[extract]] sections and each --extract, which replaces a section of its name.
// All are valid.
absl::StatusOr<google::protobuf::RepeatedPtrField<v1::Extraction>> ExtractionsOf(
    const Arguments& arguments);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_EXTRACTIONS_H_
