#include "cli/flags/audit_config.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "auditor/catalogue.h"
#include "base/status_macros.h"
#include "base/text/suggest.h"
#include "cli/args/config_file.h"
#include "cli/input/seed_url.h"
#include "cli/print/severity.h"

namespace parallax::cli {
namespace {

using Names = std::vector<absl::string_view>;

template <typename... Parts>
absl::Status ConfigError(const ConfigEntry& entry, const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(entry.place, ": ", parts...));
}

absl::Status WithPlace(const ConfigEntry& entry, const absl::Status& status) {
  return status.ok() ? status : ConfigError(entry, status.message());
}

std::string Underscored(absl::string_view key) { return absl::StrReplaceAll(key, {{"-", "_"}}); }

absl::Status UnknownKey(const ConfigEntry& entry, absl::string_view owner, const Names& known) {
  std::string hint = base::DidYouMean(Underscored(entry.key), known);
  if (hint.empty()) {
    hint =
        absl::StrCat("; it takes ", base::OneOf(known), ", and flags go above the first [section]");
  }
  return ConfigError(entry, owner, " has no setting \"", entry.written_key, "\"", hint);
}

absl::StatusOr<std::string> OneValue(const ConfigEntry& entry) {
  if (entry.values.size() == 1) return entry.values[0];
  return ConfigError(entry, entry.written_key, " takes one value");
}

absl::StatusOr<std::string> OneChoice(const ConfigEntry& entry, const Names& choices) {
  ASSIGN_OR_RETURN(std::string word, OneValue(entry));
  absl::AsciiStrToLower(&word);
  std::ranges::replace(word, '_', '-');
  if (std::ranges::count(choices, word) > 0) return word;
  return ConfigError(entry, entry.written_key, " takes ", base::OneOf(choices), ", not \"",
                     entry.values[0], "\"", base::DidYouMean(word, choices));
}

absl::Status SetLevel(const ConfigEntry& entry, v1::CheckSettings& check) {
  ASSIGN_OR_RETURN(const std::string word, OneChoice(entry, {"error", "warning", "notice", "off"}));
  if (word == "off") check.set_off(true);
  check.set_severity(SeverityNamed(word).value_or(v1::SEVERITY_UNSPECIFIED));
  return absl::OkStatus();
}

// `known` are the keys that may stand where the entry does.
absl::Status SetThreshold(const ConfigEntry& entry, const std::string& id, Names known,
                          v1::CheckSettings& check) {
  const std::string name = Underscored(entry.key);
  bool exists = false;
  for (const auto& [threshold, value] : auditor::DefaultThresholds(id)) {
    known.push_back(threshold);
    exists = exists || threshold == name;
  }
  if (!exists) {
    return known.empty() ? ConfigError(entry, id, " has no thresholds")
                         : UnknownKey(entry, id, known);
  }
  ASSIGN_OR_RETURN(const std::string value, OneValue(entry));
  if (absl::SimpleAtod(value, &(*check.mutable_thresholds())[name])) return absl::OkStatus();
  return ConfigError(entry, entry.written_key, " takes a number, not \"", value, "\"");
}

absl::Status SetCheckKey(const ConfigEntry& entry, const std::string& id,
                         v1::CheckSettings& check) {
  if (entry.key == "severity") return SetLevel(entry, check);
  if (entry.key == "enabled" || entry.key == "off") {
    ASSIGN_OR_RETURN(const std::string word, OneChoice(entry, {"true", "false"}));
    if ((word == "true") == (entry.key == "off")) check.set_off(true);
  } else if (entry.key == "ignore") {
    if (entry.is_table || std::ranges::count(entry.values, "") > 0) {
      return ConfigError(entry, "ignore takes a list of URL patterns, none of them empty");
    }
    check.mutable_ignore()->Add(entry.values.begin(), entry.values.end());
  } else if (entry.key == "thresholds") {
    if (!entry.is_table) return ConfigError(entry, "thresholds takes a table of names and numbers");
    for (const ConfigEntry& threshold : entry.entries) {
      RETURN_IF_ERROR(SetThreshold(threshold, id, {}, check));
    }
  } else {
    return SetThreshold(entry, id, {"severity", "enabled", "off", "ignore", "thresholds"}, check);
  }
  return absl::OkStatus();
}

// A table, or for short a severity, "off", true or false.
absl::Status AddCheck(const ConfigEntry& entry, v1::AuditSettings& settings) {
  RETURN_IF_ERROR(WithPlace(entry, auditor::ValidateCheckId(entry.key)));
  v1::CheckSettings& check = (*settings.mutable_checks())[entry.key];
  if (!entry.is_table) {
    ASSIGN_OR_RETURN(const std::string word, OneValue(entry));
    if (word != "true" && word != "false") return SetLevel(entry, check);
    check.set_off(word == "false");
  }
  for (const ConfigEntry& key : entry.entries) {
    RETURN_IF_ERROR(SetCheckKey(key, entry.key, check));
    // All that came before is valid, so a fault is this key's.
    RETURN_IF_ERROR(WithPlace(key, auditor::ValidateAuditSettings(settings)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> AgentToken(const ConfigEntry& entry) {
  ASSIGN_OR_RETURN(std::string token, OneValue(entry));
  const auto fits = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("-_.", c); };
  if (!token.empty() && std::ranges::all_of(token, fits)) return token;
  return ConfigError(entry, entry.key,
                     " takes a name as robots.txt gives it, such as GPTBot, not \"", token, "\"");
}

absl::Status SetAgentKey(const ConfigEntry& entry, v1::Agent& agent) {
  if (entry.key == "token") {
    ASSIGN_OR_RETURN(*agent.mutable_token(), AgentToken(entry));
  } else if (entry.key == "fallback") {
    ASSIGN_OR_RETURN(*agent.mutable_fallback(), AgentToken(entry));
  } else if (entry.key == "purpose") {
    ASSIGN_OR_RETURN(const std::string word,
                     OneChoice(entry, {"search", "ai-search", "training", "user"}));
    v1::AgentPurpose purpose = {};
    v1::AgentPurpose_Parse("AGENT_PURPOSE_" + absl::AsciiStrToUpper(Underscored(word)), &purpose);
    agent.set_purpose(purpose);
  } else {
    return UnknownKey(entry, "an agent", {"token", "purpose", "fallback"});
  }
  return absl::OkStatus();
}

absl::Status AddAgent(const ConfigEntry& table, v1::AuditSettings& settings) {
  v1::Agent& agent = *settings.add_agents();
  for (const ConfigEntry& entry : table.entries) RETURN_IF_ERROR(SetAgentKey(entry, agent));
  if (!agent.token().empty() && agent.purpose() != v1::AGENT_PURPOSE_UNSPECIFIED) {
    return absl::OkStatus();
  }
  return ConfigError(table, "each [[agents]] section needs a token and a purpose");
}

absl::Status SetSearchKey(const ConfigEntry& entry, v1::Search& search) {
  if (entry.key == "name") {
    ASSIGN_OR_RETURN(*search.mutable_name(), OneValue(entry));
  } else if (entry.key == "pattern") {
    ASSIGN_OR_RETURN(*search.mutable_pattern(), OneValue(entry));
  } else if (entry.key == "urls") {
    ASSIGN_OR_RETURN(*search.mutable_urls(), OneValue(entry));
  } else if (entry.key == "expect") {
    ASSIGN_OR_RETURN(const std::string word, OneChoice(entry, {"present", "absent"}));
    search.set_expect(word == "present" ? v1::SEARCH_EXPECTATION_PRESENT
                                        : v1::SEARCH_EXPECTATION_ABSENT);
  } else if (entry.key == "severity") {
    ASSIGN_OR_RETURN(const std::string word, OneChoice(entry, {"error", "warning", "notice"}));
    search.set_severity(SeverityNamed(word).value_or(v1::SEVERITY_UNSPECIFIED));
  } else if (entry.key == "in") {
    ASSIGN_OR_RETURN(const std::string word, OneChoice(entry, {"raw", "rendered", "text"}));
    v1::SearchSource source = {};
    v1::SearchSource_Parse("SEARCH_SOURCE_" + absl::AsciiStrToUpper(word), &source);
    search.set_source(source);
  } else {
    return UnknownKey(entry, "a search", {"name", "pattern", "expect", "in", "urls", "severity"});
  }
  return absl::OkStatus();
}

absl::Status AddSearch(const ConfigEntry& table, v1::AuditSettings& settings) {
  v1::Search search;
  // All keys are read, as the name may come after a bad one.
  absl::Status read;
  for (const ConfigEntry& entry : table.entries) read.Update(SetSearchKey(entry, search));
  if (!read.ok() && !search.name().empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(read.message(), " (in the search \"", search.name(), "\")"));
  }
  RETURN_IF_ERROR(read);
  *settings.add_searches() = std::move(search);
  return WithPlace(table, auditor::ValidateAuditSettings(settings));
}

absl::Status AddSection(const ConfigEntry& section, v1::AuditSettings& settings) {
  if (section.key == "agents") return AddAgent(section, settings);
  if (section.key == "search") return AddSearch(section, settings);
  if (section.key != "checks") return absl::OkStatus();
  for (const ConfigEntry& check : section.entries) RETURN_IF_ERROR(AddCheck(check, settings));
  return absl::OkStatus();
}

// A host, perhaps with a port or after "*.". An origin will do too, as people paste them.
absl::StatusOr<std::string> StagingHost(absl::string_view text) {
  const absl::string_view name = absl::StripPrefix(text, "*.");
  const absl::StatusOr<web::Url> url =
      ParseSeed(absl::StrCat(absl::StrContains(name, "://") ? "" : "https://", name));
  if (url.ok() && url->path_and_query() == "/") {
    const std::string origin(url->origin());
    return absl::StrCat(name == text ? "" : "*.", origin.substr(origin.find("//") + 2));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "staging-hosts takes host names such as staging.shop.example, not \"", text, "\""));
}

}  // namespace

FlagGroup AuditFlags() {
  return {"Checks (the config file sets their severities, thresholds and ignored URLs)",
          {{.name = "ignore-noindex",
            .help = "Disregard a preview's blanket noindex: one that most pages have"},
           {.name = "staging-hosts",
            .type = FlagType::kText,
            .placeholder = "HOST",
            .repeat = Repeat::kWithCommas,
            .help = "Hosts that pages must not link to; *.DOMAIN means all subdomains"}}};
}

absl::StatusOr<v1::AuditSettings> ApplyAuditConfig(const Arguments& arguments,
                                                   v1::AuditSettings settings) {
  if (arguments.Given("ignore-noindex")) {
    settings.set_ignore_noindex(arguments.Switch("ignore-noindex"));
  }
  if (arguments.Given("staging-hosts")) settings.clear_staging_hosts();
  for (const std::string& host : arguments.List("staging-hosts")) {
    ASSIGN_OR_RETURN(*settings.add_staging_hosts(), StagingHost(host));
  }
  for (const ConfigEntry& section : arguments.config_sections) {
    RETURN_IF_ERROR(AddSection(section, settings));
  }
  return settings;
}

}  // namespace parallax::cli
