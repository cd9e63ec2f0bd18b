#ifndef PARALLAX_EXPORT_REPORT_REPORT_LIMITS_H_
#define PARALLAX_EXPORT_REPORT_REPORT_LIMITS_H_

#include <cstddef>

namespace parallax::exports {

// How much the report lists. A budget is shared evenly among its lists, so a short one is whole.
struct ReportLimits {
  // Shared among the issues.
  size_t findings = 4000;
  // For each of: fixed findings, those that no longer apply, and values that changed.
  size_t changes = 1000;
  // Besides those that a listed finding or change names.
  size_t pages = 2000;
  size_t resources = 2000;
  size_t redirects = 2000;
  size_t directories = 1000;
  // The pages that link to one URL, or load it.
  size_t sources_of_one = 5000;
  // Those of all the broken, redirected or otherwise faulty URLs together, and those of the rest.
  size_t sources_of_faults = 150'000;
  size_t other_sources = 40'000;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_REPORT_LIMITS_H_
