#ifndef PARALLAX_CLI_REFERENCE_CANDIDATES_H_
#define PARALLAX_CLI_REFERENCE_CANDIDATES_H_

#include <string>

#include "cli/args/command.h"

namespace parallax::cli {

// What a shell offers for a value.
struct Candidates {
  enum class Kind { kNothing, kFiles, kFolders, kWords, kCommaList };

  Kind kind = Kind::kNothing;
  // For the last two kinds. Spaces separate them, and none needs quoting.
  std::string words;
};

Candidates ValueCandidates(const Flag& flag);
Candidates OperandCandidates(const Command& command);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_REFERENCE_CANDIDATES_H_
