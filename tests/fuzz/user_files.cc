// The input is a file, which is read as a list of seeds, as the two tables, as a config file and as
// a baseline.

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "base/text/text_file.h"
#include "base/text/utf8.h"
#include "cli/args/config_file.h"
#include "cli/input/baseline.h"
#include "cli/input/redirect_map_file.h"
#include "cli/input/search_console_file.h"
#include "cli/input/seed_file.h"
#include "tests/fuzz/fuzz_target.h"

namespace parallax {
namespace {

bool NamesTheFile(absl::string_view message) { return absl::StartsWith(message, "file:"); }

void CheckStatus(const absl::Status& status) {
  REQUIRE(status.ok() || (absl::IsInvalidArgument(status) && NamesTheFile(status.message())));
}

void CheckSeeds(absl::string_view text) {
  const absl::StatusOr<cli::SeedList> list = cli::ParseSeedFile(text, "file");
  CheckStatus(list.status());
  if (!list.ok()) return;
  const std::vector<std::string>& urls = list->urls;
  REQUIRE(std::ranges::all_of(urls, IsNormalHref));
  REQUIRE(absl::flat_hash_set<std::string>(urls.begin(), urls.end()).size() == urls.size());
  REQUIRE(std::ranges::all_of(list->warnings, NamesTheFile));
}

void CheckEntries(const std::vector<cli::ConfigEntry>& entries) {
  for (const cli::ConfigEntry& entry : entries) {
    REQUIRE(NamesTheFile(entry.place) && !absl::StrContains(entry.key, '_'));
    REQUIRE(entry.is_table ? entry.values.empty() : entry.entries.empty());
    REQUIRE(std::ranges::all_of(entry.values, base::IsValidUtf8));
    CheckEntries(entry.entries);
  }
}

}  // namespace

void Fuzz(absl::string_view input) {
  const std::string text = base::DecodeTextFile(input, "f").value_or("");
  REQUIRE(base::IsValidUtf8(text) && !absl::StrContains(text, '\r'));
  CheckSeeds(text);
  CheckStatus(cli::ParseRedirectMap(text, "file", std::nullopt).status());
  CheckStatus(cli::ParseSearchConsoleTable(text, "file", std::nullopt).status());
  CheckStatus(cli::ParseBaseline(text, "file").status());
  const auto config = cli::ParseConfig(text, "file", {"max-pages", "exclude", "render"});
  CheckStatus(config.status());
  if (config.ok()) CheckEntries(*config);
}

}  // namespace parallax
