#include "base/log.h"

#include <atomic>
#include <cstdio>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/text/utf8.h"

namespace parallax::base {
namespace {

using Fields = std::initializer_list<std::pair<absl::string_view, absl::string_view>>;

std::atomic<LogFormat> log_format = LogFormat::kText;
std::atomic<LogLevel> lowest_level = LogLevel::kWarning;

absl::string_view LevelName(LogLevel level) {
  if (level == LogLevel::kInfo) return "info";
  return level == LogLevel::kWarning ? "warning" : "error";
}

// A JSON string, as printable text has no control characters left to escape.
std::string Quoted(absl::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(Printable(text), {{"\\", "\\\\"}, {"\"", "\\\""}}),
                      "\"");
}

std::string TextLine(LogLevel level, absl::string_view message, Fields fields) {
  std::string line = absl::StrCat(LevelName(level), ": ", Printable(message));
  for (const auto& [name, value] : fields) {
    const bool bare = !value.empty() && value.find_first_of(" \"") == absl::string_view::npos;
    absl::StrAppend(&line, " ", name, "=", bare ? Printable(value) : Quoted(value));
  }
  return line + "\n";
}

std::string JsonLine(LogLevel level, absl::string_view message, Fields fields) {
  std::string line = absl::StrCat(
      R"({"time":")", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone()),
      R"(","level":")", LevelName(level), R"(","message":)", Quoted(message));
  for (const auto& [name, value] : fields) {
    absl::StrAppend(&line, ",", Quoted(name), ":", Quoted(value));
  }
  return line + "}\n";
}

}  // namespace

void ConfigureLog(LogFormat format, LogLevel lowest) {
  log_format = format;
  lowest_level = lowest;
}

void Log(LogLevel level, absl::string_view message, Fields fields) {
  if (level < lowest_level) return;
  const std::string line = log_format == LogFormat::kJson ? JsonLine(level, message, fields)
                                                          : TextLine(level, message, fields);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace parallax::base
