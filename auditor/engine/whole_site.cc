#include "auditor/engine/whole_site.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"
#include "auditor/checks/changes/changes.h"
#include "auditor/checks/content/duplicates.h"
#include "auditor/checks/hreflang/clusters.h"
#include "auditor/checks/indexability/canonical_targets.h"
#include "auditor/checks/links/link_targets.h"
#include "auditor/checks/security/origin_headers.h"
#include "auditor/checks/sitemap/sitemap_coverage.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/index/link_graph.h"

namespace parallax::auditor {
namespace {

// A piece of judging ends at whichever comes first, which is some tens of milliseconds.
constexpr uint64_t kEffortPerPiece = 1'000'000;
constexpr size_t kFindingsPerPiece = 2000;

IncrementalTask JudgeAll(SiteAuditContext& site) {
  co_yield SurveyLinks(site);
  co_yield FindClusters(site);
  for (const auto judge : {JudgeLinks, JudgeTargets, JudgeDuplicates, JudgeHreflang, JudgeSitemaps,
                           JudgeOrigins, JudgeChanges}) {
    co_yield judge(site);
  }
}

class WholeSite : public SiteAnalysis {
 public:
  WholeSite(const SiteFacts& facts, SiteMemory memory)
      : site_(facts, memory), judging_(JudgeAll(site_)) {}

  absl::Status Read(const internal::Segment& segment) override {
    site_.now.Read(segment);
    return site_.scratch.status();
  }

  bool compares_crawls() const override { return site_.facts.has_earlier_crawl; }

  absl::Status ReadEarlier(const internal::Segment& segment) override {
    site_.before.Read(segment);
    return site_.scratch.status();
  }

  absl::StatusOr<bool> Judge(Verdicts& verdicts) override {
    const Scratch& scratch = site_.scratch;
    const uint64_t start = scratch.effort();
    std::swap(verdicts, site_.verdicts);
    for (uint64_t breaks = 0; !judging_.done() && scratch.status().ok(); ++breaks) {
      if (scratch.effort() - start + breaks > kEffortPerPiece) break;
      judging_.Advance();
      if (site_.verdicts.found.size() >= kFindingsPerPiece) break;
    }
    std::swap(verdicts, site_.verdicts);
    if (!scratch.status().ok()) return scratch.status();
    return judging_.done();
  }

 private:
  SiteAuditContext site_;
  IncrementalTask judging_;
};

}  // namespace

std::unique_ptr<SiteAnalysis> AnalyseWholeSite(const SiteFacts& facts, SiteMemory memory) {
  return std::make_unique<WholeSite>(facts, memory);
}

}  // namespace parallax::auditor
