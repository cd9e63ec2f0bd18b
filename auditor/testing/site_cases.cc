#include "auditor/testing/site_cases.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "auditor/checks/all_checks.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

std::string Describe(const Verdicts& verdicts, const std::string& id) {
  const auto check = std::ranges::find(AllChecks(), id, &Check::id);
  if (check == AllChecks().end()) return "no such check";
  std::multiset<std::string> parts;
  for (const Verdicts::Found& found : verdicts.found) {
    const v1::Finding& finding = found.finding;
    if (finding.check_id() != id) continue;
    std::string part(absl::StripPrefix(finding.url(), Observed::kOrigin));
    if (finding.severity() != check->severity) {
      const std::string name = absl::AsciiStrToLower(v1::Severity_Name(finding.severity()));
      absl::StrAppend(&part, ":", absl::StripPrefix(name, "severity_"));
    }
    parts.insert(part);
  }
  const auto is_of_check = [&](const auto& entry) { return entry.check_id == id; };
  if (std::ranges::any_of(verdicts.not_evaluated, is_of_check)) parts.insert("?");
  return absl::StrJoin(parts, " ");
}

}  // namespace

SiteCases::SiteCases(std::string category) : category_(std::move(category)) {}

SiteCases::~SiteCases() {
  for (const Check& check : AllChecks()) {
    if (check.category != category_ || check.site == nullptr) continue;
    EXPECT_TRUE(fired_.contains(std::string(check.id))) << "no case fires " << check.id;
  }
}

void SiteCases::Expect(const char* name, const TestSite& site, absl::string_view verdicts) {
  // A site of a few pages must not need a scratch file.
  const TestSite::Audit audit = site.Run("/no/such/folder");
  EXPECT_EQ(audit.status, absl::OkStatus());
  EXPECT_EQ(Describe(audit.verdicts, check_id_), verdicts) << check_id_ << " " << name;
  if (!verdicts.empty() && verdicts != "?") fired_.insert(check_id_);
}

std::string Probe(absl::string_view url, absl::string_view fields) {
  return absl::StrCat("probes { url: '", url, "' ", fields, "}");
}

}  // namespace parallax::auditor
