#include "export/comparison/comparison.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"
#include "base/status_macros.h"
#include "export/audited_pages.h"
#include "export/comparison/fix_verifier.h"
#include "export/fair_samples.h"

namespace parallax::exports {
namespace {

// Kinds in the scratch set.
constexpr absl::string_view kCurrentFinding = "current";
constexpr absl::string_view kEarlierFinding = "earlier";

// Earlier findings that met one fate.
class Group {
 public:
  explicit Group(size_t sample_size)
      : sample_size_(sample_size), by_check_(sample_size, sample_size) {}

  void Add(const v1::Finding& finding) {
    ++count_;
    if (sample_size_ == 0) return;
    by_check_.Offer(finding.check_id(), {finding.url() + finding.finding_id()},
                    [&] { return finding; });
  }

  uint64_t count() const { return count_; }

  void List(google::protobuf::RepeatedPtrField<v1::Finding>& findings) {
    for (auto& [check, sample] : by_check_) {
      for (auto& [key, finding] : sample) *findings.Add() = std::move(finding);
    }
  }

 private:
  const size_t sample_size_;
  FairSamples<std::string, v1::Finding> by_check_;
  uint64_t count_ = 0;
};

// One comparison of two crawls. Each step reads streams, and builds on the steps before it.
class Comparer {
 public:
  Comparer(const CrawlRecords& records, const v1::Crawl& earlier, size_t sample_size,
           DiskSet& scratch)
      : records_(records),
        earlier_(earlier),
        sample_size_(sample_size),
        scratch_(scratch),
        verifier_(records.crawl, records.summary, earlier.options(), scratch) {}

  absl::StatusOr<internal::ReportComparison> Compare() && {
    *comparison_.mutable_earlier() = earlier_;
    RETURN_IF_ERROR(MatchFindings());
    if (has_gone_findings_) {
      RETURN_IF_ERROR(ReadEvidence());
      RETURN_IF_ERROR(JudgeGoneFindings());
    }
    RETURN_IF_ERROR(scratch_.status());
    return std::move(comparison_);
  }

 private:
  bool HasGone(const v1::Finding& earlier) {
    return CanBeFixed(earlier) && !scratch_.Contains(kCurrentFinding, earlier.finding_id());
  }

  absl::Status MatchFindings() {
    uint64_t lacking_earlier = 0;
    RETURN_IF_ERROR(records_.findings(records_.crawl.crawl_id(), [&](const v1::Finding& finding) {
      if (scratch_.Insert(kCurrentFinding, finding.finding_id())) ++lacking_earlier;
      return scratch_.status();
    }));
    RETURN_IF_ERROR(records_.findings(earlier_.crawl_id(), [&](const v1::Finding& finding) {
      if (!scratch_.Insert(kEarlierFinding, finding.finding_id())) return scratch_.status();
      if (scratch_.Contains(kCurrentFinding, finding.finding_id())) --lacking_earlier;
      if (HasGone(finding)) {
        has_gone_findings_ = true;
        verifier_.Expect(finding);
      }
      return scratch_.status();
    }));
    comparison_.set_new_count(lacking_earlier);
    return absl::OkStatus();
  }

  absl::Status ReadEvidence() {
    RETURN_IF_ERROR(ForEachAuditedPage(records_, records_.crawl, [&](const auto& page) {
      verifier_.Add(page);
      return scratch_.status();
    }));
    RETURN_IF_ERROR(records_.unevaluated(records_.crawl.crawl_id(), [&](const auto& record) {
      verifier_.Add(record);
      return scratch_.status();
    }));
    if (!verifier_.needs_earlier_pages()) return absl::OkStatus();
    return ForEachAuditedPage(records_, earlier_, [&](const auto& page) {
      verifier_.AddEarlier(page);
      return scratch_.status();
    });
  }

  absl::Status JudgeGoneFindings() {
    Group fixed(sample_size_);
    Group no_longer_applies(sample_size_);
    RETURN_IF_ERROR(records_.findings(earlier_.crawl_id(), [&](const v1::Finding& finding) {
      if (!HasGone(finding)) return scratch_.status();
      if (verifier_.NoLongerApplies(finding)) {
        no_longer_applies.Add(finding);
      } else if (verifier_.Confirms(finding)) {
        fixed.Add(finding);
      } else {
        comparison_.set_not_rechecked(comparison_.not_rechecked() + 1);
      }
      return scratch_.status();
    }));
    comparison_.set_fixed_count(fixed.count());
    fixed.List(*comparison_.mutable_fixed());
    comparison_.set_no_longer_applies_count(no_longer_applies.count());
    no_longer_applies.List(*comparison_.mutable_no_longer_applies());
    return absl::OkStatus();
  }

  const CrawlRecords& records_;
  const v1::Crawl& earlier_;
  const size_t sample_size_;
  DiskSet& scratch_;
  FixVerifier verifier_;
  bool has_gone_findings_ = false;
  internal::ReportComparison comparison_;
};

}  // namespace

absl::StatusOr<std::optional<internal::ReportComparison>> FindingComparison::Compare() {
  if (!records_.earlier) return std::nullopt;
  absl::StatusOr<internal::ReportComparison> comparison =
      Comparer(records_, *records_.earlier, sample_size_, scratch_.emplace()).Compare();
  if (comparison.ok()) return std::optional(*std::move(comparison));
  scratch_.reset();
  if (absl::IsNotFound(comparison.status())) return std::nullopt;
  return comparison.status();
}

bool FindingComparison::IsNew(const v1::Finding& finding) {
  return scratch_ && !scratch_->Contains(kEarlierFinding, finding.finding_id());
}

}  // namespace parallax::exports
