#ifndef PARALLAX_AUDITOR_TESTING_SITE_CASES_H_
#define PARALLAX_AUDITOR_TESTING_SITE_CASES_H_

#include <set>
#include <string>

#include "absl/strings/string_view.h"
#include "auditor/testing/test_site.h"

namespace parallax::auditor {

// Tests the site rules of one category, case by case. At its end it expects that some case has
// fired each of them.
class SiteCases {
 public:
  explicit SiteCases(std::string category);
  SiteCases(const SiteCases&) = delete;
  SiteCases& operator=(const SiteCases&) = delete;
  ~SiteCases();

  // Names the check of the cases that follow.
  void Of(const char* check_id) { check_id_ = check_id; }
  // `verdicts` has the paths of the check's findings, each with its severity if that is not the
  // check's own, and then "?" if anything was not evaluated.
  void Expect(const char* name, const TestSite& site, absl::string_view verdicts = "");

 private:
  std::string category_;
  std::string check_id_;
  std::set<std::string> fired_;
};

// A segment's field for the probe of `url`.
std::string Probe(absl::string_view url, absl::string_view fields);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TESTING_SITE_CASES_H_
