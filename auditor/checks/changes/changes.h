#ifndef PARALLAX_AUDITOR_CHECKS_CHANGES_CHANGES_H_
#define PARALLAX_AUDITOR_CHECKS_CHANGES_CHANGES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What has got worse since the earlier crawl.
std::vector<Check> CrawlChangeChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_CHANGES_CHANGES_H_
