// Writes the report of a made-up crawl of 100,000 pages to standard output, to measure and to look
// at one without crawling.

#include <cstdint>
#include <functional>
#include <iostream>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "auditor/catalogue.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "export/report/html.h"
#include "export/report/report.h"

namespace parallax {
namespace {

constexpr uint32_t kPages = 100'000;

std::string SyntheticUrl(uint32_t page) {
  constexpr const char* kSections[] = {"product", "product", "product", "guide", "brand"};
  return absl::StrCat("https://shop.example/", kSections[page % 5], "/waterproof-walking-boots-",
                      page % kPages);
}

v1::PageObservation SyntheticPage(uint32_t page) {
  v1::PageObservation seen;
  seen.set_url(SyntheticUrl(page));
  seen.set_requested_url(seen.url());
  seen.set_status_code(page % 40 == 7 ? 404 : 200);
  seen.set_depth(1 + page % 3 + page % 4);
  seen.set_response_time_ms(40 + page % 31 * (page % 37));
  seen.set_render_status(v1::RENDER_STATUS_RENDERED);
  seen.mutable_render_facts()->set_shared_word_count(400 - page % 20 * (page % 21));
  for (v1::Pass* pass : {seen.mutable_raw_pass(), seen.mutable_rendered_pass()}) {
    pass->add_titles()->set_text(absl::StrCat("Waterproof walking boots, model ", page));
    pass->add_descriptions()->set_text(std::string(150, 'd'));
    pass->set_word_count(400);
  }
  auto& access = *seen.mutable_robots_txt_access_by_agent();
  access["Googlebot"] = v1::ACCESS_ALLOWED;
  access["GPTBot"] = v1::ACCESS_BLOCKED;
  access["PerplexityBot"] = page % 5 == 3 ? v1::ACCESS_BLOCKED : v1::ACCESS_ALLOWED;
  for (uint32_t next = 1; next <= 10; ++next) {
    v1::Link& link = *seen.add_internal_links();
    link.set_href(SyntheticUrl(page + next));
    link.set_anchor_text("Customers also looked at");
  }
  return seen;
}

// Each check fails on pages at an interval of its own, from a page that differs between crawls.
absl::Status SyntheticFindings(const std::string& crawl_id,
                               const std::function<absl::Status(const v1::Finding&)>& visit) {
  uint32_t interval = 1;
  for (const v1::Check& check : auditor::Catalogue()) {
    const uint32_t first = crawl_id == "earlier" && interval % 3 == 0 ? 5 : 0;
    for (uint32_t page = first; page < kPages; page += interval * interval) {
      v1::Finding finding;
      finding.set_finding_id(absl::StrCat(check.id(), "-", page));
      finding.set_check_id(check.id());
      finding.set_severity(check.severity());
      finding.set_url(SyntheticUrl(page));
      finding.set_message(check.summary());
      (*finding.mutable_evidence())["raw"] = SyntheticUrl(page);
      (*finding.mutable_evidence())["rendered"] = SyntheticUrl(page + 1);
      RETURN_IF_ERROR(visit(finding));
    }
    ++interval;
  }
  return absl::OkStatus();
}

absl::Status WriteSyntheticReport() {
  exports::CrawlRecords source;
  source.crawl.set_state(v1::CRAWL_STATE_FINISHED);
  source.crawl.set_whole(true);
  source.crawl.add_seeds("https://shop.example/");
  source.crawl.mutable_options();
  source.crawl.mutable_counts()->set_done(kPages);
  source.summary.set_observations(kPages);
  source.summary.set_complete(true);
  source.earlier.emplace(source.crawl).set_crawl_id("earlier");
  source.findings = SyntheticFindings;
  source.unevaluated = [](const std::string& /*crawl_id*/, const auto& /*visit*/) {
    return absl::OkStatus();
  };
  source.observations = [](const std::string& /*crawl_id*/, const auto& visit) {
    for (uint32_t page = 0; page < kPages; ++page) RETURN_IF_ERROR(visit(SyntheticPage(page)));
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(const internal::Report report, exports::BuildReport(source));
  std::string json;
  base::JsonWriter().Append(report, json);
  std::cout << exports::ReportHtml(json);
  return absl::OkStatus();
}

}  // namespace
}  // namespace parallax

int main() {
  const absl::Status written = parallax::WriteSyntheticReport();
  if (!written.ok()) std::cerr << written << '\n';
  return written.ok() ? 0 : 1;
}
