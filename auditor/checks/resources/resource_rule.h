#ifndef PARALLAX_AUDITOR_CHECKS_RESOURCES_RESOURCE_RULE_H_
#define PARALLAX_AUDITOR_CHECKS_RESOURCES_RESOURCE_RULE_H_

#include <cstdint>
#include <functional>
#include <string>

#include "absl/strings/string_view.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/resource_index.h"

namespace parallax::auditor {

// What a check makes of one resource. With neither text set, it has passed.
struct ResourceVerdict {
  // Completes "3 pages use this image, which ...".
  std::string problem;
  // The reason why it was not evaluated.
  absl::string_view unknown;
  // All but the message and the related URLs.
  Fault fault;
};

// A check whose findings stand on resources, with their pages related.
struct ResourceRule {
  enum class Choices : uint8_t {
    // Each file counts by itself.
    kEach,
    // Files among which a browser chooses count only if all are at fault.
    kAll,
    // The same, and the first of them stands for the rest.
    kFirstOfAll,
  };

  std::function<bool(const ResourceUse&)> concerns;
  std::function<ResourceVerdict(const ResourceUse&, const ResourceAnswer&)> judge;
  Choices choices = Choices::kEach;
  bool only_indexable_pages = false;
  // Stylesheets may name such resources, so one that could not be read leaves a gap.
  bool reads_stylesheets = false;
};

IncrementalTask ApplyRule(SiteAuditContext& site, const SiteReporter& report, ResourceRule rule);

// "answers 404" and the like if the resource is broken; "" if it is not, or that is not known.
std::string WhyBroken(const ResourceAnswer& answer);

// Why an answer that is neither good nor broken allows no verdict; "" for those two.
absl::string_view WhyUnknown(const ResourceAnswer& answer);

// Whether a script is one that current browsers run and that adds to the page.
bool IsNeededScript(const ResourceUse& use, const SiteAuditContext& site);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_RESOURCES_RESOURCE_RULE_H_
