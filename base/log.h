#ifndef PARALLAX_BASE_LOG_H_
#define PARALLAX_BASE_LOG_H_

#include <cstdint>
#include <initializer_list>
#include <utility>

#include "absl/strings/string_view.h"

namespace parallax::base {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };
enum class LogFormat : uint8_t { kText, kJson };

// The default is text, from warnings up.
void ConfigureLog(LogFormat format, LogLevel lowest);

// Writes one line to stderr. Values may come from the web: they are made printable. Thread-safe.
void Log(LogLevel level, absl::string_view message,
         std::initializer_list<std::pair<absl::string_view, absl::string_view>> fields = {});

}  // namespace parallax::base

#endif  // PARALLAX_BASE_LOG_H_
