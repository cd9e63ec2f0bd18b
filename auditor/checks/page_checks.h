#ifndef PARALLAX_AUDITOR_CHECKS_PAGE_CHECKS_H_
#define PARALLAX_AUDITOR_CHECKS_PAGE_CHECKS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// The checks that one response is enough to judge, other than those of parity.

// Whether a URL answers, and whether robots.txt and robots rules let it into an index.
std::vector<Check> PageAccessChecks();
// Canonicals, and what keeps a search engine from reading the head.
std::vector<Check> PageHeadChecks();
std::vector<Check> PageLinkChecks();
std::vector<Check> PageRedirectChecks();
std::vector<Check> PageContentChecks();
std::vector<Check> PageHreflangChecks();
std::vector<Check> PageStructuredDataChecks();
std::vector<Check> PageSocialChecks();
std::vector<Check> PageSecurityChecks();
// With llms.txt, and what robots.txt says to AI crawlers.
std::vector<Check> AiAccessChecks();
std::vector<Check> SitemapFileChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_PAGE_CHECKS_H_
