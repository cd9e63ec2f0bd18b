#ifndef PARALLAX_BASE_STATUS_MACROS_H_
#define PARALLAX_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

// Returns an absl::Status from the enclosing function unless it is OK.
#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// Assigns the value of an absl::StatusOr to `target`, which may be a declaration, or returns its
// error.
#define ASSIGN_OR_RETURN(target, expression) \
  PARALLAX_ASSIGN_OR_RETURN(PARALLAX_JOIN(result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses.
#define PARALLAX_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                                 \
  if (!result.ok()) return std::move(result).status();        \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define PARALLAX_JOIN(a, b) PARALLAX_JOIN_EXPANDED(a, b)
#define PARALLAX_JOIN_EXPANDED(a, b) a##b

#endif  // PARALLAX_BASE_STATUS_MACROS_H_
