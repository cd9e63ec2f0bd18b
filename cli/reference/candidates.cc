#include "cli/reference/candidates.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "auditor/catalogue.h"

namespace parallax::cli {
namespace {

using enum Candidates::Kind;

std::string CheckIds() {
  return absl::StrJoin(auditor::Catalogue(), " ",
                       [](std::string* out, const v1::Check& check) { *out += check.id(); });
}

}  // namespace

Candidates ValueCandidates(const Flag& flag) {
  const Candidates::Kind listed = flag.repeat == Repeat::kWithCommas ? kCommaList : kWords;
  if (flag.type == FlagType::kChoice) return {listed, absl::StrJoin(flag.choices, " ")};
  if (flag.name == "check") return {listed, CheckIds()};
  if (flag.type == FlagType::kPath) return {flag.placeholder == "DIR" ? kFolders : kFiles};
  return {};
}

Candidates OperandCandidates(const Command& command) {
  if (!command.operand_choices.empty())
    return {kWords, absl::StrJoin(command.operand_choices, " ")};
  if (command.name == "checks") return {kWords, CheckIds()};
  if (absl::StrContains(command.operands, "DIR")) return {kFolders};
  return {};
}

}  // namespace parallax::cli
