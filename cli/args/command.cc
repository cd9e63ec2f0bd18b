#include "cli/args/command.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "base/text/units.h"

namespace parallax::cli {

Source Arguments::SourceOf(absl::string_view flag) const {
  const auto found = settings.find(flag);
  return found == settings.end() ? Source::kDefault : found->second.source;
}

bool Arguments::Switch(absl::string_view flag) const { return Text(flag) == "true"; }

std::string Arguments::Text(absl::string_view flag) const {
  const std::vector<std::string>& values = List(flag);
  return values.empty() ? "" : values.back();
}

const std::vector<std::string>& Arguments::List(absl::string_view flag) const {
  static const std::vector<std::string> kNone;
  const auto found = settings.find(flag);
  return found == settings.end() ? kNone : found->second.values;
}

std::optional<uint64_t> Arguments::Count(absl::string_view flag) const {
  uint64_t count = 0;
  return absl::SimpleAtoi(Text(flag), &count) ? std::optional(count) : std::nullopt;
}

std::optional<absl::Duration> Arguments::Duration(absl::string_view flag) const {
  return base::ReadDuration(Text(flag));
}

std::vector<const Flag*> Command::AllFlags() const {
  std::vector<const Flag*> all;
  for (const FlagGroup& group : groups) {
    for (const Flag& flag : group.flags) all.push_back(&flag);
  }
  return all;
}

const Flag* Command::FindFlag(absl::string_view flag) const {
  for (const Flag* candidate : AllFlags()) {
    if (candidate->name == flag) return candidate;
  }
  return nullptr;
}

std::string VariableOf(const Flag& flag) {
  return "PARALLAX_" + absl::AsciiStrToUpper(absl::StrReplaceAll(flag.name, {{"-", "_"}}));
}

}  // namespace parallax::cli
