#ifndef PARALLAX_AUDITOR_TESTING_RESPONSE_CASES_H_
#define PARALLAX_AUDITOR_TESTING_RESPONSE_CASES_H_

#include <string>
#include <vector>

#include "auditor/engine/reporter.h"

namespace parallax::auditor {

// Short forms for tables of cases. The strings are fields in Protobuf's text format.

inline constexpr char kSeed[] = "discovery: DISCOVERY_SEED ";
inline constexpr char kChallenge[] = "bot_challenge: true ";

std::string Status(int code);
std::string Error(const std::string& text);
// An X-Robots-Tag header.
std::string Tagged(const std::string& rules);
std::string Allowed(const std::string& token);
std::string Blocked(const std::string& token, const std::string& rule = "Disallow: /");
// Redirects from the first URL to the last.
std::string Via(const std::vector<std::string>& urls);
std::string Hops(int count);
// A site file that answers 200.
std::string Body(const std::string& text);

// What all checks make of one response or file with these fields.
Verdicts Page(const std::string& fields, const std::string& path = "/page");
Verdicts RobotsFile(const std::string& fields);
Verdicts LlmsFile(const std::string& fields);
Verdicts SitemapFile(const std::string& fields);
Verdicts SitemapEntries(const std::string& fields);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TESTING_RESPONSE_CASES_H_
