#include "cli/args/config_file.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/text/suggest.h"
#include "base/text/utf8.h"

// Links Debian's build of the library, which is quicker than compiling it here.
#define TOML_HEADER_ONLY 0
#define TOML_SHARED_LIB 1
#include "toml++/toml.h"

namespace parallax::cli {
namespace {

// Text that is pasted from a web page or a chat brings characters that look right and are not.
absl::string_view LikelyCause(absl::string_view text, size_t line_number) {
  if (!base::IsValidUtf8(text)) return "save the file as UTF-8";
  if (absl::StrContains(text, '\r') && !absl::StrContains(text, '\n')) {
    return "lines must end in LF or CRLF, not CR";
  }
  const std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  const absl::string_view line = lines[std::clamp<size_t>(line_number, 1, lines.size()) - 1];
  if (absl::StrContains(line, "\u00A0")) return "the line has a no-break space";
  if (absl::StrContains(line, "“") || absl::StrContains(line, "‘")) return "use straight quotes";
  if (absl::StartsWith(line, "```")) return "remove the Markdown fence";
  if (absl::StrContains(line, '\\')) return "text with backslashes needs 'single quotes'";
  return "text and durations need quotes";
}

absl::StatusOr<toml::table> ParseToml(absl::string_view text, absl::string_view name) {
  try {
    return toml::parse(std::string_view(text.data(), text.size()));
  } catch (const toml::parse_error& error) {
    const size_t line = error.source().begin.line;
    const std::string description(error.description());
    return absl::InvalidArgumentError(
        absl::StrCat(name, ":", line, ": not valid TOML (", LikelyCause(text, line),
                     "): ", description.substr(0, description.find(", saw"))));
  }
}

absl::Status AddValues(const toml::node& node, ConfigEntry& entry) {
  if (const auto* text = node.as_string()) {
    entry.values.push_back(text->get());
  } else if (const auto* integer = node.as_integer()) {
    entry.values.push_back(absl::StrCat(integer->get()));
  } else if (const auto* number = node.as_floating_point()) {
    entry.values.push_back(absl::StrFormat("%.15g", number->get()));
  } else if (const auto* boolean = node.as_boolean()) {
    entry.values.emplace_back(boolean->get() ? "true" : "false");
  } else if (const auto* array = node.as_array()) {
    for (const toml::node& element : *array) RETURN_IF_ERROR(AddValues(element, entry));
  } else {
    return absl::InvalidArgumentError(absl::StrCat(
        entry.place, ": ", entry.key, " takes text, a number, true or false, or a list of them"));
  }
  return absl::OkStatus();
}

ConfigEntry EntryFor(const toml::key& key, absl::string_view name) {
  const std::string written(key.str());
  return {.key = absl::StrReplaceAll(written, {{"_", "-"}}),
          .place = absl::StrCat(name, ":", key.source().begin.line),
          .written_key = written};
}

absl::Status AddEntries(const toml::table& table, absl::string_view name,
                        std::vector<ConfigEntry>& entries);

absl::Status AddEntry(ConfigEntry entry, const toml::node& node, absl::string_view name,
                      std::vector<ConfigEntry>& entries) {
  if (node.is_array_of_tables()) {
    for (const toml::node& element : *node.as_array()) {
      entry.place = absl::StrCat(name, ":", element.source().begin.line);
      RETURN_IF_ERROR(AddEntry(entry, element, name, entries));
    }
    return absl::OkStatus();
  }
  entry.is_table = node.is_table();
  RETURN_IF_ERROR(entry.is_table ? AddEntries(*node.as_table(), name, entry.entries)
                                 : AddValues(node, entry));
  entries.push_back(std::move(entry));
  return absl::OkStatus();
}

absl::Status AddEntries(const toml::table& table, absl::string_view name,
                        std::vector<ConfigEntry>& entries) {
  for (const auto& [key, node] : table) {
    ConfigEntry entry = EntryFor(key, name);
    if (std::ranges::find(entries, entry.key, &ConfigEntry::key) != entries.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat(entry.place, ": ", entry.key, " is set twice"));
    }
    RETURN_IF_ERROR(AddEntry(std::move(entry), node, name, entries));
  }
  return absl::OkStatus();
}

absl::Status CheckTopKey(const ConfigEntry& entry, const std::vector<absl::string_view>& flags) {
  const std::vector<absl::string_view> sections = {"checks", "agents", "extract", "search"};
  if (std::ranges::count(entry.is_table ? sections : flags, entry.key) > 0) return absl::OkStatus();
  std::string problem;
  if (entry.is_table) {
    const std::string hint = base::DidYouMean(entry.key, sections);
    problem = absl::StrCat(
        "unknown section [", entry.written_key, "]",
        hint.empty() ? "; there are only [checks.ID], [[agents]], "
                       "[[extract]] and [[search]], and flags are set at the top of the file"
                     : hint);
  } else if (std::ranges::count(sections, entry.key) > 0) {
    problem = absl::StrCat(entry.key, " takes sections, as in [checks.ID] and [[agents]]");
  } else {
    problem =
        absl::StrCat("unknown key \"", entry.written_key, "\"", base::DidYouMean(entry.key, flags));
  }
  return absl::InvalidArgumentError(absl::StrCat(entry.place, ": ", problem));
}

}  // namespace

absl::StatusOr<std::vector<ConfigEntry>> ParseConfig(
    absl::string_view text, absl::string_view name,
    const std::vector<absl::string_view>& known_keys) {
  ASSIGN_OR_RETURN(const toml::table table, ParseToml(text, name));
  std::vector<ConfigEntry> entries;
  RETURN_IF_ERROR(AddEntries(table, name, entries));
  for (const ConfigEntry& entry : entries) RETURN_IF_ERROR(CheckTopKey(entry, known_keys));
  return entries;
}

}  // namespace parallax::cli
