#include "auditor/checks/resources/image_markup.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "base/text/units.h"
#include "runtime/facts/page_answer.h"

namespace parallax::auditor {
namespace {

// `fault` completes "The page has 3 images ...".
void ReportSample(const AuditedPage& page, const v1::ElementSample& sample, absl::string_view fault,
                  Reporter& report) {
  if (sample.count() == 0) {
    CanProveAbsence(page, report);
  } else if (HasNoFailedRender(page, report)) {
    report.Fail({.message = absl::StrCat("The page has ", base::Counted(sample.count(), "image"),
                                         " ", fault),
                 .evidence = {{"count", absl::StrCat(sample.count())},
                              {"images", absl::StrJoin(sample.sources(), " | ")}}});
  }
}

void AltMissing(const AuditedPage& page, Reporter& report) {
  ReportSample(page, page.shown().facts.images_without_alt(), "with no alt attribute", report);
}

void DimensionsMissing(const AuditedPage& page, Reporter& report) {
  ReportSample(page, page.shown().facts.images_without_size(), "with no width and height", report);
}

void LazyWithoutSrc(const AuditedPage& page, Reporter& report) {
  const v1::ElementSample& sample = page.shown().facts.images_without_source();
  if (sample.count() > 0 && runtime::WasLeftUnrendered(page.seen)) {
    return report.NotEvaluated(WhyUnrendered(page));
  }
  ReportSample(page, sample, "with only a data-src or data-srcset", report);
}

void SrcsetInvalid(const AuditedPage& page, Reporter& report) {
  ReportSample(page, page.shown().facts.invalid_srcsets(), "with an invalid srcset", report);
}

}  // namespace

std::vector<Check> ImageMarkupChecks() {
  return {
      {.id = "image-alt-missing",
       .facts_version = runtime::kContentAndResources,
       .summary = "Images have no alt attribute",
       .why = "Image search has no words for them, and a screen reader spells out the file name.",
       .fix = "Say in alt what each image shows. Give a decoration alt=\"\".",
       .when = IsContentPage,
       .page = AltMissing},

      {.id = "image-dimensions-missing",
       .facts_version = runtime::kContentAndResources,
       .summary = "Images do not declare their size",
       .why = "Unless CSS reserves the room, the content jumps as each one arrives, which counts "
              "against the page's layout shift.",
       .fix = "Set width and height on each <img>. CSS can still scale it.",
       .when = IsContentPage,
       .page = DimensionsMissing},

      {.id = "image-lazy-without-src",
       .facts_version = runtime::kContentAndResources,
       .summary = "Images get their source only when a script sees fit",
       .why = "Crawlers do not scroll, so they may never learn of an image that waits in data-src.",
       .fix = "Put the URL in src, with loading=\"lazy\".",
       .when = IsContentPage,
       .page = LazyWithoutSrc},

      {.id = "image-srcset-invalid",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "A srcset has candidates that browsers drop or misjudge",
       .why = "Visitors get an image that is blurred, or far larger than their screen needs.",
       .fix = "Give every candidate a width such as 800w, or every one a density such as 2x. Write "
              "spaces in URLs as %20.",
       .when = IsContentPage,
       .page = SrcsetInvalid},
  };
}

}  // namespace parallax::auditor
